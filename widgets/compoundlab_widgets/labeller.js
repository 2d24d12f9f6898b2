// The browser moves on at once, so that no key is lost. A decision counts as saved only when the kernel says so.
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

function render({ model, el }) {
  const view = Math.random().toString(36).slice(2);
  el.classList.add("cl-labeller");
  el.dataset.lmSuppressShortcuts = "true";
  el.innerHTML = `<div class="cl-family"><b></b><ol></ol></div>
    <div class="cl-decide">
      <h3 aria-live="polite">Waiting for the kernel…</h3><div class="cl-marks"></div>
      <input type="text" role="combobox" aria-expanded="true" aria-controls="cl-${view}" autocomplete="off">
      <ul id="cl-${view}" role="listbox"></ul>
      <p>Type to narrow the list; ↑ ↓ and Enter choose. <kbd>=</kbd> repeats the last labels, <kbd>Delete</kbd> takes
      these back, <kbd>Esc</kbd> starts over, and <kbd>PageUp</kbd> <kbd>PageDown</kbd> change the compound.</p>
      <div role="status"></div><div role="alert"></div>
    </div>`;
  const [head, family, title, markBoxes, input, list, status, alert] = [
    "b", "ol", "h3", ".cl-marks", "input", "ul", "[role=status]", "[role=alert]",
  ].map((selector) => el.querySelector(selector));
  let task, at, relation, marks, last, options, active, isDone;
  let unsaved = 0;

  function node(tag, text, action) {
    const made = Object.assign(document.createElement(tag), { textContent: text });
    if (action) made.onmousedown = (event) => (event.preventDefault(), action(), input.focus());
    return made;
  }

  function goTo(place, done = false) {
    isDone = done;
    at = Math.min(Math.max(place, 0), task.items.length - 1);
    marks = new Set(task.items[at].decision?.marks);
    ask(null);
  }

  function ask(chosen) {
    relation = chosen;
    input.value = "";
    input.placeholder = input.ariaLabel = relation ? `Preposition for ${relation}` : "Relation (M: modifier, H: head)";
    offer();
    show();
  }

  function offer() {
    const typed = folded(input.value.trim());
    const { suggested } = task.items[at];
    const all = isDone ? [] : relation ? task.prepositions.map((name) => [name, ""]) : task.relations;
    const fit = ([name, about]) => {
      const own = folded(name);
      if (!typed) return suggested.includes(name) ? suggested.indexOf(name) : suggested.length;
      return [own === typed, own.startsWith(typed), `${own} ${folded(about)}`.includes(typed)].indexOf(true);
    };
    options = all.filter((option) => fit(option) >= 0).sort((a, b) => fit(a) - fit(b));
    list.replaceChildren(
      ...options.map(([name, about], n) => {
        const item = node("li", name, () => choose(name));
        item.append(node("span", about + (!relation && suggested.includes(name) ? " (suggested)" : "")));
        return Object.assign(item, { role: "option", id: `cl-${view}-${n}` });
      }),
    );
    highlight(typed || (suggested.length && !relation) ? 0 : -1); // a stray Enter must not label anything
  }

  function highlight(n) {
    active = n;
    [...list.children].forEach((item, place) => (item.ariaSelected = String(place === n)));
    input.setAttribute("aria-activedescendant", list.children[n]?.id ?? "");
    list.scrollTop = (list.children[n]?.offsetTop ?? 0) - 80;
  }

  function show() {
    const item = task.items[at];
    title.textContent = isDone ? "All are labelled. To change one, click it or press PageUp." : `${item.compound} = ${item.modifier} + ${item.head}`;
    head.textContent = `Compounds with the head ${item.head}`;
    const members = task.items.flatMap((other, place) => (other.head === item.head ? [[other, place]] : []));
    family.replaceChildren(
      ...members.map(([{ compound, decision }, place]) => {
        const line = node("li", compound, () => goTo(place));
        line.append(node("span", [decision?.relation, decision?.preposition, ...(decision?.marks ?? [])].filter(Boolean).join(" ")));
        return Object.assign(line, { ariaCurrent: String(place === at && !isDone) });
      }),
    );
    family.scrollTop = (family.querySelector("[aria-current=true]")?.offsetTop ?? 0) - 120;
    markBoxes.replaceChildren(
      ...task.marks.map(([name, about], n) =>
        Object.assign(node("button", `${n < 9 ? `Alt+${n + 1} ` : ""}${name}`), {
          title: about,
          ariaPressed: String(marks.has(name)),
          onclick: () => (toggle(name), input.focus()),
        }),
      ),
    );
    const done = task.items.filter((other) => other.decision).length;
    status.textContent = `${done} of ${task.items.length} labelled. ` + (unsaved ? "Saving…" : `Saved in ${task.file}.`);
  }

  function toggle(name) {
    if (isDone) return;
    if (!marks.delete(name)) marks.add(name);
    const { decision } = task.items[at];
    if (decision) store(decision.relation, decision.preposition);
    show();
  }

  function store(relation, preposition) {
    const decision = { relation, preposition, marks: [...marks] };
    task.items[at].decision = relation ? decision : null;
    unsaved += 1;
    model.send({ at, decision });
  }

  function decide(...labels) {
    const wasOpen = !task.items[at].decision;
    store(...(last = labels));
    const open = (from) => task.items.findIndex((item, place) => place >= from && !item.decision);
    const next = [open(at), open(0)].find((place) => place >= 0);
    goTo(next ?? at + 1, next === undefined && (wasOpen || at + 1 === task.items.length));
  }

  function choose(name) {
    alert.textContent = "";
    if (relation) decide(relation, name);
    else if (task.prepositions.length) ask(name);
    else decide(name, null);
  }

  input.oninput = () => task && offer();
  input.onkeydown = (event) => {
    if (!task || event.isComposing) return;
    const mark = event.altKey && task.marks[event.code.match(/^Digit(\d)$/)?.[1] - 1];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const jump = { PageDown: 1, PageUp: -1 }[event.key];
    if (isDone && jump) goTo(at);
    else if (isDone) return event.key === "Tab" || event.preventDefault();
    else if (mark) toggle(mark[0]);
    else if (step) highlight(Math.min(Math.max(active + step, 0), options.length - 1));
    else if (jump) goTo(at + jump);
    else if (event.key === "Enter") options[active] && choose(options[active][0]);
    else if (event.key === "Escape") ask(null);
    else if (event.key === "=" && !input.value) last && decide(...last);
    else if (event.key === "Delete" && !input.value) (store(null, null), goTo(at));
    else return;
    event.preventDefault();
    event.stopPropagation();
  };

  model.on("msg:custom", (message) => {
    if (message.view === view) {
      task = message;
      el.classList.remove("jupyter-widgets-disconnected");
      const open = task.items.findIndex((item) => !item.decision);
      goTo(open, open < 0);
    } else if (task && "at" in message) {
      [unsaved, task.file] = [Math.max(unsaved - 1, 0), message.file];
      task.items[message.at].decision = message.decision;
      if (message.error) alert.textContent = message.error;
      show();
    }
  });
  // The kernel has ended or come back. It counts as gone until it answers.
  model.on("comm_live_update", () => {
    task = null;
    el.classList.add("jupyter-widgets-disconnected");
    status.textContent = "";
    model.send({ view });
  });
  model.send({ view });
}

export default { render };
