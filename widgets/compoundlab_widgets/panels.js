// vl-convert bundles this file with Vega and provides `vegaEmbed`.
function render({ model, el }) {
  el.classList.add("cl-panels");
  const panels = new Map();

  async function draw(panel, spec) {
    const { datasets, width, height, params, usermeta, ...layers } = spec;
    panel.node.classList.toggle("cl-alone", usermeta.is_alone);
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
    for (const [name, rows] of Object.entries(structuredClone(datasets))) panel.view.data(name, rows);
    for (const { name, value } of params) panel.view.signal(name, value);
    if (width) panel.view.width(width).height(height);
    await panel.view.resize().runAsync();
  }

  function write(node, { title, lead, note }) {
    const line = (className) => (textContent) => Object.assign(document.createElement("div"), { className, textContent });
    node.className = "cl-alone cl-heading";
    node.replaceChildren(line("cl-title")(title), ...lead.map(line("")), line("cl-note")(note));
  }

  // What a click does, the keyboard can: arrows move among a panel's targets, and Enter takes one.
  function targets(node) {
    const found = new Map();
    for (const mark of node.querySelectorAll(".mark-text text, .mark-symbol path")) {
      const target = mark.__data__?.datum?.target;
      if (target && !found.has(target)) found.set(target, mark);
    }
    return [...found];
  }

  function onKey(panel, event) {
    const step = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1, Enter: 0 }[event.key];
    const all = targets(panel.node);
    if (step === undefined || !all.length || event.shiftKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    const at = all.findIndex(([target]) => target === panel.at);
    const [target, mark] = all.at(at < 0 ? Math.min(step, 0) : (at + step) % all.length);
    panel.node.querySelector(".cl-at")?.classList.remove("cl-at");
    mark.classList.add("cl-at");
    panel.at = target;
    if (!step) model.send({ target });
  }

  async function update() {
    const specs = model.get("specs");
    for (const [name, panel] of panels) panel.node.style.display = name in specs ? "" : "none";
    for (const [name, spec] of Object.entries(specs)) {
      if (!panels.has(name)) {
        const node = el.appendChild(document.createElement("div"));
        node.dataset.panel = name;
        node.dataset.lmSuppressShortcuts = "true";
        node.onkeydown = (event) => onKey(panels.get(name), event);
        panels.set(name, { node });
      }
      const panel = panels.get(name);
      panel.node.style.order = Object.keys(specs).indexOf(name);
      if (name === "heading") {
        write(panel.node, spec);
        continue;
      }
      const text = JSON.stringify(spec);
      if (panel.text !== text) await draw(panel, spec);
      panel.text = text;
      panel.node.tabIndex = targets(panel.node).length ? 0 : -1;
      panel.node.style.setProperty("--least-width", `${0.75 * panel.node.querySelector("svg").getAttribute("width")}px`);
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
