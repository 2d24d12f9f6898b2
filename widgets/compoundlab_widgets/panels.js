// Vega is loaded once for all charts of a page.
async function vega(model) {
  if (!globalThis.compoundlabVega)
    await (globalThis.compoundlabLoading ??= import(URL.createObjectURL(new Blob([model.get("_vega")], { type: "text/javascript" }))));
  return globalThis.compoundlabVega;
}

function render({ model, el }) {
  el.classList.add("cl-panels");
  const panels = new Map();

  let clickedAt = -Infinity;

  // Only the last selection counts, so only that stays in view.
  function unbrush(kept) {
    for (const panel of panels.values())
      if (panel !== kept && panel.isBrushed) Object.assign(panel, { isBrushed: false, kind: null, text: null });
    schedule();
  }

  function choose(panel, target) {
    clickedAt = performance.now();
    el.querySelectorAll(".cl-chosen").forEach((mark) => mark.classList.remove("cl-chosen"));
    for (const mark of panel.node.querySelectorAll(".mark-symbol path"))
      if (mark.__data__?.datum?.target === target) mark.classList.add("cl-chosen");
    unbrush(panel);
    model.send({ target });
  }

  async function draw(panel, spec) {
    const { datasets, width, height, params, usermeta, ...layers } = spec;
    panel.node.classList.toggle("cl-alone", usermeta.is_alone);
    const kind = JSON.stringify(layers);
    if (panel.kind !== kind) {
      panel.view?.finalize();
      const embed = await vega(model);
      panel.view = (await embed(panel.node, structuredClone(spec), { actions: false, renderer: "svg" })).view;
      panel.view.addEventListener("click", (_, item) => {
        if (item?.datum?.target) choose(panel, item.datum.target);
      });
      if (spec.layer?.[0].params) {
        let timer;
        panel.view.addSignalListener("brush", (_, value) => {
          const brush = Object.fromEntries(Object.entries(value).filter(([, range]) => Array.isArray(range)));
          panel.isBrushed = Object.keys(brush).length > 0;
          clearTimeout(timer);
          if (performance.now() - clickedAt < 300 && !panel.isBrushed) return; // a click on a mark also ends a brush
          timer = setTimeout(() => (unbrush(panel), model.send({ brush })), 60);
        });
      }
      panel.kind = kind;
      return;
    }
    // Only the data changed, and swapping it is much quicker than compiling the chart again.
    panel.node.querySelectorAll(".cl-chosen").forEach((mark) => mark.classList.remove("cl-chosen"));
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
    if (!step) choose(panel, target);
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
