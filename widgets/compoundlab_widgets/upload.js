const PIECE = 4_000_000; // bytes

function render({ model, el }) {
  const button = Object.assign(document.createElement("button"), {
    className: "jupyter-widgets jupyter-button widget-button",
    textContent: model.get("label"),
    style: "width: auto",
  });
  const input = Object.assign(document.createElement("input"), { type: "file", hidden: true, ariaLabel: model.get("label") });
  el.append(button, input);
  let answer;
  model.on("msg:custom", ({ go_on }) => answer?.(go_on));
  button.onclick = () => input.click();
  input.onchange = async () => {
    const [file] = input.files;
    button.disabled = true;
    try {
      for (let start = 0, goOn = Boolean(file); goOn; start += PIECE) {
        const bytes = await file.slice(start, start + PIECE).arrayBuffer();
        button.textContent = start + PIECE < file.size ? `${Math.round((100 * start) / file.size)}%` : "Reading…";
        goOn = await new Promise((resolve) => {
          answer = resolve;
          model.send({ name: file.name, size: file.size, start }, undefined, [bytes]);
        });
      }
    } finally {
      Object.assign(button, { disabled: false, textContent: model.get("label") });
      input.value = "";
    }
  };
}

export default { render };
