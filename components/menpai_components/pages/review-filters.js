// The filters. They are kept in the page's address, so that a link or a reload keeps them.

import { byId, element } from "./dom.js";
import { agentName, daysAgo } from "./review-names.js";

const TYPING_MS = 400;
const NAMES = ["period", "since", "until", "agent", "queue", "text", "newest_first"];
// An agent's value begins with this, since the calls that name none have the agent "".
const AGENT = "=";

export function remember(values) {
  const query = new URLSearchParams(location.search);
  for (const [name, value] of Object.entries(values)) {
    if (value) query.set(name, value);
    else query.delete(name);
  }
  history.replaceState(null, "", query.size ? `?${query}` : location.pathname);
}

export class Filters {
  #fields = byId("filters").elements;
  #onChange;
  #applied;
  #typing;

  // `onChange` is told whether the filters are new, and whether the reviewer has finished with them.
  constructor(onChange) {
    this.#onChange = onChange;
    const query = new URLSearchParams(location.search);
    if (query.get("agent")?.startsWith(AGENT)) this.offer([query.get("agent").slice(1)]);
    for (const name of NAMES) if (query.has(name)) this.#set(name, query.get(name));
    if (!query.has("period") && (query.has("since") || query.has("until"))) this.#set("period", "chosen");
    this.#settle();
    const form = byId("filters");
    form.oninput = (event) => {
      clearTimeout(this.#typing);
      if (event.target.matches("select")) this.#apply(false);
      else if (!event.isComposing) this.#typing = setTimeout(() => this.#apply(false), TYPING_MS);
    };
    form.addEventListener("compositionend", form.oninput);
    form.onkeydown = (event) => {
      if (event.key !== "Enter" || event.isComposing || !event.target.matches("input")) return;
      event.preventDefault();
      this.#apply(true);
    };
    form.onsubmit = (event) => event.preventDefault();
  }

  // The days and the agent, which both tabs and the sample go by.
  get scope() {
    const { period, since, until, agent } = this.#applied;
    const [first, last] = period === "chosen" ? [since, until] : period.split(",").map((ago) => ago && daysAgo(ago));
    return {
      ...(first && { since: first }),
      ...(last && { until: last }),
      ...(agent && { agent: agent.slice(1) }),
    };
  }

  get all() {
    const { queue, text, newest_first } = this.#applied;
    return { ...this.scope, queue, text, newest_first: Boolean(newest_first) };
  }

  get isNarrowed() {
    return Boolean(Object.keys(this.scope).length || this.#applied.text.trim());
  }

  offer(agents) {
    const select = this.#fields.agent;
    const offered = new Set([...select.options].map((option) => option.value));
    for (const agent of agents.filter((name) => !offered.has(AGENT + name))) {
      select.append(element("option", { value: AGENT + agent }, agentName(agent)));
    }
  }

  chooseAgent(agent) {
    this.offer([agent]);
    this.#set("agent", AGENT + agent);
    this.#apply(false);
  }

  // The caller shows the outcome.
  chooseQueue(queue) {
    this.#set("queue", queue);
    this.#set("text", "");
    this.#settle();
  }

  focus() {
    this.#fields.text.select();
    this.#fields.text.focus();
  }

  #set(name, value) {
    const field = this.#fields[name];
    field.value = value;
    if (field.selectedIndex < 0) field.selectedIndex = 0;
  }

  #apply(isFinished) {
    clearTimeout(this.#typing);
    const before = JSON.stringify(this.all);
    this.#settle();
    this.#onChange({ isNew: JSON.stringify(this.all) !== before, isFinished });
  }

  #settle() {
    const { period, since, until } = this.#fields;
    byId("dates").hidden = period.value !== "chosen";
    if (period.value !== "chosen") since.value = until.value = "";
    this.#applied = Object.fromEntries(NAMES.map((name) => [name, this.#fields[name].value]));
    remember({ ...this.#applied, queue: this.#applied.queue.replace("doubted", "") });
  }
}
