// Shows the server's widgets: those of ipywidgets as plain controls, and our own by their scripts, as anywidget does.
const [notice, main] = ["#notice", "main"].map((selector) => document.querySelector(selector));
const token = new URLSearchParams(location.search).get("token");
const socket = new WebSocket(new URL(`socket${location.search}`, location.href.replace(/^http/, "ws")));
const [models, modules] = [new Map(), new Map()];
const modelOf = (reference) => models.get(reference.replace("IPY_MODEL_", ""));

function make(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

class Model {
  constructor(id) {
    Object.assign(this, { id, state: {}, unsaved: {}, listeners: {} });
  }

  get = (name) => this.state[name];
  on = (event, listener) => (this.listeners[event] ??= []).push(listener);
  emit = (event, ...values) => this.listeners[event]?.forEach((listener) => listener(...values));
  send = (content, _, buffers) => this.post({ method: "custom", content }, buffers);

  post(data, buffers = []) {
    for (const frame of [...buffers, JSON.stringify({ id: this.id, data })]) socket.send(frame);
  }

  update(state) {
    Object.assign(this.state, state);
    for (const name in state) this.emit(`change:${name}`);
    this.emit("change");
  }

  set(name, value) {
    this.unsaved[name] = value;
    this.update({ [name]: value });
  }

  save_changes() {
    this.post({ method: "update", state: this.unsaved, buffer_paths: [] });
    this.unsaved = {};
  }

  save(name, value) {
    this.set(name, value);
    this.save_changes();
  }

  follow(show, event = "change") {
    this.on(event, () => show(this.state));
    show(this.state);
  }

  get node() {
    if (this.made) return this.made;
    const node = (this.made = VIEWS[this.get("_model_name")](this));
    node.classList.add(...this.get("_dom_classes"));
    modelOf(this.get("layout")).follow((layout) => {
      for (const [name, value] of Object.entries(layout)) if (name[0] !== "_") node.style.setProperty(name.replaceAll("_", "-"), value);
    });
    this.follow(({ tooltip }) => (node.title = tooltip ?? ""));
    return node;
  }
}

// A control with its label. `property` is the control's counterpart of the trait.
function field(model, control, trait, property, read = (value) => value) {
  const label = make("label", { htmlFor: (control.id = model.id), textContent: model.get("description") });
  control.onchange = () => control.validity.valid && model.save(trait, read(control[property]));
  model.follow((state) => {
    for (const name of ["disabled", "placeholder", "rows", "min", "max", "step"]) if (state[name] != null) control[name] = state[name];
    control[property] = state[trait] ?? -1;
  });
  return make("div", { className: "control" }, ...(control.type === "checkbox" ? [control, label] : [label, control]));
}

function slider(model) {
  const [control, readout] = [make("input", { type: "range" }), make("span")];
  const node = field(model, control, "value", "value", Number);
  model.follow((control.oninput = () => (readout.textContent = control.value)));
  node.append(readout);
  return node;
}

function button(model, onclick) {
  const node = make("button", { className: "button", onclick });
  model.follow(({ description, disabled, value }) => Object.assign(node, { textContent: description, disabled, ariaPressed: value }));
  return node;
}

function box(model, className) {
  const node = make("div", { className });
  model.follow(({ children }) => {
    const wanted = children.map((child) => modelOf(child).node);
    for (const child of [...node.children]) if (!wanted.includes(child)) child.remove();
    wanted.forEach((child, at) => node.children[at] === child || node.insertBefore(child, node.children[at])); // keeps the focus
  }, "change:children");
  return node;
}

const VIEWS = {
  BoxModel: (model) => box(model, "box"),
  HBoxModel: (model) => box(model, "box"),
  VBoxModel: (model) => box(model, "box column"),
  ButtonModel: (model) => button(model, () => model.send({ event: "click" })),
  ToggleButtonModel: (model) => button(model, () => model.save("value", !model.get("value"))),
  CheckboxModel: (model) => field(model, make("input", { type: "checkbox" }), "value", "checked"),
  TextModel: (model) => field(model, make("input", { type: "text" }), "value", "value"),
  TextareaModel: (model) => field(model, make("textarea"), "value", "value"),
  BoundedIntTextModel: (model) => field(model, make("input", { type: "number" }), "value", "value", Number),
  FloatProgressModel: (model) => field(model, make("progress"), "value", "value"),
  IntSliderModel: slider,
  FloatSliderModel: slider,
  HTMLModel(model) {
    const node = make("div");
    model.follow(({ value }) => (node.innerHTML = value));
    return node;
  },
  DropdownModel(model) {
    const control = make("select");
    const offer = ({ _options_labels }) => control.replaceChildren(..._options_labels.map((text) => make("option", { text })));
    model.follow(offer, "change:_options_labels");
    return field(model, control, "index", "selectedIndex");
  },
  ToggleButtonsModel(model) {
    const choice = (text, at) => make("button", { className: "button", onclick: () => model.save("index", at) }, text);
    const buttons = model.get("_options_labels").map(choice);
    model.follow(({ index }) => buttons.forEach((node, at) => (node.ariaPressed = at === index)));
    return make("div", {}, ...buttons);
  },
  AccordionModel(model) {
    const node = make("details", {}, make("summary", {}, model.get("titles")[0]), modelOf(model.get("children")[0]).node);
    node.ontoggle = () => model.save("selected_index", node.open ? 0 : null);
    model.follow(({ selected_index }) => (node.open = selected_index === 0));
    return node;
  },
  AnyModel(model) {
    const [el, { _anywidget_id: kind, _esm, _css }] = [make("div"), model.state];
    if (!modules.has(kind)) {
      document.head.append(make("style", {}, _css ?? ""));
      modules.set(kind, import(URL.createObjectURL(new Blob([_esm], { type: "text/javascript" }))));
    }
    modules.get(kind).then((module) => module.default.render({ model, el }));
    return el;
  },
};

let buffers = [];
socket.binaryType = "arraybuffer";
socket.onmessage = ({ data: frame }) => {
  if (typeof frame !== "string") return buffers.push(new DataView(frame));
  const [{ type, id, data, text }, own] = [JSON.parse(frame), buffers];
  buffers = [];
  if (type === "comm_open") models.set(id, new Model(id));
  const model = models.get(id);
  if (type === "notice") [notice.textContent, socket.onclose] = [text, null];
  else if (type === "comm_close") models.delete(id);
  else if (type === "show") {
    notice.textContent = "";
    main.append(model.node);
    model.follow(({ address }) => history.replaceState(null, "", `?token=${token}&${address}`), "change:address");
  } else if (data.method === "custom") model.emit("msg:custom", data.content, own);
  else model.update({ ...data.state, ...Object.fromEntries(data.buffer_paths.map(([name], at) => [name, own[at]])) });
};
socket.onclose = () => {
  notice.textContent = "The connection is lost. Reload the page. If the app was stopped, start it again and open the address that it prints.";
  main.inert = true;
};
