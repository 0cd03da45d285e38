// How the review page writes a time, an agent and a number.

const DAY_MS = 86_400_000;
const BEIJING_MS = 8 * 3_600_000;

const inBeijing = (ms) => new Date(ms + BEIJING_MS).toISOString();

export const daysAgo = (days) => inBeijing(Date.now() - days * DAY_MS).slice(0, 10);

export const dayAfter = (day) => new Date(Date.parse(day) + DAY_MS).toISOString().slice(0, 10);

// The year is left out while it is this one.
export function timeOf({ began_at }) {
  const time = inBeijing(Date.parse(began_at)).slice(0, 16).replace("T", " ");
  return time.slice(0, 4) === daysAgo(0).slice(0, 4) ? time.slice(5) : time;
}

export const agentName = (agent) => agent || "未注明坐席";

export const number = (count) => count.toLocaleString("zh-CN");

export const percent = (part, whole) => (whole ? `${((100 * part) / whole).toFixed(1)}%` : "—");
