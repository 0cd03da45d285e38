// The gazetteer's divisions that fit what is typed, as the list of a combobox.

import { element } from "./dom.js";
import { fetchJson } from "./server.js";

export class Suggestions {
  node = element("ul", { id: "suggestions", role: "listbox", "aria-label": "区划建议" });
  #input;
  #onPick;
  #places = [];
  #active = -1;
  #asking;

  constructor(input, onPick) {
    this.#input = input;
    this.#onPick = onPick;
    input.setAttribute("role", "combobox");
    input.setAttribute("aria-autocomplete", "list");
    input.setAttribute("aria-controls", this.node.id);
  }

  ask(level, typed, within) {
    const asking = find(level, typed.trim(), within).then((places) => {
      if (asking === this.#asking) this.#show(places, typed.trim(), within);
    });
    this.#asking = asking;
  }

  move(step) {
    const count = this.#places.length;
    if (count) this.#activate(Math.max(-1, Math.min(count - 1, this.#active + step)));
  }

  async chosen() {
    await this.#asking;
    return this.#places[this.#active];
  }

  #show(places, typed, within) {
    this.#places = places;
    this.node.replaceChildren(...places.map((place, index) => this.#option(place, index)));
    this.#input.setAttribute("aria-expanded", places.length > 0);
    this.#activate(typed && isSafeGuess(places, typed, within) ? 0 : -1);
    this.node.scrollTop = 0;
    this.node.parentNode?.scrollIntoView({ block: "nearest" });
  }

  #option(place, index) {
    const above = element("small", {}, place.path.slice(0, -1).join(" "));
    const option = element("li", { id: `place-${index}`, role: "option" }, place.name, above);
    option.onclick = () => this.#onPick(place);
    return option;
  }

  #activate(active) {
    this.#active = active;
    [...this.node.children].forEach((option, index) => {
      option.setAttribute("aria-selected", index === active);
    });
    this.#input.setAttribute("aria-activedescendant", this.node.children[active]?.id ?? "");
    this.node.children[active]?.scrollIntoView({ block: "nearest" });
  }
}

// Enter alone takes the first suggestion, unless that would swap characters that were typed for
// others, choose among namesakes, or move the address elsewhere on a part of a name.
function isSafeGuess([first, second], typed, within) {
  if (!first || first.name === second?.name) return false;
  if (/[a-z]/i.test(typed)) return true;
  const isNear = within.every((name) => first.path.includes(name));
  return isNear && first.name.startsWith(typed);
}

// The levels above may be what is wrong, so the search widens until something fits.
async function find(level, typed, within) {
  const query = [["level", level], ["q", typed], ...within.map((name) => ["within", name])];
  if (!typed && !within.length && level !== "province") return [];
  try {
    const { places } = await fetchJson("places", query);
    if (places.length || !typed || !within.length) return places;
    return await find(level, typed, within.slice(0, -1));
  } catch {
    // Offline, what is typed can still be saved.
    return [];
  }
}
