// The agent's edits, and taking them back.

import { LEVELS, valueOf } from "./names.js";

export class Edits {
  #link;
  #call;
  #history = [];
  // A result does not say that a note or a blank is an edit, so the page remembers its own.
  #own = new Map();

  constructor(link, call) {
    this.#link = link;
    this.#call = call;
  }

  waitingFor(field) {
    return this.#link.waiting.findLast((frame) => frame.type === "edit" && frame.field === field);
  }

  // The edit that holds the field, or null if the engine has it.
  held(field) {
    const waiting = this.waitingFor(field);
    if (waiting) return waiting.value;
    const { result } = this.#call;
    const value = valueOf(result, field);
    const isEdit = result.fields[field]?.source === "edited" || this.#own.get(field) === value;
    return isEdit ? value : null;
  }

  change(field, value) {
    this.#apply(field, [[field, value]]);
  }

  // Many divisions share a name, so the levels above go with it where the call can't supply them.
  choose(field, place) {
    const { result } = this.#call;
    const above = levelsAbove(field, place).filter(([level, name], index, all) => {
      const isGuess = index === all.length - 1 && result.fields[level]?.source === "inferred";
      return isGuess || valueOf(result, level) !== name;
    });
    this.#apply(field, [...above, [field, place.name]]);
  }

  get canUndo() {
    return this.#history.length > 0;
  }

  // Gives the field, and whether it was left alone because another sidebar has edited it since.
  undo() {
    const { field, before, outcome } = this.#history.pop();
    const overtaken = outcome !== undefined && !this.waitingFor(field) && this.held(field) !== outcome;
    if (!overtaken) before.forEach(([key, value]) => this.#send(key, value));
    return { field, overtaken };
  }

  answered(sent, refused) {
    const step = this.#history.find(({ id }) => id === sent.id);
    if (!refused) this.#own.set(sent.field, sent.value);
    if (step && refused) this.#history.splice(this.#history.indexOf(step), 1);
    else if (step && !this.waitingFor(sent.field)) step.outcome = this.held(sent.field);
  }

  #apply(field, changes) {
    const touched = changes.map(([key]) => key);
    // An edited division ousts the edited ones that contradict it, and undoing brings them back.
    const ousted = LEVELS.includes(field) ? LEVELS.filter((key) => this.held(key) !== null) : [];
    const before = [...new Set([...touched, ...ousted])].map((key) => [key, this.held(key)]);
    const step = { field, before };
    this.#history.push(step);
    for (const [key, value] of changes) step.id = this.#send(key, value).id;
  }

  #send(field, value) {
    return this.#link.send({ type: "edit", field, value });
  }
}

function levelsAbove(field, { path, code }) {
  const above = path.slice(0, -1);
  // A town may lie directly under a city (东莞市, 441900), or under a county that has no city.
  const lacksCity = field === "town" && above.length === 2 && code.slice(4, 6) !== "00";
  const levels = lacksCity ? ["province", "district"] : LEVELS;
  return above.map((name, index) => [levels[index], name]);
}
