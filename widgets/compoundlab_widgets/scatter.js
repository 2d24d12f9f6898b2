const MAX_LABELS = 60;
const WHOLE = [0.5, 0.5, 1];
const GLIDE = 500; // milliseconds in which points move to new positions

const copy = (view) => view.buffer.slice(view.byteOffset, view.byteOffset + view.byteLength);

function make(tag, parent, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function isInside(x, y, polygon) {
  let inside = false;
  polygon.forEach(([ax, ay], at) => {
    const [bx, by] = polygon.at(at - 1);
    if (ay > y !== by > y && x < ax + ((y - ay) * (bx - ax)) / (by - ay)) inside = !inside;
  });
  return inside;
}

// One map. `shared` holds what both maps show: labels, colours, selection and the point under the pointer.
class Plot {
  constructor(parent, name, shared) {
    const figure = make("figure", parent);
    figure.dataset.map = name;
    this.caption = make("figcaption", figure);
    this.canvas = make("canvas", figure, { role: "img", ariaLabel: `${name.toUpperCase()} map of the compounds` });
    this.shared = shared;
    this.points = new Float32Array();
    this.reset();
    this.listen();
    this.observer = new ResizeObserver(() => this.redraw());
    this.observer.observe(this.canvas);
  }

  reset() {
    this.look(...WHOLE);
  }

  look(x, y, zoom) {
    this.view = { x, y, zoom: Math.min(Math.max(zoom, 0.5), 500) };
    this.shared.looked?.();
    this.redraw();
  }

  zoomBy(factor, px = this.size / 2, py = this.size / 2) {
    const { x, y, zoom } = this.view;
    const next = Math.min(Math.max(zoom * factor, 0.5), 500);
    const shift = (1 / zoom - 1 / next) / this.size;
    this.look(x + (px - this.size / 2) * shift, y - (py - this.size / 2) * shift, next);
  }

  zoomTo(rows, layouts = [this.points]) {
    if (!rows.length || !this.points.length) return this.reset();
    const along = (axis) => layouts.flatMap((points) => Array.from(rows, (row) => points[2 * row + axis]));
    const [xs, ys] = [0, 1].map((axis) => Float32Array.from(along(axis)).sort());
    const span = Math.max(xs.at(-1) - xs[0], ys.at(-1) - ys[0]);
    this.look((xs[0] + xs.at(-1)) / 2, (ys[0] + ys.at(-1)) / 2, Math.min(Math.max(0.75 / span, 1), 8));
  }

  setPoints(points) {
    this.from = points.length === this.points.length ? this.points : null;
    this.movedAt = performance.now();
    this.points = points;
    // A selection must not glide out of sight.
    if (this.shared.selected.length && this.view.zoom > 1) this.zoomTo(this.shared.selected, [this.from ?? points, points]);
    this.redraw();
  }

  listen() {
    const { canvas, shared } = this;
    let drag = null;
    canvas.addEventListener("wheel", (event) => {
      if (event.deltaY > 0 && this.view.zoom <= 1) return; // the notebook scrolls on
      event.preventDefault();
      this.zoomBy(Math.exp(-Math.sign(event.deltaY) * Math.min(Math.abs(event.deltaY), 100) / 300), event.offsetX, event.offsetY);
    }, { passive: false });
    canvas.onmousedown = (event) => (event.stopPropagation(), event.preventDefault()); // or Shift selects cells
    canvas.onpointerdown = (event) => {
      if (event.button) return;
      canvas.setPointerCapture(event.pointerId);
      drag = { x: event.offsetX, y: event.offsetY, view: this.view, moved: false };
      this.lasso = event.shiftKey || shared.selecting ? [[drag.x, drag.y]] : null;
    };
    canvas.onpointermove = ({ offsetX: x, offsetY: y }) => {
      if (!drag) return shared.hover(this.nearest(x, y));
      drag.moved ||= Math.hypot(x - drag.x, y - drag.y) > 3;
      if (this.lasso) return this.lasso.push([x, y]), this.redraw();
      const scale = this.size * drag.view.zoom;
      this.look(drag.view.x - (x - drag.x) / scale, drag.view.y + (y - drag.y) / scale, drag.view.zoom);
    };
    canvas.onpointerup = (event) => {
      if (!drag) return;
      if (!drag.moved) shared.select([this.nearest(event.offsetX, event.offsetY)].filter((row) => row >= 0));
      else if (this.lasso) shared.select(this.within(this.lasso));
      drag = this.lasso = null;
      this.redraw();
    };
    canvas.onpointerleave = () => shared.hover(-1);
  }

  within(path) {
    // A straight drag means the box of which it is the diagonal.
    const [[ax, ay], [bx, by]] = [path[0], path.at(-1)];
    const length = Math.hypot(bx - ax, by - ay);
    const isStraight = path.every(([x, y]) => Math.abs((x - ax) * (by - ay) - (y - ay) * (bx - ax)) < 0.15 * length ** 2);
    const shape = isStraight ? [[ax, ay], [bx, ay], [bx, by], [ax, by]] : path;
    const rows = [];
    for (let row = 0; row < this.xs.length; row++) if (isInside(this.xs[row], this.ys[row], shape)) rows.push(row);
    return rows;
  }

  nearest(x, y) {
    let [best, least] = [-1, 64];
    for (let row = 0; row < (this.xs?.length ?? 0); row++) {
      const distance = ((this.xs[row] - x) ** 2 + (this.ys[row] - y) ** 2) / (this.shared.isSelected[row] ? 4 : 1);
      if (distance < least) [best, least] = [row, distance];
    }
    return best;
  }

  redraw() {
    this.frame ??= requestAnimationFrame(() => {
      this.frame = null;
      this.draw();
    });
  }

  draw() {
    const { canvas, shared, points, view } = this;
    const size = (this.size = canvas.clientWidth);
    if (!size) return;
    const pixels = Math.round(size * devicePixelRatio);
    if (canvas.width !== pixels || canvas.height !== pixels) canvas.width = canvas.height = pixels;
    const pen = canvas.getContext("2d");
    const count = points.length === 2 * shared.codes.length ? shared.codes.length : 0;
    const time = this.from ? Math.min((performance.now() - this.movedAt) / GLIDE, 1) : 1;
    const [from, share] = [this.from ?? points, time * time * (3 - 2 * time)];
    if (this.xs?.length !== count) [this.xs, this.ys] = [new Float32Array(count), new Float32Array(count)];
    const { xs, ys } = this;
    for (let row = 0; row < count; row++) {
      xs[row] = size / 2 + (from[2 * row] + (points[2 * row] - from[2 * row]) * share - view.x) * size * view.zoom;
      ys[row] = size / 2 - (from[2 * row + 1] + (points[2 * row + 1] - from[2 * row + 1]) * share - view.y) * size * view.zoom;
    }
    const radius = Math.min(Math.max(Math.sqrt((15000 * view.zoom) / (count + 1)), 1), 3.5) * devicePixelRatio;
    pen.putImageData(this.paint(pen, pixels, count, radius), 0, 0);
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    if (time < 1) return this.redraw();
    if (count) this.label(pen);
    if (this.lasso) {
      pen.beginPath();
      this.lasso.forEach(([x, y]) => pen.lineTo(x, y));
      Object.assign(pen, { strokeStyle: "#1f2328", lineWidth: 1, fillStyle: "#0067a522" });
      pen.fill();
      pen.stroke();
    }
  }

  // Points are written straight into the pixels, which is several times quicker than a path for each.
  paint(pen, pixels, count, radius) {
    if (this.image?.width !== pixels) this.image = pen.createImageData(pixels, pixels);
    const target = new Uint32Array(this.image.data.buffer).fill(0xffffffff);
    const { codes, colours, faded, selected } = this.shared;
    const stamp = (r) => {
      const [offsets, reach] = [[], Math.ceil(r)];
      for (let y = -reach; y <= reach; y++)
        for (let x = -reach; x <= reach; x++) if (x * x + y * y <= r * r + 0.3) offsets.push(y * pixels + x);
      return (row, colour) => {
        const [x, y] = [Math.round(this.xs[row] * devicePixelRatio), Math.round(this.ys[row] * devicePixelRatio)];
        if (x < reach || y < reach || x >= pixels - reach || y >= pixels - reach) return;
        for (const offset of offsets) target[y * pixels + x + offset] = colour;
      };
    };
    const [dot, palette] = [stamp(radius), selected.length ? faded : colours];
    for (let row = 0; row < count; row++) dot(row, palette[codes[row]]);
    const large = stamp(selected.length < 500 ? Math.max(radius + 1, 3.5 * devicePixelRatio) : radius);
    if (count) for (const row of selected) large(row, colours[codes[row]]);
    return this.image;
  }

  label(pen) {
    const { labels, prominence, isSelected, selected, hovered, legend, codes } = this.shared;
    Object.assign(pen, { textBaseline: "middle", lineWidth: 1.5, strokeStyle: "#1f2328" });
    const boxes = [];
    const write = (row, text, isHovered) => {
      const y = this.ys[row];
      if (!(this.xs[row] > 0 && this.xs[row] < this.size && y > 6 && y < this.size - 6)) return;
      const guess = text.length * 6.4;
      const x = this.xs[row] + guess + 6 < this.size ? this.xs[row] + 6 : this.xs[row] - guess - 6;
      if (boxes.some(([left, right, top]) => Math.abs(y - top) < (isSelected[row] ? 15 : 30) && x < right && x + guess > left)) return;
      boxes.push([x - 8, x + guess + 8, y]);
      pen.font = `${isHovered ? "bold " : ""}12px Arial, sans-serif`;
      pen.fillStyle = "#ffffffd8";
      pen.fillRect(x - 2, y - 7, pen.measureText(text).width + 4, 14);
      pen.fillStyle = isHovered || !selected.length || isSelected[row] ? "#1f2328" : "#656d76";
      pen.fillText(text, x, y);
    };
    if (hovered >= 0) {
      write(hovered, `${labels[hovered]} (${legend.labels[codes[hovered]]})`, true);
      pen.beginPath();
      pen.arc(this.xs[hovered], this.ys[hovered], 5, 0, 7);
      pen.stroke();
    }
    // Around a single compound its neighbours are named too.
    for (const wanted of selected.length > 3 ? [1] : [1, 0])
      for (const row of prominence) {
        if (boxes.length >= MAX_LABELS) return;
        if (isSelected[row] === wanted) write(row, labels[row], false);
      }
  }
}

function render({ model, el }) {
  el.classList.add("cl-scatter");
  const [bar, legend, maps] = ["cl-bar", "cl-legend", "cl-maps"].map((className) => make("div", el, { className }));
  const shared = { hovered: -1, selecting: false, codes: new Uint8Array(), selected: [], isSelected: [] };
  const plots = Object.fromEntries(["umap", "pca"].map((name) => [name, new Plot(maps, name, shared)]));
  const each = (action) => Object.values(plots).forEach(action);
  shared.select = (rows) => model.send({ rows });
  shared.hover = (row) => {
    if (row === shared.hovered) return;
    shared.hovered = row;
    each((plot) => plot.redraw());
  };

  const lasso = make("button", bar, { textContent: "Lasso", ariaPressed: "false" });
  lasso.onclick = () => {
    shared.selecting = el.classList.toggle("cl-selecting");
    lasso.ariaPressed = String(shared.selecting);
  };
  make("button", bar, { textContent: "+", ariaLabel: "Zoom in", onclick: () => each((plot) => plot.zoomBy(1.6)) });
  make("button", bar, { textContent: "−", ariaLabel: "Zoom out", onclick: () => each((plot) => plot.zoomBy(1 / 1.6)) });
  make("button", bar, { textContent: "Whole map", onclick: () => each((plot) => plot.reset()) });
  make("span", bar, { textContent: "Scroll to zoom, drag to move, Shift-drag or click to select." });

  function update() {
    const rgb = (hex, white) =>
      [1, 3, 5].reduce((sum, at, n) => sum + Math.round(parseInt(hex.slice(at, at + 2), 16) * (1 - white) + 255 * white) * 256 ** n, 255 * 256 ** 3);
    const key = model.get("legend");
    Object.assign(shared, {
      labels: model.get("labels"),
      legend: key,
      prominence: new Int32Array(copy(model.get("prominence"))),
      codes: new Uint8Array(copy(model.get("codes"))),
      selected: new Int32Array(copy(model.get("selected"))),
      colours: Uint32Array.from(key.colours ?? [], (hex) => rgb(hex, 0)),
      faded: Uint32Array.from(key.colours ?? [], (hex) => rgb(hex, 0.78)),
    });
    shared.isSelected = new Uint8Array(shared.codes.length);
    for (const row of shared.selected) shared.isSelected[row] = 1;
    legend.replaceChildren();
    make("b", legend, { textContent: key.title ?? "" });
    key.labels?.forEach((text, code) => {
      const entry = make("button", legend, { title: "Select these" });
      make("i", entry).style.background = key.colours[code];
      entry.append(text);
      entry.onclick = () => shared.select([...shared.codes.keys()].filter((row) => shared.codes[row] === code));
    });
    for (const [name, plot] of Object.entries(plots)) plot.caption.textContent = model.get("captions")[name] ?? "";
    each((plot) => plot.redraw());
  }

  for (const name of ["labels", "legend", "prominence", "codes", "selected", "captions"]) model.on(`change:${name}`, update);
  for (const [name, plot] of Object.entries(plots)) {
    const move = () => plot.setPoints(new Float32Array(copy(model.get(name))));
    model.on(`change:${name}`, move);
    move();
  }
  let timer, told;
  const follow = () => {
    const views = model.get("views");
    if (JSON.stringify(views) !== told) for (const [name, plot] of Object.entries(plots)) plot.look(...(views[name] ?? WHOLE));
  };
  follow();
  model.on("change:views", follow);
  shared.looked = () => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      const views = Object.entries(plots).map(([name, { view }]) => [name, [view.x, view.y, view.zoom].map((own) => +own.toFixed(5))]);
      told = JSON.stringify(Object.fromEntries(views.filter(([, view]) => `${view}` !== `${WHOLE}`)));
      model.set("views", JSON.parse(told));
      model.save_changes();
    }, 40);
  };
  model.on("msg:custom", () => each((plot) => plot.zoomTo(new Int32Array(copy(model.get("selected"))))));
  update();
  return () => each((plot) => plot.observer.disconnect());
}

export default { render };
