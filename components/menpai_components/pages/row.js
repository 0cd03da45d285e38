// One field's row: its value, where the value came from, and the other values on offer.

import { element, setText } from "./dom.js";
import { FIELDS, valueOf } from "./names.js";

// Each has its own shape and word, so that none is told by colour alone.
const MARKS = {
  said: ["", "听到", "通话里说到的"],
  filed: ["≡", "档案", "来自已有的地址，客户还没说"],
  inferred: ["∴", "推断", "没有说到，是由其他字段推出的"],
  corrected: ["≈", "纠音", "按读音纠正过"],
  renamed: ["→", "更名", "说的是旧名，已换成现名"],
  edited: ["✎", "已改", "坐席改的，之后的通话不会覆盖"],
  confirmed: ["✓", "确认", "已经核对过"],
  doubted: ["?", "待核", "请向客户核实"],
  conflict: ["!", "冲突", "改过之后，通话里又说了别的"],
  waiting: ["↑", "待存", "还没有存到服务器"],
  preview: ["…", "在听", "这句话还没说完"],
};

export class Row {
  #field;
  #actions;
  #value = element("span", { className: "value" });
  #marks = element("span", { className: "marks" });
  #choices = element("div", { className: "choices" });
  #drawn = new Map();

  constructor(field, actions) {
    this.#field = field;
    this.#actions = actions;
    this.label = element("span", { className: "label" }, FIELDS[field]);
    this.button = element("button", { className: "field", tabIndex: -1 });
    this.button.append(this.label, this.#value, this.#marks);
    this.button.onclick = () => actions.select(field);
    this.button.ondblclick = () => actions.open(field);
    const pencil = element("button", { className: "pencil", tabIndex: -1 }, "改");
    pencil.setAttribute("aria-label", `修改${FIELDS[field]}`);
    pencil.onclick = () => actions.open(field);
    this.node = element("li", { "data-field": field }, this.button, pencil, this.#choices);
  }

  // `waiting` is an edit that the server has not answered.
  show(result, forecast, waiting) {
    const entry = result.fields[this.#field];
    let value = valueOf(result, this.#field);
    let marks = marksOf(entry, value);
    if (waiting) {
      [value, marks] = [waiting.value ?? value, ["waiting"]];
    } else if (!value && forecast && valueOf(forecast, this.#field)) {
      [value, marks] = [valueOf(forecast, this.#field), ["preview"]];
    }
    setText(this.#value, value);
    this.node.dataset.marks = marks.join(" ");
    this.node.classList.toggle("asked", result.question?.field === this.#field);
    this.#redraw(this.#marks, marks, () => marks.map(mark));
    const choices = waiting ? [] : (entry?.alternatives ?? []).filter((other) => other !== value);
    const kept = marks.includes("conflict") ? value : null;
    this.#redraw(this.#choices, [choices, kept, !value], () => this.#offer(choices, kept, value));
  }

  // Buttons that stay as they are keep their focus, and a click that has begun on them.
  #redraw(node, content, draw) {
    const key = JSON.stringify(content);
    if (this.#drawn.get(node) === key) return;
    this.#drawn.set(node, key);
    if (node.contains(document.activeElement)) this.button.focus();
    node.replaceChildren(...draw());
  }

  #offer(choices, kept, value) {
    if (!choices.length) return [];
    const pick = (text, chosen) =>
      element("button", { onclick: () => this.#actions.edit(this.#field, chosen) }, text);
    const lead = kept !== null ? "后来听到" : value ? "或者是" : "是哪个";
    return [
      element("span", {}, lead),
      ...choices.map((choice) => pick(choice, choice)),
      ...(kept !== null ? [pick("保留我改的", kept)] : []),
    ];
  }
}

function marksOf(entry, value) {
  if (!entry) return [];
  if (entry.source === "edited") return entry.doubted ? ["edited", "conflict"] : ["edited"];
  if (!value) return entry.doubted ? ["doubted"] : [];
  const source = entry.source === "said" && entry.heard && entry.turn === null ? "filed" : entry.source;
  if (entry.doubted) return [source, "doubted"];
  return entry.confirmed ? ["confirmed"] : [source];
}

function mark(kind) {
  const [shape, word, title] = MARKS[kind];
  const sign = element("i", { "aria-hidden": "true" }, shape);
  return element("span", { className: `mark ${kind}`, title }, sign, word);
}
