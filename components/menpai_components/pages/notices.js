// What the page says about its connection, and about what the agent has just done.

import { byId, setText } from "./dom.js";

const SHOWN_MS = { done: 2500, warning: 6000 };
const CLOSED = {
  forbidden: "没有权限查看这通电话：链接无效或已过期，请从系统里重新打开。",
  refused: "链接里的通话编号无效，请从系统里重新打开。",
};

let timer;

export function notify(text, kind = "warning") {
  Object.assign(byId("notice"), { textContent: text, className: kind });
  clearTimeout(timer);
  timer = setTimeout(() => setText(byId("notice"), ""), SHOWN_MS[kind]);
}

export function showConnection({ state, waiting }) {
  const pending = waiting.length ? `${waiting.length} 项操作会在连上后保存` : "下面的内容可能不是最新的";
  const text = state === "offline" ? `已离线，正在重连。${pending}` : (CLOSED[state] ?? "");
  setText(byId("connection"), text);
  byId("connection").hidden = !text;
  document.body.dataset.link = state;
}
