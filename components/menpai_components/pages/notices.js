// What the page says about its connection, and about what the agent has just done.

import { byId, setText } from "./dom.js";
import { REFUSALS } from "./refusals.js";

const SHOWN_MS = { done: 2500, warning: 6000 };

let timer;

export function notify(text, kind = "warning") {
  Object.assign(byId("notice"), { textContent: text, className: kind });
  clearTimeout(timer);
  timer = setTimeout(() => setText(byId("notice"), ""), SHOWN_MS[kind]);
}

export function showConnection(link) {
  const text = link.refusal ? refused(link) : trouble(link);
  setText(byId("connection"), text);
  byId("connection").hidden = !text;
  document.body.dataset.link = link.state;
  document.body.classList.toggle("locked", Boolean(link.refusal) || link.state === "refused");
}

function refused({ refusal, waiting }) {
  const pending = waiting.length ? `\n${waiting.length} 项操作还没保存，有了新令牌就会保存。` : "";
  return `${REFUSALS[refusal.cause]}\n不能查看这通电话，请从系统里重新打开。${pending}`;
}

function trouble({ state, waiting }) {
  if (state === "refused") return "链接里的通话编号无效\n请从系统里重新打开。";
  const pending = waiting.length ? `${waiting.length} 项操作会在连上后保存` : "下面的内容可能不是最新的";
  return state === "offline" ? `已离线，正在重连。${pending}` : "";
}
