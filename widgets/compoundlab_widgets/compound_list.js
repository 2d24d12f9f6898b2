function render({ model, el }) {
  el.classList.add("cl-list");
  const make = (tag, parent, text = "") => {
    const node = parent.appendChild(document.createElement(tag));
    node.textContent = text;
    return node;
  };
  const caption = make("div", el);
  caption.setAttribute("role", "status");
  const frame = make("div", el);

  function draw() {
    const { caption: text, columns = [], numeric, rows = [], opens, order, more } = model.get("page");
    const scrolled = rows.length > 100 ? frame.scrollTop : 0;
    const focused = [...frame.querySelectorAll("button")].indexOf(document.activeElement);
    caption.textContent = text ?? "";
    frame.replaceChildren();
    frame.hidden = rows.length === 0;
    const table = make("table", frame);
    const header = make("tr", make("thead", table));
    columns.forEach((name, at) => {
      const cell = make("th", header);
      const arrow = order?.[0] === name ? (order[1] ? " ↓" : " ↑") : "";
      make("button", cell, name.replaceAll("_", " ") + arrow).onclick = () => model.send({ sort: name });
      if (numeric[at]) cell.className = "cl-number";
    });
    const body = make("tbody", table);
    rows.forEach(([compound, ...cells], n) => {
      const line = make("tr", body);
      if (!opens) make("td", line, compound);
      else make("button", make("td", line), compound).onclick = () => {
        body.querySelector(".cl-open")?.classList.remove("cl-open");
        line.classList.add("cl-open");
        model.send({ open: n });
      };
      cells.forEach((text, at) => {
        const cell = make("td", line, text);
        cell.title = text;
        if (numeric[at + 1]) cell.className = "cl-number";
      });
    });
    if (more) make("button", frame, `Show more (${more.toLocaleString("en")} left)`).onclick = () => model.send({ more });
    frame.scrollTop = scrolled;
    frame.querySelectorAll("button")[focused]?.focus({ preventScroll: true }); // sorting by keyboard keeps its place
  }
  // What a click brings up may lie below the fold, and grow for a while.
  const view = () => el.parentElement?.closest(".cl-view");
  model.on("msg:custom", ({ reveal }) => {
    if (!view()?.matches(":hover, :focus-within")) return;
    const whole = el.closest(".cl-compounds");
    const scroll = () => (reveal === "list" ? el : whole.children[1])?.scrollIntoView({ block: reveal === "list" ? "nearest" : "start" });
    const observer = new ResizeObserver(scroll);
    observer.observe(whole);
    setTimeout(() => observer.disconnect(), 5000);
    for (const event of ["wheel", "pointerdown", "keydown"]) addEventListener(event, () => observer.disconnect(), { once: true, capture: true });
  });
  model.on("change:page", draw);
  draw();
}

export default { render };
