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
  edited: ["✎", "已改", "坐席改的"],
  confirmed: ["✓", "确认", "已经核对过"],
  doubted: ["?", "待核", "请向客户核实"],
  conflict: ["!", "冲突", "改过之后，客户或别的坐席又给了别的"],
  missing: ["+", "还缺", "有了它，地址才完整"],
  waiting: ["↑", "待存", "还没有存到服务器"],
  preview: ["…", "在听", "这句话还没说完"],
};

export class Row {
  // Tells one conflict from another; null if there is none.
  conflict = null;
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
    } else if (!entry?.doubted && result.status !== "cancelled" && result.missing.includes(this.#field)) {
      marks = [...marks, "missing"];
    }
    setText(this.#value, value);
    this.node.dataset.marks = marks.join(" ");
    this.node.classList.toggle("asked", result.question?.field === this.#field);
    this.#redraw(this.#marks, marks, () => marks.map(mark));
    const isConflict = marks.includes("conflict");
    const offers = waiting || !entry ? [] : offersOf(entry, value, result);
    const lead = isConflict ? "或改为" : !value ? "是哪个" : offers.length ? "或者是" : "核实后";
    if (isConflict) offers.push({ text: "保留我改的", change: { value } });
    else if (value && marks.includes("doubted")) offers.push({ text: `${value}没错`, change: { value } });
    this.#redraw(this.#choices, [offers, lead], () => this.#offer(offers, lead));
    this.conflict = isConflict ? JSON.stringify([this.#field, offers]) : null;
  }

  press(position) {
    this.#choices.querySelectorAll("button")[position]?.click();
  }

  // Buttons that stay as they are keep their focus, and a click that has begun on them.
  #redraw(node, content, draw) {
    const key = JSON.stringify(content);
    if (this.#drawn.get(node) === key) return;
    this.#drawn.set(node, key);
    if (node.contains(document.activeElement)) this.button.focus();
    node.replaceChildren(...draw());
  }

  #offer(offers, lead) {
    const button = ({ text, where, change }) => {
      const onclick = () => this.#actions.edit(this.#field, change);
      return element("button", { onclick }, text, where ? element("small", {}, where) : "");
    };
    return offers.length ? [element("span", {}, lead), ...offers.map(button)] : [];
  }
}

// A division goes by its code, and says where it lies if that is not where the address is.
function offersOf({ alternatives, choices }, value, { address }) {
  const places = choices.map(({ name, path, code }) => {
    const elsewhere = path.slice(0, -1).filter((above) => !Object.values(address).includes(above));
    return { text: name, where: elsewhere.slice(-2).join(""), change: { value: name, code } };
  });
  const words = alternatives
    .filter((other) => other !== value && !choices.some(({ name }) => name === other))
    .map((other) => ({ text: other || "留空", change: { value: other } }));
  return [...places, ...words];
}

function marksOf(entry, value) {
  if (!entry) return [];
  if (entry.source === "edited" && !entry.doubted) return ["edited"];
  if (entry.source === "edited") return ["edited", entry.alternatives.length ? "conflict" : "doubted"];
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
