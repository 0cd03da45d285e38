// The list of calls. Those that the reviewer has had stay in it, so that a slip can be found again.

import { byId, element, setText } from "./dom.js";
import { FIELDS, STANDINGS, standingOf } from "./names.js";
import { number, timeOf } from "./review-names.js";
import { get } from "./review-server.js";

const PAGE = 50;
const LONGEST = 500;
const MOST_COUNTED = 10_000;
const CHIPS = { ...STANDINGS, none: "○ 没听到地址", sample: "◆ 待抽查" };

export class Queue {
  #filter;
  #limit = PAGE;
  #fetched = [];
  #count = null;
  #had = new Map();
  #done = new Set();
  #current = null;
  #asked = 0;
  #rows = new Map();
  #onPick;

  constructor(onPick) {
    this.#onPick = onPick;
    byId("longer").onclick = () => {
      this.#limit = Math.min(this.#limit + 2 * PAGE, LONGEST);
      this.refresh();
    };
  }

  // The next refresh goes by it.
  reset(filter) {
    [this.#filter, this.#limit] = [filter, PAGE];
    this.#had.clear();
    byId("scroller").scrollTop = 0;
  }

  async refresh() {
    const asked = ++this.#asked;
    const { calls, count } = await get("queue", { ...this.#filter, limit: this.#limit });
    if (asked !== this.#asked) return;
    [this.#fetched, this.#count] = [calls, count];
    // One that was skipped, and has left the queue since, was settled by someone else.
    const isPastTheEnd = (call) => count > calls.length && this.#compare(call, calls.at(-1)) > 0;
    for (const [id, call] of this.#had) {
      if (id !== this.#current && !this.#done.has(id) && !isPastTheEnd(call)) this.#had.delete(id);
    }
    this.#draw();
  }

  get hasFreeCall() {
    return this.#fetched.some((call) => !call.live && call.claimed_by === null);
  }

  get isEmpty() {
    return !this.#fetched.length;
  }

  // The call at the reviewer's desk, or null.
  show(call, isOwn) {
    const moved = this.#current !== call?.call_id;
    const left = this.#fetched.find(({ call_id }) => call_id === this.#current);
    if (left && moved) left.claimed_by = null;
    this.#current = call?.call_id;
    if (call) this.#had.set(call.call_id, isOwn ? { ...call, claimed_by: null } : call);
    this.#draw();
    if (moved) this.#reveal();
  }

  // What the sidebar says that the reviewer has just made of a call.
  update({ call_id, status, verdict, dismissed, formatted, doubts, missing }) {
    const call = this.#had.get(call_id);
    const settled = ["confirmed", "cancelled"].includes(status);
    if (call) Object.assign(call, { status, verdict, dismissed, formatted, doubts, missing, settled, sampled: false });
    if (settled) this.#done.add(call_id);
    else this.#done.delete(call_id);
    this.#draw();
  }

  // The nearest call above that no other reviewer has.
  get previous() {
    const calls = this.#calls;
    const at = calls.findIndex(({ call_id }) => call_id === this.#current);
    return calls.slice(0, at < 0 ? undefined : at).findLast((call) => call.claimed_by === null);
  }

  get #calls() {
    const calls = new Map([...this.#had, ...this.#fetched.map((call) => [call.call_id, call])]);
    for (const [id, call] of this.#had) if (id === this.#current || this.#done.has(id)) calls.set(id, call);
    return [...calls.values()].sort((a, b) => this.#compare(a, b));
  }

  #compare(a, b) {
    const order = Date.parse(a.began_at) - Date.parse(b.began_at) || (a.call_id > b.call_id) - (a.call_id < b.call_id);
    return this.#filter.newest_first ? -order : order;
  }

  #draw() {
    const count = this.#count;
    const lead = this.#filter.queue === "settled" ? "共" : "还有";
    if (count !== null) setText(byId("count"), `${lead} ${number(count)}${count >= MOST_COUNTED ? "+" : ""} 通`);
    setText(byId("progress"), this.#done.size ? `✓ 已处理 ${this.#done.size} 通` : "");
    byId("longer").hidden = count <= this.#fetched.length || this.#limit >= LONGEST;
    // A row that stays as it is keeps its focus, and a click that has begun on it.
    const rows = new Map();
    for (const call of this.#calls) {
      const isCurrent = call.call_id === this.#current;
      const key = JSON.stringify([call, isCurrent]);
      rows.set(key, this.#rows.get(key) ?? row(call, isCurrent, () => this.#onPick(call.call_id)));
    }
    for (const [key, node] of this.#rows) if (!rows.has(key)) node.remove();
    const list = byId("calls");
    [...rows.values()].forEach((node, at) => list.children[at] === node || list.insertBefore(node, list.children[at]));
    this.#rows = rows;
  }

  // With the one before it in view, and room for those that come next.
  #reveal() {
    const [box, current] = [byId("scroller"), byId("calls").querySelector('[aria-current="true"]')];
    if (!current) return;
    const top = current.getBoundingClientRect().top - box.getBoundingClientRect().top;
    if (top < 0 || top > box.clientHeight - 2 * current.offsetHeight) box.scrollTop += top - box.clientHeight / 3;
  }
}

function row(call, isCurrent, onclick) {
  const standing = call.sampled ? "sample" : call.settled ? standingOf(call) : call.verdict;
  const busy = call.claimed_by !== null ? `${call.claimed_by || "有人"}在处理` : call.live ? "通话中" : "";
  const span = (className, ...children) => element("span", { className }, ...children);
  const chips = [span(`chip ${standing}`, CHIPS[standing]), busy && span("chip busy", busy)];
  const button = element(
    "button",
    { onclick, tabIndex: -1, title: call.formatted ?? "", "aria-current": isCurrent },
    span("head", ...chips, span("who", [call.agent, timeOf(call)].filter(Boolean).join(" · "))),
    span("address", call.formatted ?? `通话 ${call.call_id}`),
    span("why", call.settled ? "" : why(call)),
  );
  const className = call.settled ? "settled" : call.claimed_by !== null ? "taken" : "";
  return element("li", { className, "data-call": call.call_id }, button);
}

function why({ missing, doubts }) {
  const lacking = missing.length ? `还缺${missing.map((field) => FIELDS[field]).join("、")}。` : "";
  return lacking + doubts.map((doubt) => doubt.text).join("");
}
