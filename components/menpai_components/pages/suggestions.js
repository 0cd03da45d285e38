// The gazetteer's divisions that fit what is typed, as the list of a combobox.

import { element } from "./dom.js";
import { fetchJson } from "./server.js";

const RETRY_MS = 1000;

export class Suggestions {
  node = element("ul", { id: "suggestions", role: "listbox", "aria-label": "区划建议" });
  places = [];
  isSearching = false;
  #input;
  #listener;
  #active = -1;
  #query;
  #asking;
  #hasFailed = false;

  // The listener has onPick(place), and onNote(text) for what the agent should know of the list.
  constructor(input, listener) {
    this.#input = input;
    this.#listener = listener;
    input.setAttribute("role", "combobox");
    input.setAttribute("aria-autocomplete", "list");
    input.setAttribute("aria-controls", this.node.id);
  }

  ask(level, typed, within) {
    this.#query = { level, typed: typed.trim(), within };
    this.isSearching = true;
    this.#search();
  }

  move(step) {
    const count = this.places.length;
    if (count) this.#activate(Math.max(-1, Math.min(count - 1, this.#active + step)));
  }

  // Once the list is that of what is typed now.
  async settled() {
    if (this.#hasFailed) this.#search();
    while (this.isSearching) await this.#asking;
  }

  get highlighted() {
    return this.isSearching ? undefined : this.places[this.#active];
  }

  #search() {
    const query = this.#query;
    const asking = find(query).catch(() => null).then((places) => {
      if (asking !== this.#asking) return;
      this.isSearching = false;
      this.#show(places, query);
      if (!places) this.#retry(asking);
    });
    this.#asking = asking;
  }

  #retry(failed) {
    setTimeout(() => {
      if (failed !== this.#asking || !this.node.isConnected) return;
      // A box that is out of sight waits for a new token.
      if (this.#input.offsetParent) this.#search();
      else this.#retry(failed);
    }, RETRY_MS);
  }

  // Null if the server could not be asked.
  #show(found, query) {
    if (!found && this.#hasFailed) return;
    const places = (this.places = found ?? []);
    this.#hasFailed = !found;
    this.node.replaceChildren(...places.map((place, index) => this.#option(place, index)));
    this.#input.setAttribute("aria-expanded", places.length > 0);
    this.#activate(isSafeGuess(places, query) ? 0 : -1);
    this.#listener.onNote(found ? noteOn(places, query) : "连不上服务器，连上后就有建议");
    this.node.scrollTop = 0;
    this.node.parentNode?.scrollIntoView({ block: "nearest" });
  }

  #option(place, index) {
    const above = element("small", {}, place.path.slice(0, -1).join(" "));
    const option = element("li", { id: `place-${index}`, role: "option" }, place.name, above);
    option.onclick = () => this.#listener.onPick(place);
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

const isInside = (place, within) => within.every((name) => place.path.includes(name));

// Enter alone takes the first suggestion, unless that would choose among namesakes, swap typed
// characters for others, or move the address elsewhere on less than a whole name.
function isSafeGuess([first, second], { level, typed, within }) {
  if (!typed || !first || first.name === second?.name) return false;
  // A town that the gazetteer lacks may have a namesake far away.
  if (!isInside(first, within)) return first.name === typed && level !== "town";
  return /[a-z]/i.test(typed.normalize("NFKC")) || first.name.startsWith(typed);
}

function noteOn([first], { within }) {
  return first && !isInside(first, within) ? `${within.at(-1)}里没有，下面是别处的` : "";
}

// The levels above may be what is wrong, so the search widens until something fits.
async function find({ level, typed, within: near }, within = near) {
  if (!typed && !within.length && level !== "province") return [];
  const each = (key, names) => names.map((name) => [key, name]);
  const query = [["level", level], ["q", typed], ...each("within", within), ...each("near", near)];
  const { places } = await fetchJson("places", query);
  if (places.length || !typed || !within.length) return places;
  return find({ level, typed, within: near }, within.slice(0, -1));
}
