// The box in which the agent types a field. Nothing that the server sends touches what is typed.

import { element, setText } from "./dom.js";
import { FIELDS, LEVELS, valueOf } from "./names.js";
import { Suggestions } from "./suggestions.js";

const LONGEST_VALUE = 200;

export class Editor {
  field;
  #result;
  #edits;
  // What changes while the box is open was not what the agent set out to change.
  #basis;
  #onClose;
  #original;
  #lastValue;
  #input;
  #suggestions;
  #hint = element("p", { className: "hint", role: "status" });
  #note = element("p", { className: "note", role: "status" });

  constructor(field, result, edits, onClose) {
    this.field = field;
    this.#result = result;
    this.#edits = edits;
    this.#basis = edits.basis;
    this.#onClose = onClose;
    this.#lastValue = valueOf(result, field);
    this.#original = edits.waitingFor(field)?.value ?? this.#lastValue;
    this.#input = element("input", {
      id: "typed", maxLength: LONGEST_VALUE, autocomplete: "off", spellcheck: false,
      placeholder: LEVELS.includes(field) ? "汉字、拼音或首字母" : "",
      inputMode: field === "phone" ? "tel" : "text",
      onkeydown: (event) => this.#onKey(event),
      oninput: () => {
        setText(this.#hint, "");
        this.#suggest(this.#input.value);
      },
    });
    const label = element("label", { className: "label", htmlFor: "typed" }, FIELDS[field]);
    this.node = element("div", { className: "editor" }, label, this.#input, this.#hint, this.#note);
    if (LEVELS.includes(field)) {
      this.#suggestions = new Suggestions(this.#input, {
        onPick: (place) => this.#pick(place),
        onNote: (text) => setText(this.#note, text),
      });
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
    if (value && value !== this.#lastValue) {
      setText(this.#hint, `这一项刚变成了“${value}”`);
      this.#lastValue = value;
    }
    this.#result = result;
  }

  get isSearching() {
    return this.#suggestions?.isSearching ?? false;
  }

  // Saves what was typed or highlighted. The box stays open if that names no one place.
  async settle() {
    if (this.#isUntouched()) this.#close();
    else await this.#submit();
  }

  // The same at once, for when the agent has moved on. A search that found nothing is dropped.
  leave() {
    if (this.#isUntouched() || !this.#save()) this.#close();
  }

  get #typed() {
    return this.#input.value.trim();
  }

  #isUntouched() {
    return this.#typed === this.#original && !this.#suggestions?.highlighted;
  }

  // Letters in a division's box are a search, and no name. So are characters that fit several
  // places or a far one. A town's are a name: the gazetteer lacks some towns.
  #isSearch() {
    if (!this.#suggestions || !this.#typed || this.#typed === this.#original) return false;
    const fitsSome = this.field !== "town" && !this.isSearching && this.#suggestions.places.length > 0;
    return fitsSome || /[a-z]/i.test(this.#typed.normalize("NFKC"));
  }

  #buttons() {
    const button = (text, onclick, className = "") => element("button", { onclick, className }, text);
    const buttons = [button("保存", () => this.#submit(), "primary"), button("取消", () => this.#close())];
    if (this.#edits.holds(this.field)) {
      buttons.push(button("恢复识别结果", () => this.#finish({ value: null }), "link"));
    }
    return element("div", { className: "buttons" }, ...buttons);
  }

  #suggest(typed) {
    const above = LEVELS.slice(0, LEVELS.indexOf(this.field));
    const within = above.map((level) => valueOf(this.#result, level)).filter(Boolean);
    this.#suggestions?.ask(this.field, typed, [...new Set(within)]);
  }

  #onKey(event) {
    // While an input method composes, Enter and the arrows are its own.
    if (event.isComposing || event.keyCode === 229 || event.ctrlKey || event.metaKey) return;
    if (event.key === "Enter") event.repeat || this.#submit();
    else if (event.key === "Escape") this.#close();
    else if (event.key === "ArrowDown") this.#suggestions?.move(1);
    else if (event.key === "ArrowUp") this.#suggestions?.move(-1);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  async #submit() {
    // A quick typist's Enter comes before the suggestions do.
    if (this.#suggestions) await this.#suggestions.settled();
    if (!this.node.isConnected || this.#save()) return;
    const hasChoice = this.#suggestions.places.length > 0;
    setText(this.#hint, hasChoice ? "请用 ↓ 键或鼠标选一个" : "没有这样拼的地名，请输入汉字");
    this.focus();
  }

  // False if the box holds a search, with nothing picked.
  #save() {
    const [value, place] = [this.#typed, this.#suggestions?.highlighted];
    if (!place && this.#isSearch()) return false;
    const unchanged = value === this.#original && value === valueOf(this.#result, this.field);
    if (place) this.#pick(place);
    // Saving a doubted value as it is settles the doubt.
    else if (unchanged && !(value && this.#result.fields[this.field]?.doubted)) this.#close();
    else this.#finish({ value });
    return true;
  }

  #pick({ name, code }) {
    this.#finish({ value: name, code });
  }

  #finish(change) {
    this.#close();
    this.#edits.make(this.field, change, this.#basis);
  }

  #close() {
    this.node.remove();
    this.#onClose();
  }
}
