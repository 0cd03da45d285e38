// The agent's edits, and taking them back.

import { newId } from "./link.js";

export class Edits {
  #link;
  #call;
  #editor;
  // This sidebar's edits that have not been taken back, the latest last.
  #standing = [];
  #undone = new Map();

  constructor(link, call) {
    this.#link = link;
    this.#call = call;
    // One editor's edits never conflict with each other, so those that a reload left go on as ours.
    this.#editor = link.waiting.find((frame) => frame.editor)?.editor ?? newId();
  }

  // Who acts, on which version of the call. Whatever came later is the edit's rival.
  get basis() {
    return { editor: this.#editor, version: this.#call.version };
  }

  get areWaiting() {
    return this.#link.waiting.some(({ type }) => type === "edit" || type === "undo");
  }

  waitingFor(field) {
    const { waiting } = this.#link;
    const isUndone = ({ id }) => waiting.some(({ edit }) => edit === id);
    return waiting.findLast((frame) => frame.field === field && !isUndone(frame));
  }

  // Whether an edit holds the field, and not the engine.
  holds(field) {
    const waiting = this.waitingFor(field);
    return waiting ? waiting.value !== null : this.#call.result.fields[field]?.source === "edited";
  }

  // `change` is a `value`, with its `code` if it is a division: many share a name.
  make(field, change, basis = this.basis) {
    const edit = { type: "edit", id: newId(), field, ...change, ...basis };
    this.#standing.push(edit);
    this.#link.send(edit);
  }

  get canUndo() {
    return this.#standing.length > 0;
  }

  undo() {
    const { id, field } = this.#standing.pop();
    this.#undone.set(id, field);
    this.#link.send({ type: "undo", edit: id });
  }

  // Unknown after a reload.
  fieldUndoneBy({ edit }) {
    return this.#undone.get(edit);
  }

  forget(refused) {
    this.#standing = this.#standing.filter(({ id }) => id !== refused.id);
  }
}
