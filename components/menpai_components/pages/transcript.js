// The call's turns with their entities marked, and the words that the selected field came from.

import { byId, element, setText } from "./dom.js";
import { FIELDS, LABELS, SPEAKERS } from "./names.js";

const NO_WORDS = { inferred: "是推断出来的", edited: "是坐席改的" };

export class Transcript {
  #box = byId("transcript");
  #list = byId("turns");
  #turns = [];
  #spans = [];
  #shown = "";
  #follows = true;

  constructor(onLatest) {
    this.#box.onscroll = () => {
      this.#follows = this.#box.scrollHeight - this.#box.scrollTop - this.#box.clientHeight < 8;
    };
    new ResizeObserver(() => this.#follow()).observe(this.#box);
    byId("latest").onclick = onLatest;
  }

  show({ turns, previews, result }, selected) {
    // A new connection tells the whole call again.
    if (turns !== this.#turns) {
      this.#list.replaceChildren();
      this.#shown = "";
    }
    this.#turns = turns;
    for (const turn of turns.slice(this.#list.children.length)) this.#list.append(line(turn));
    byId("previews").replaceChildren(...[...previews.values()].map(({ turns }) => line(turns[0])));
    const entry = result.fields[selected];
    this.#showSpans((entry?.spans ?? []).filter((span) => turns[span.turn]), selected);
    setText(byId("origin"), origin(selected, entry, this.#spans));
    byId("latest").hidden = !this.#spans.length;
    this.#follow();
  }

  #follow() {
    if (this.#follows && !this.#spans.length) this.#box.scrollTop = this.#box.scrollHeight;
  }

  #showSpans(spans, selected) {
    const shown = JSON.stringify([selected, spans]);
    if (shown === this.#shown) return;
    for (const index of new Set([...this.#spans, ...spans].map((span) => span.turn))) {
      const own = spans.filter((span) => span.turn === index);
      this.#list.children[index]?.replaceWith(line(this.#turns[index], own));
    }
    if (this.#spans.length && !spans.length) this.#follows = true;
    [this.#shown, this.#spans] = [shown, spans];
    // scrollIntoView would move the CRM's page as well.
    const first = this.#list.querySelector("mark");
    if (first) this.#box.scrollTop = first.offsetTop - this.#box.clientHeight / 3;
  }
}

function origin(field, entry, spans) {
  if (!entry) return "通话记录";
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
  const speaker = element("span", { className: "speaker" }, SPEAKERS[turn.speaker] ?? "通话");
  return element("li", { className: turn.speaker ?? "" }, speaker, words);
}

function marked(characters, start, end, spans) {
  const inside = spans.flatMap((span) => [span.start, span.end]).filter((at) => start < at && at < end);
  const cuts = [...new Set([start, ...inside, end])].sort((a, b) => a - b);
  return cuts.slice(1).map((to, index) => {
    const text = characters.slice(cuts[index], to).join("");
    const isSource = spans.some((span) => span.start <= cuts[index] && to <= span.end);
    return isSource ? element("mark", {}, text) : text;
  });
}
