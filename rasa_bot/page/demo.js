// The chat and the sidebar side by side, on one call.

import { Chat } from "./chat.js";
import { playSample } from "./sample.js";
import { byId } from "./webhooks/address/static/dom.js";
import { newId } from "./webhooks/address/static/link.js";
import { serverUrl } from "./webhooks/address/static/server.js";

// In the id, so that a reload still knows that the call is somebody else's.
const SAMPLE = "sample-";
const RECEIVED = {
  "menpai:confirmed": "✓ CRM 已收到确认的地址",
  "menpai:reopened": "地址有改动，等待重新确认",
  "menpai:cancelled": "CRM 已得知登记取消",
  "menpai:dismissed": "CRM 已得知没有地址",
};

const query = new URLSearchParams(location.search);
const playsSample = query.has("sample");
const caption = byId("chat-title").lastChild;
const captions = [caption, byId("received")].map((node) => [node, node.textContent]);
let chat;

function open(callId) {
  // The call's id stays in the address bar, so a reload goes on with the same call.
  query.set("call", callId);
  query.delete("sample");
  history.replaceState(null, "", `?${query}`);
  captions.forEach(([node, text]) => (node.textContent = text));
  byId("sidebar").src = serverUrl(`sidebar/${encodeURIComponent(callId)}`);
  chat?.hangUp();
  chat = new Chat(callId);
}

function say(text) {
  if (text && query.get("call").startsWith(SAMPLE)) open(`demo-${newId()}`);
  return chat.say(text);
}

function startAnew(...flags) {
  query.delete("call");
  flags.forEach((flag) => query.set(flag, ""));
  location.search = query;
}

byId("review").href = serverUrl("review");
byId("new").onclick = () => startAnew();
byId("play").onclick = () => startAnew("sample");
byId("form").onsubmit = (event) => {
  event.preventDefault();
  if (say(byId("text").value.trim())) byId("text").value = "";
};
for (const button of byId("tries").querySelectorAll("button")) {
  button.onclick = () => say(button.textContent);
}

addEventListener("message", ({ source, origin, data }) => {
  if (source !== byId("sidebar").contentWindow || origin !== location.origin) return;
  if (data.type in RECEIVED) byId("received").textContent = RECEIVED[data.type];
});

open(playsSample ? `${SAMPLE}${newId()}` : query.get("call") || `demo-${newId()}`);
if (playsSample) {
  caption.textContent = "正在播放示例：坐席接听，语音识别的结果实时送入";
  byId("tries").hidden = byId("form").hidden = true;
  await playSample(chat.assist);
  byId("tries").hidden = byId("form").hidden = false;
  // They take room from the log, whose last lines are the read-back and the yes.
  byId("log").scrollTop = byId("log").scrollHeight;
}
if (query.get("call").startsWith(SAMPLE)) {
  caption.textContent = "示例结束。可在侧栏点字段看原话；在下面说话，就是一通新的电话";
}
