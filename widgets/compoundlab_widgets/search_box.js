function render({ model, el }) {
  const id = `cl-options-${Math.random().toString(36).slice(2)}`;
  el.classList.add("cl-search");
  el.innerHTML = `<input type="text" role="combobox" aria-autocomplete="list" aria-expanded="false"
    aria-controls="${id}" autocomplete="off" spellcheck="false" maxlength="200">
    <ul id="${id}" role="listbox" hidden></ul>`;
  const [input, list] = el.children;
  input.placeholder = input.ariaLabel = model.get("label");
  let active = -1;
  let typing = false;

  function offer(options) {
    list.replaceChildren(
      ...options.map((text, n) => {
        const item = document.createElement("li");
        item.setAttribute("role", "option");
        item.id = `${id}-${n}`;
        item.textContent = text;
        item.onmousedown = (event) => {
          event.preventDefault(); // keeps the focus in the box
          choose(text);
        };
        return item;
      }),
    );
    list.hidden = options.length === 0;
    input.ariaExpanded = String(!list.hidden);
    highlight(-1);
  }

  function highlight(n) {
    active = n;
    [...list.children].forEach((item, at) => (item.ariaSelected = String(at === n)));
    input.setAttribute("aria-activedescendant", n < 0 ? "" : `${id}-${n}`);
  }

  function close() {
    typing = false;
    offer([]);
  }

  function choose(text) {
    close();
    input.value = text;
    if (text === model.get("value")) return model.send({ again: true });
    model.set("value", text);
    model.save_changes();
  }

  input.oninput = () => {
    typing = true;
    model.send({ text: input.value });
  };
  input.onblur = close;
  input.onkeydown = (event) => {
    const count = list.children.length;
    if (event.isComposing) return;
    if (event.key === "Enter") choose(active < 0 ? input.value : list.children[active].textContent);
    else if (event.key === "ArrowDown" && count) highlight((active + 1) % count);
    else if (event.key === "ArrowUp" && count) highlight((Math.max(active, 0) + count - 1) % count);
    else if (event.key === "Escape" && count) close();
    else return;
    event.preventDefault();
    event.stopPropagation();
  };

  // An answer to anything but the present text is out of date.
  model.on("msg:custom", ({ text, options }) => typing && text === input.value && offer(options));
  const show = () => (input.value = model.get("value"));
  model.on("change:value", show);
  show();
}

export default { render };
