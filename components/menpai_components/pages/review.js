// The review page: joins its two tabs, the filters, the queue and the reviewer's desk.

import { byId, setText } from "./dom.js";
import { Quality } from "./quality.js";
import { Desk } from "./review-desk.js";
import { Filters, remember } from "./review-filters.js";
import { Queue } from "./review-queue.js";
import { get, post, refuse, toast } from "./review-server.js";
import { Stage } from "./review-stage.js";

const ROUND_MS = 10_000;
// The outcome shows for this long, and a second press meanwhile can't settle the next call unseen.
const PAUSE_MS = 300;
const SETTLING = ["menpai:confirmed", "menpai:dismissed", "menpai:cancelled"];

const asked = new URLSearchParams(location.search);
const filters = new Filters(onFilter);
const queue = new Queue((callId) => desk.take(callId));
const stage = new Stage({ onKey, onMessage });
const desk = new Desk(stage, queue, filters);
const quality = new Quality((agent) => filters.chooseAgent(agent));
const isOn = (tab) => document.body.dataset.tab === tab;

function showTab(tab, callId) {
  document.body.dataset.tab = tab;
  remember({ tab: tab === "quality" && tab });
  for (const button of document.querySelectorAll("nav button")) {
    button.setAttribute("aria-current", button.dataset.tab === tab);
  }
  get("agents").then(({ agents, holder }) => {
    filters.offer(agents);
    setText(byId("holder"), holder ? `复核员 ${holder}` : "");
  });
  if (tab === "quality") {
    desk.leave();
    quality.show(filters.scope);
  } else {
    queue.reset(filters.all);
    if (callId) desk.take(callId).finally(() => queue.refresh());
    else desk.next({ fromStart: true });
  }
}

function onFilter({ isNew, isFinished }) {
  if (isOn("quality")) return isNew && quality.show(filters.scope);
  if (isFinished) document.activeElement.blur();
  if (!isNew) return isFinished && stage.focus();
  queue.reset(filters.all);
  desk.next({ fromStart: true, keepsFocus: !isFinished });
}

function onMessage({ type, call_id, result, here, cause }) {
  if (type === "menpai:unauthorized") return refuse(cause);
  if (!here) return;
  queue.update(result);
  if (!SETTLING.includes(type)) return queue.refresh();
  if (stage.isHeld) return;
  stage.isHeld = true;
  setTimeout(async () => {
    try {
      if (call_id === desk.callId && isOn("queue")) await desk.next();
    } finally {
      stage.isHeld = false;
    }
  }, PAUSE_MS);
}

function onKey(event) {
  desk.wake();
  if (!isOn("queue") || event.defaultPrevented || event.isComposing) return;
  if (event.key === "Escape" && event.view === window) return stage.focus();
  if (event.target.matches?.(event.altKey ? "input, select" : "input")) return;
  const held = event.ctrlKey || event.metaKey ? "Control+" : event.altKey ? "Alt+" : "";
  const skip = () => desk.next({ isSkip: true });
  const actions = {
    j: skip, "Alt+arrowdown": skip,
    k: () => desk.previous(), "Alt+arrowup": () => desk.previous(),
    "/": () => filters.focus(),
    // The sidebar takes these itself.
    ...(event.view === window && {
      "Control+enter": () => stage.command("confirm"),
      "Control+delete": () => stage.command("dismiss"),
      "Control+backspace": () => stage.command("dismiss"),
    }),
  };
  const action = actions[held + event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  if (!event.repeat) action();
}

addEventListener("keydown", onKey);
byId("skip").onclick = () => desk.next({ isSkip: true });
byId("previous").onclick = () => desk.previous();
for (const button of document.querySelectorAll("nav button")) {
  button.onclick = () => showTab(button.dataset.tab, desk.callId);
}

byId("draw").onsubmit = async (event) => {
  event.preventDefault();
  const [button, size] = event.target.elements;
  button.disabled = true;
  const { drawn } = await post("sample", { ...filters.scope, size: size.valueAsNumber }).finally(() => {
    button.disabled = false;
  });
  if (!drawn) return toast("这个范围里没有可抽的了：机器直接接受的通话，每通只抽一次");
  toast(`抽了 ${drawn} 通`);
  size.blur();
  filters.chooseQueue("sample");
  showTab("queue");
};

function round() {
  if (isOn("quality")) return document.hidden || quality.retry();
  desk.round();
  // A search may read the whole queue, so it is not repeated unasked.
  if (!document.hidden && !filters.all.text) queue.refresh();
}

setInterval(round, ROUND_MS);
document.onvisibilitychange = () => document.hidden || round();
showTab(asked.get("tab") === "quality" ? "quality" : "queue", asked.get("call"));
