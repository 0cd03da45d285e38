// The review page's requests, and what it says when one fails.

import { byId, setText } from "./dom.js";
import { REFUSALS } from "./refusals.js";
import { serverUrl } from "./server.js";

const PATIENCE_MS = 25_000;
const TOAST_MS = 3000;

// The page has told the reviewer already.
export class Failure extends Error {}

export const get = (route, query = {}) => ask(serverUrl(`review/${route}`, Object.entries(query)));

// With `keepalive`, a page that is closing still gives its call back.
export const post = (route, body) =>
  ask(serverUrl(`review/${route}`), { method: "POST", body: JSON.stringify(body), keepalive: true });

export const isRefused = () => "refused" in document.body.dataset;

async function ask(url, options = {}) {
  if (isRefused()) throw new Failure();
  const response = await fetch(url, { ...options, signal: AbortSignal.timeout(PATIENCE_MS) }).catch(() => null);
  const answer = await response?.json().catch(() => null);
  const isDown = !answer || response.status >= 500 || response.status === 429;
  showTrouble(isDown ? "连不上服务器或数据库，正在重试。下面的内容可能不是最新的" : "");
  if (answer && response.ok) return answer;
  if (answer?.code === "forbidden") refuse(answer.cause);
  else if (!isDown) toast("筛选条件或通话编号无效");
  throw new Failure();
}

function showTrouble(text) {
  setText(byId("trouble"), text);
  byId("trouble").hidden = !text;
}

// No address stays on a page whose token no longer holds.
export function refuse(cause) {
  document.body.dataset.refused = cause;
  document.querySelectorAll("main").forEach((part) => (part.hidden = true));
  document.querySelectorAll("iframe, #calls > *").forEach((node) => node.remove());
  const form = byId("entry");
  setText(form.querySelector("h2"), REFUSALS[cause] ?? REFUSALS.invalid);
  form.hidden = false;
  form.token.focus();
  form.onsubmit = (event) => {
    event.preventDefault();
    const query = new URLSearchParams(location.search);
    query.set("token", form.token.value.trim());
    location.replace(`?${query}`);
  };
}

let toastTimer;

export function toast(text) {
  setText(byId("toast"), text);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => setText(byId("toast"), ""), TOAST_MS);
}

addEventListener("unhandledrejection", (event) => event.reason instanceof Failure && event.preventDefault());
