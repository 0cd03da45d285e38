// The quality tab: totals, plots by day, and a row for each agent.

import { byId, element } from "./dom.js";
import { FIELDS } from "./names.js";
import { bar, columns } from "./quality-plots.js";
import { agentName, dayAfter, number, percent } from "./review-names.js";
import { get } from "./review-server.js";

const VERDICTS = { accept: "直接接受", confirm: "需要核实", incomplete: "还不完整", none: "没听到地址" };
const CHANGED = { ...FIELDS, address: "没有地址" };
const MOST_DAYS = 400;
const MOST_FIELDS = 3;
const Z_95 = 1.96;

const share = (part, whole) => (whole ? part / whole : -1);
const outOf = (part, whole) => (whole ? `${percent(part, whole)}（${number(part)}/${number(whole)}）` : "—");

// Each column of the agents' table: its heading, what it is sorted by, and its cell.
const TABLE = [
  ["通话", (c) => c.calls, (c) => number(c.calls)],
  ["结论", null, (c) => bar(Object.keys(VERDICTS).map((v) => [v, c.verdicts[v] / c.calls]), verdictsOf(c))],
  ["直接接受", (c) => c.verdicts.accept / c.calls, (c) => percent(c.verdicts.accept, c.calls)],
  ["转人工", (c) => c.handed_over / c.calls, (c) => percent(c.handed_over, c.calls)],
  ["接受后被改", (c) => share(c.changed, c.checked), (c) => outOf(c.changed, c.checked)],
  ["抽查出错", (c) => share(c.sample_changed, c.sample_checked), (c) => outOf(c.sample_changed, c.sample_checked)],
  ["常改的项", null, (c) => fieldsOf(c, MOST_FIELDS)],
];

export class Quality {
  #onAgent;
  #agents = [];
  #sortedBy = TABLE[0];
  #asked = null;
  #failed = false;

  constructor(onAgent) {
    this.#onAgent = onAgent;
    const keys = Object.entries(VERDICTS).map(([className, name]) => element("li", {}, element("i", { className }), name));
    document.querySelector(".legend").append(...keys);
  }

  async show(scope) {
    [this.#asked, this.#failed] = [scope, false];
    const { total, days, agents } = await get("quality", scope).catch((error) => {
      this.#failed = true;
      throw error;
    });
    if (scope !== this.#asked) return;
    byId("no-calls").hidden = total.calls > 0;
    byId("figures").hidden = !total.calls;
    if (!total.calls) return;
    showTiles(total);
    showDays(everyDay(days, scope));
    showFields(total);
    this.#agents = agents;
    this.#showAgents();
  }

  retry() {
    if (this.#failed) this.show(this.#asked);
  }

  #showAgents() {
    const headings = TABLE.map((column) => {
      const onclick = () => {
        this.#sortedBy = column;
        this.#showAgents();
        byId("agents").querySelector("[aria-sort] button").focus();
      };
      const [name, key] = column;
      const order = column === this.#sortedBy ? { "aria-sort": "descending" } : {};
      return element("th", order, key ? element("button", { className: "link", onclick }, name) : name);
    });
    byId("agents").tHead.rows[0].replaceChildren(element("th", {}, "坐席"), ...headings);
    const key = this.#sortedBy[1];
    const rows = [...this.#agents].sort((a, b) => key(b) - key(a)).map((counts) => {
      const name = element("button", { className: "link", onclick: () => this.#onAgent(counts.agent) }, agentName(counts.agent));
      return element("tr", {}, element("th", {}, name), ...TABLE.map(([, , cell]) => element("td", {}, cell(counts))));
    });
    byId("agents").tBodies[0].replaceChildren(...rows);
  }
}

function showTiles({ calls, verdicts, handed_over, checked, changed, sample_checked, sample_changed }) {
  const doubted = verdicts.confirm + verdicts.incomplete;
  const range = () => likelyRange(sample_changed, sample_checked).map((end) => percent(end, 1)).join(" – ");
  const sampled = sample_checked
    ? `抽查 ${number(sample_checked)} 通，错 ${number(sample_changed)} 通；95% 区间 ${range()}`
    : "还没有抽查。随机抽查才看得出真实的错误率";
  const tiles = [
    ["通话", number(calls), `其中 ${number(doubted)} 通存疑或不完整`],
    ["直接接受", percent(verdicts.accept, calls), `${number(verdicts.accept)} 通`],
    ["转人工", percent(handed_over, calls), `${number(handed_over)} 通`],
    ["接受后被改", percent(changed, checked), `有人核对过 ${number(checked)} 通，改了 ${number(changed)} 通`],
    ["抽查错误率", percent(sample_changed, sample_checked), sampled],
  ];
  const tile = ([name, figure, note]) =>
    element("li", {}, element("h2", {}, name), element("strong", {}, figure), element("small", {}, note));
  byId("tiles").replaceChildren(...tiles.map(tile));
}

// Wilson's interval, which holds for few calls and for no errors.
function likelyRange(errors, calls) {
  const spread = Z_95 * Math.sqrt((errors * (calls - errors)) / calls + Z_95 ** 2 / 4);
  return [-spread, spread].map((away) => Math.max(0, (errors + Z_95 ** 2 / 2 + away) / (calls + Z_95 ** 2)));
}

// A day with no calls keeps its place, unless there would be too many to draw.
function everyDay(days, { since = days[0].day, until = days.at(-1).day }) {
  const known = new Map(days.map((counts) => [counts.day, counts]));
  const all = [];
  for (let day = since; day <= until; day = dayAfter(day)) {
    if (all.push(known.get(day) ?? { day }) > MOST_DAYS) return days.slice(-MOST_DAYS);
  }
  return all;
}

function showDays(days) {
  const plot = (id, write, leastTop, parts, words) => {
    const column = (c) => ({
      label: c.day.slice(5),
      title: `${c.day}\n${c.calls ? words(c) : "没有通话"}`,
      parts: c.calls ? parts(c) : [],
    });
    columns(byId(id), days.map(column), write, leastTop);
  };
  const asRate = (value) => `${+(100 * value).toFixed(1)}%`;
  plot("plot-verdicts", number, 2, (c) => Object.keys(VERDICTS).map((v) => [v, c.verdicts[v]]), verdictsOf);
  plot("plot-hand-overs", asRate, 0.02, (c) => [["handed-over", c.handed_over / c.calls]], (c) => outOf(c.handed_over, c.calls));
  const changes = (c) => (c.checked ? `${outOf(c.changed, c.checked)}\n${fieldsOf(c)}` : "没有人核对过");
  plot("plot-changes", asRate, 0.02, (c) => (c.checked ? [["changed", c.changed / c.checked]] : []), changes);
}

function showFields({ fields, checked }) {
  const ranked = byCount(fields);
  const rows = ranked.map(([field, count]) =>
    element("li", {}, CHANGED[field], bar([["changed", count / ranked[0][1]]]), `${percent(count, checked)}（${number(count)}）`),
  );
  const none = element("li", { className: "nothing" }, checked ? "核对过的地址都没有被改" : "还没有人核对过直接接受的地址");
  byId("plot-fields").replaceChildren(...(rows.length ? rows : [none]));
}

const byCount = (fields) => Object.entries(fields).sort(([, a], [, b]) => b - a);

function fieldsOf({ fields }, most) {
  return byCount(fields).slice(0, most).map(([field, count]) => `${CHANGED[field]} ${number(count)}`).join("、");
}

function verdictsOf({ verdicts, calls }) {
  return Object.entries(VERDICTS).map(([verdict, name]) => `${name} ${outOf(verdicts[verdict], calls)}`).join("\n");
}
