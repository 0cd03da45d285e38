// The chat and the sidebar side by side, on one call.

import { Chat } from "./chat.js";
import { playSample } from "./sample.js";
import { byId } from "./webhooks/address/static/dom.js";
import { newId } from "./webhooks/address/static/link.js";
import { serverUrl } from "./webhooks/address/static/server.js";

const query = new URLSearchParams(location.search);
const callId = query.get("call") || `demo-${newId()}`;
const playsSample = query.has("sample");

// The call's id stays in the address bar, so a reload goes on with the same call.
query.set("call", callId);
query.delete("sample");
history.replaceState(null, "", `?${query}`);

function startAnew(...flags) {
  query.delete("call");
  flags.forEach((flag) => query.set(flag, ""));
  location.search = query;
}

byId("new").onclick = () => startAnew();
byId("play").onclick = () => startAnew("sample");
byId("sidebar").src = serverUrl(`sidebar/${encodeURIComponent(callId)}`);

addEventListener("message", ({ source, origin, data }) => {
  if (source !== byId("sidebar").contentWindow || origin !== location.origin) return;
  const confirmed = data.type === "menpai:confirmed";
  byId("received").textContent = confirmed ? "✓ CRM 已收到确认的地址" : "地址有改动，等待重新确认";
});

const chat = new Chat(callId);
if (playsSample) {
  const caption = byId("chat-title").lastChild;
  caption.textContent = "正在播放示例：坐席接听，语音识别的结果实时送入";
  byId("tries").hidden = byId("form").hidden = true;
  await playSample(chat.assist);
  caption.textContent = "示例结束。请在侧栏里点字段看原话、修改，再确认地址";
  byId("form").hidden = false;
}
