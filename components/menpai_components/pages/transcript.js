// The call's turns with their entities marked, the doubted words, and those of the selected field.

import { byId, element, setText } from "./dom.js";
import { FIELDS, LABELS, speakerOf, valueOf } from "./names.js";
import { isReview } from "./view.js";

const NO_WORDS = { inferred: "是推断出来的", edited: "是坐席改的" };
// How long a field's words stay in view before new speech takes over again.
const HOLD_MS = 6000;

export class Transcript {
  #box = byId("transcript");
  #list = byId("turns");
  #turns = [];
  #spans = [];
  #shown = "";
  #selection = null;
  #follows = !isReview;
  #heldSince = null;

  constructor() {
    let top = 0;
    this.#box.onscroll = () => {
      // The event comes late, when the end may have moved on, so only a move up stops following.
      if (this.#isAtEnd() || this.#box.scrollTop < top) this.#follows = this.#isAtEnd();
      top = this.#box.scrollTop;
      byId("latest").hidden = this.#isAtEnd();
    };
    // Whoever scrolls is reading, and is left where they are.
    this.#box.onwheel = this.#box.onpointerdown = this.#box.onkeydown = () => (this.#heldSince = null);
    new ResizeObserver(() => this.#follow()).observe(this.#box);
    byId("latest").onclick = () => this.#resume();
  }

  // `selection` is a new object at each click, so a second click shows the words again.
  show({ turns, previews, result }, selection) {
    const selected = selection.field;
    // A new connection tells the whole call again.
    if (turns !== this.#turns) {
      this.#list.replaceChildren();
      this.#shown = "";
    }
    this.#turns = turns;
    const unshown = turns.slice(this.#list.children.length);
    this.#list.append(...unshown.map((turn) => line(turn)));
    byId("previews").replaceChildren(...[...previews.values()].map(({ turns }) => line(turns[0])));
    const entry = result.fields[selected];
    const spansOf = (field, tag) => wordsOf(field, result, turns).map((span) => ({ ...span, tag }));
    const sources = spansOf(selected, "mark");
    const doubted = Object.keys(result.fields).filter((field) => result.fields[field].doubted);
    this.#mark([...sources, ...doubted.flatMap((field) => spansOf(field, "u"))]);
    if (this.#heldSince && !sources.length && !isReview) this.#resume();
    setText(byId("origin"), origin(selected, valueOf(result, selected), entry, sources));
    const isSpeaking = unshown.length || previews.size;
    if (selection !== this.#selection) this.#reveal();
    else if (isSpeaking && this.#heldSince && Date.now() > this.#heldSince + HOLD_MS) this.#resume();
    else this.#follow();
    this.#selection = selection;
  }

  #isAtEnd() {
    return this.#box.scrollHeight - this.#box.scrollTop - this.#box.clientHeight < 8;
  }

  #follow() {
    if (this.#follows && !this.#heldSince) this.#box.scrollTop = this.#box.scrollHeight;
    byId("latest").hidden = this.#isAtEnd();
  }

  #resume() {
    [this.#follows, this.#heldSince] = [true, null];
    this.#follow();
  }

  #reveal() {
    const kinds = isReview ? ["mark", "u", ".entity", "p"] : ["mark"];
    const first = kinds.map((kind) => this.#list.querySelector(kind)).find(Boolean);
    if (!first) return this.#resume();
    this.#heldSince = Date.now();
    // scrollIntoView would move the CRM's page as well.
    this.#box.scrollTop = first.offsetTop - this.#box.clientHeight / 3;
  }

  #mark(spans) {
    const shown = JSON.stringify(spans);
    if (shown === this.#shown) return;
    for (const index of new Set([...this.#spans, ...spans].map((span) => span.turn))) {
      const own = spans.filter((span) => span.turn === index);
      this.#list.children[index]?.replaceWith(line(this.#turns[index], own));
    }
    [this.#shown, this.#spans] = [shown, spans];
  }
}

// An edit has no words of its own. In a conflict, the last that were said for its field stand in.
function wordsOf(field, { fields }, turns) {
  const { spans = [], doubted, source } = fields[field] ?? {};
  if (spans.length || !doubted || source !== "edited") return spans.filter((span) => turns[span.turn]);
  const said = turns.flatMap(({ entities }, turn) => entities.map((entity) => ({ ...entity, turn })));
  return said.filter(({ label }) => label === field).slice(-1);
}

function origin(field, value, entry, spans) {
  if (!entry || (!spans.length && !value)) return "通话记录";
  if (spans.length && entry.heard) return `${FIELDS[field]}：原话“${entry.heard}”`;
  return spans.length ? `${FIELDS[field]}：原话已标出` : FIELDS[field] + (NO_WORDS[entry.source] ?? "没有原话");
}

function line(turn, spans = []) {
  // Offsets count code points, and a JavaScript string counts halves of some.
  const characters = [...turn.text];
  const words = element("p");
  let done = 0;
  for (const { start, end, label } of [...turn.entities].sort((a, b) => a.start - b.start)) {
    if (start < done) continue;
    const entity = element("span", { className: "entity", "data-label": LABELS[label] ?? "" });
    entity.append(...marked(characters, start, end, spans));
    words.append(...marked(characters, done, start, spans), entity);
    done = end;
  }
  words.append(...marked(characters, done, characters.length, spans));
  words.classList.toggle("silence", !turn.text.trim());
  const speaker = element("span", { className: "speaker" }, speakerOf(turn));
  return element("li", { className: turn.speaker ?? "" }, speaker, words);
}

function marked(characters, start, end, spans) {
  const inside = spans.flatMap((span) => [span.start, span.end]).filter((at) => start < at && at < end);
  const cuts = [...new Set([start, ...inside, end])].sort((a, b) => a - b);
  return cuts.slice(1).map((to, index) => {
    const text = characters.slice(cuts[index], to).join("");
    const over = spans.find((span) => span.start <= cuts[index] && to <= span.end);
    return over ? element(over.tag, {}, text) : text;
  });
}
