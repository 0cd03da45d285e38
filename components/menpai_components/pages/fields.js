// The list of fields: which rows show, which is selected, and which is being edited.

import { byId } from "./dom.js";
import { Editor } from "./editor.js";
import { FIELDS, valueOf } from "./names.js";
import { Row } from "./row.js";

// These keep their places while the address builds up, so that the eye knows where to look.
const ALWAYS = [
  "province", "city", "district", "town", "road", "roadno", "poi", "houseno", "cellno", "roomno",
];

export class Fields {
  selection = { field: null };
  #rows = new Map();
  #seen = new Set(ALWAYS);
  #showsAll = false;
  #editor = null;
  #edits;
  #onChange;
  #result;

  constructor(edits, onChange) {
    this.#edits = edits;
    this.#onChange = onChange;
    const actions = {
      select: (field) => (this.#isBlank(field) ? this.open(field) : this.select(field)),
      open: (field) => this.open(field),
      edit: (field, value) => edits.change(field, value),
    };
    for (const field of Object.keys(FIELDS)) {
      const row = new Row(field, actions);
      row.node.hidden = true;
      row.button.onkeydown = (event) => this.#onKey(event, field);
      this.#rows.set(field, row);
      byId("fields").append(row.node);
    }
    byId("more").onclick = () => {
      this.#showsAll = !this.#showsAll;
      byId("more").setAttribute("aria-expanded", this.#showsAll);
      byId("more").textContent = this.#showsAll ? "－ 收起空字段" : "＋ 其他字段";
      onChange();
    };
  }

  show(result, forecast) {
    this.#result = result;
    this.#editor?.follow(result);
    for (const [field, row] of this.#rows) {
      const waiting = this.#edits.waitingFor(field);
      row.show(result, forecast, waiting);
      const inUse = waiting || field === this.#editor?.field || field === result.question?.field;
      if (inUse || !this.#isBlank(field)) this.#seen.add(field);
      row.node.hidden = !this.#showsAll && !this.#seen.has(field);
      row.node.classList.toggle("selected", field === this.selection.field);
      row.button.tabIndex = field === (this.selection.field ?? ALWAYS[0]) ? 0 : -1;
    }
  }

  select(field) {
    this.selection = { field };
    this.#onChange();
  }

  open(field, draft, fault) {
    if (field === this.#editor?.field && draft === undefined) return this.#editor.focus();
    this.finishEditing();
    const row = this.#rows.get(field);
    this.#editor = new Editor(field, this.#result, this.#edits, () => {
      this.#editor = null;
      row.node.classList.remove("editing");
      row.button.focus();
    });
    row.node.classList.add("editing");
    row.node.prepend(this.#editor.node);
    this.select(field);
    this.#editor.start(draft, fault);
  }

  get isEditing() {
    return this.#editor !== null;
  }

  // What was typed is saved, never dropped. True if there was anything.
  finishEditing() {
    return this.#editor?.leave() ?? false;
  }

  #isBlank(field) {
    return !valueOf(this.#result, field) && !this.#result.fields[field];
  }

  #onKey(event, field) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const shown = [...this.#rows.keys()].filter((key) => !this.#rows.get(key).node.hidden);
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (step) {
      const next = shown[shown.indexOf(field) + step] ?? field;
      this.#rows.get(next).button.focus();
      this.select(next);
    } else if (["Enter", "F2"].includes(event.key)) {
      this.open(field);
    } else {
      return;
    }
    event.preventDefault();
  }
}
