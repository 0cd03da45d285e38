// The list of fields: which rows show, which is selected, and which is being edited.

import { byId, scrollTo } from "./dom.js";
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
  // The conflicts that have been brought into view.
  #shownConflicts = new Set();
  #edits;
  #onChange;
  #result;

  constructor(edits, onChange) {
    this.#edits = edits;
    this.#onChange = onChange;
    const actions = {
      select: (field) => (valueOf(this.#result, field) ? this.select(field) : this.open(field)),
      open: (field) => this.open(field),
      edit: (field, change) => edits.make(field, change),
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
    addEventListener("keydown", (event) => {
      if (event.key === "Escape" && !event.target.matches?.("input")) this.select(null);
    });
    // When the frame is given the focus, the keys work at once.
    addEventListener("focus", () => {
      if (document.activeElement !== document.body) return;
      this.#rows.get(this.selection.field)?.button.focus({ preventScroll: true });
    });
  }

  show(result, forecast) {
    this.#result = result;
    this.#editor?.follow(result);
    for (const [field, row] of this.#rows) {
      const waiting = this.#edits.waitingFor(field);
      row.show(result, forecast, waiting);
      const isWanted = field === result.question?.field || result.missing.includes(field);
      const inUse = waiting || field === this.#editor?.field || result.fields[field];
      if (isWanted || inUse || valueOf(result, field)) this.#seen.add(field);
      row.node.hidden = !this.#showsAll && !this.#seen.has(field);
      row.node.classList.toggle("selected", field === this.selection.field);
      row.button.tabIndex = field === (this.selection.field ?? ALWAYS[0]) ? 0 : -1;
    }
    // Never from under a box that is being typed in.
    if (!this.#editor) this.#revealConflicts();
  }

  select(field) {
    this.selection = { field };
    this.#onChange();
  }

  // Selects a field, and brings its row into view and under the keys.
  visit(field) {
    this.select(field);
    const row = this.#rows.get(field);
    scrollTo(row.node, byId("details"));
    if (document.hasFocus()) row.button.focus({ preventScroll: true });
  }

  // The first that is doubted or missing. A city that is both settles its province too.
  selectFirstOpen() {
    const { doubts, missing } = this.#result;
    const doubted = doubts.map(({ field }) => field).filter((field) => field in FIELDS);
    this.visit(doubted.find((field) => missing.includes(field)) ?? doubted[0] ?? missing[0] ?? ALWAYS[0]);
  }

  open(field, draft, fault) {
    if (field === this.#editor?.field && draft === undefined) return this.#editor.focus();
    this.#editor?.leave();
    const row = this.#rows.get(field);
    this.#editor = new Editor(field, this.#result, this.#edits, () => {
      this.#editor = null;
      row.node.classList.remove("editing");
      row.button.focus();
      this.#onChange();
    });
    row.node.classList.add("editing");
    row.node.prepend(this.#editor.node);
    this.select(field);
    this.#editor.start(draft, fault);
  }

  get isEditing() {
    return this.#editor !== null;
  }

  get isSearching() {
    return this.#editor?.isSearching ?? false;
  }

  // Saves what is in the open box. False if the agent has yet to pick a place there.
  async settle() {
    await this.#editor?.settle();
    return !this.#editor;
  }

  #revealConflicts() {
    const rows = [...this.#rows.values()].filter((row) => row.conflict);
    const fresh = rows.find((row) => !this.#shownConflicts.has(row.conflict));
    if (fresh) scrollTo(fresh.node, byId("details"));
    this.#shownConflicts = new Set(rows.map((row) => row.conflict));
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
      if (!event.repeat) this.open(field);
    } else if (/^[1-9]$/.test(event.key)) {
      if (!event.repeat) this.#rows.get(field).press(event.key - 1);
    } else {
      return;
    }
    event.preventDefault();
  }
}
