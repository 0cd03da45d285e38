// The box in which the agent types a field. Nothing that the server sends touches what is typed.

import { element, setText } from "./dom.js";
import { FIELDS, LEVELS, valueOf } from "./names.js";
import { Suggestions } from "./suggestions.js";

const LONGEST_VALUE = 200;

export class Editor {
  field;
  #result;
  #edits;
  #onClose;
  #original;
  #input;
  #suggestions;
  #hint = element("p", { className: "hint", role: "status" });

  constructor(field, result, edits, onClose) {
    this.field = field;
    this.#result = result;
    this.#edits = edits;
    this.#onClose = onClose;
    this.#original = edits.waitingFor(field)?.value ?? valueOf(result, field);
    this.#input = element("input", {
      id: "typed", maxLength: LONGEST_VALUE, autocomplete: "off", spellcheck: false,
      placeholder: LEVELS.includes(field) ? "汉字、拼音或首字母" : "",
      onkeydown: (event) => this.#onKey(event),
      oninput: () => {
        setText(this.#hint, "");
        this.#suggest(this.#input.value);
      },
    });
    const label = element("label", { className: "label", htmlFor: "typed" }, FIELDS[field]);
    this.node = element("div", { className: "editor" }, label, this.#input, this.#hint);
    if (LEVELS.includes(field)) {
      this.#suggestions = new Suggestions(this.#input, (place) => this.#pick(place));
    }
    this.node.append(this.#buttons(), this.#suggestions?.node ?? "");
  }

  start(draft = this.#original, fault = "") {
    this.#input.value = draft;
    setText(this.#hint, fault);
    this.focus();
    this.#input.select();
    this.#suggest(draft === this.#original ? "" : draft);
  }

  focus() {
    this.#input.focus();
    this.node.scrollIntoView({ block: "nearest" });
  }

  follow(result) {
    const value = valueOf(result, this.field);
    if (value && value !== valueOf(this.#result, this.field)) {
      setText(this.#hint, `这一项刚变成了“${value}”`);
    }
    this.#result = result;
  }

  leave() {
    const typed = this.#input.value.trim() !== this.#original && !this.#isPinyin();
    if (typed) this.#save();
    else this.#close();
    return typed;
  }

  // Letters in a division's box are a search, and no name.
  #isPinyin() {
    return LEVELS.includes(this.field) && /[a-z]/i.test(this.#input.value.normalize("NFKC"));
  }

  #buttons() {
    const button = (text, onclick, className = "") => element("button", { onclick, className }, text);
    const buttons = [button("保存", () => this.#submit(), "primary"), button("取消", () => this.#close())];
    if (this.#edits.held(this.field) !== null) {
      buttons.push(button("恢复识别结果", () => this.#finish(null), "link"));
    }
    return element("div", { className: "buttons" }, ...buttons);
  }

  #suggest(typed) {
    const above = LEVELS.slice(0, LEVELS.indexOf(this.field));
    const within = above.map((level) => valueOf(this.#result, level)).filter(Boolean);
    this.#suggestions?.ask(this.field, typed, within);
  }

  #onKey(event) {
    // While an input method composes, Enter and the arrows are its own.
    if (event.isComposing || event.keyCode === 229) return;
    if (event.key === "Enter") this.#submit();
    else if (event.key === "Escape") this.#close();
    else if (event.key === "ArrowDown") this.#suggestions?.move(1);
    else if (event.key === "ArrowUp") this.#suggestions?.move(-1);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  async #submit() {
    // A quick typist's Enter comes before the suggestions do.
    const place = await this.#suggestions?.chosen();
    if (!this.node.isConnected) return;
    if (place) this.#pick(place);
    else if (this.#isPinyin()) setText(this.#hint, "请从建议里选一个，或者输入汉字");
    else this.#save();
  }

  #save() {
    const value = this.#input.value.trim();
    const unchanged = value === this.#original && value === valueOf(this.#result, this.field);
    // Saving a doubted value as it is settles the doubt.
    if (unchanged && !(value && this.#result.fields[this.field]?.doubted)) this.#close();
    else this.#finish(value);
  }

  #finish(value) {
    this.#close();
    this.#edits.change(this.field, value);
  }

  #pick(place) {
    this.#close();
    this.#edits.choose(this.field, place);
  }

  #close() {
    this.node.remove();
    this.#onClose();
  }
}
