// vl-convert bundles this file with Vega and provides `vegaEmbed`.
function render({ model, el }) {
  el.classList.add("cl-panels");
  const panels = new Map();

  async function draw(panel, spec) {
    const { datasets, width, height, description, ...layers } = spec;
    const kind = JSON.stringify(layers);
    if (panel.kind !== kind) {
      panel.view?.finalize();
      panel.view = (await vegaEmbed(panel.node, structuredClone(spec), { actions: false, renderer: "svg" })).view;
      panel.view.addEventListener("click", (_, item) => {
        if (item?.datum?.target) model.send({ target: item.datum.target });
      });
      if (spec.layer?.[0].params) {
        let timer;
        panel.view.addSignalListener("brush", (_, value) => {
          const brush = Object.fromEntries(Object.entries(value).filter(([, range]) => Array.isArray(range)));
          clearTimeout(timer);
          timer = setTimeout(() => model.send({ brush }), 60);
        });
      }
      panel.kind = kind;
      return;
    }
    // Only the data changed, and swapping it is much quicker than compiling the chart again.
    document.getElementById("vg-tooltip-element")?.classList.remove("visible");
    for (const [name, rows] of Object.entries(structuredClone(datasets ?? {}))) panel.view.data(name, rows);
    await panel.view.description(description).width(width).height(height).runAsync();
  }

  async function update() {
    const specs = model.get("specs");
    for (const [name, panel] of panels) panel.node.style.display = name in specs ? "" : "none";
    for (const [name, spec] of Object.entries(specs)) {
      if (!panels.has(name)) {
        const node = el.appendChild(document.createElement("div"));
        node.dataset.panel = name;
        panels.set(name, { node });
      }
      const panel = panels.get(name);
      panel.node.style.order = Object.keys(specs).indexOf(name);
      const text = JSON.stringify(spec);
      if (panel.text !== text) await draw(panel, spec);
      panel.text = text;
    }
  }

  // One update at a time, each reading the newest specs: a slow drawing never overwrites a later one.
  let queue = Promise.resolve();
  const schedule = () => (queue = queue.then(update).catch(console.error));
  model.on("change:specs", schedule);
  schedule();
  return () => panels.forEach((panel) => panel.view?.finalize());
}

export default { render };
