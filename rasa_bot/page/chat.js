// The caller's side of the demo: the call's turns, and a box in which to talk to the bot.

import { Call } from "./webhooks/address/static/call.js";
import { byId, element, setText } from "./webhooks/address/static/dom.js";
import { Link } from "./webhooks/address/static/link.js";

const GREETING = "您好，请问您的地址是哪里？";
const TOO_LONG = "这句话太长、含有无法保存的字符，或者通话已经太长，没有记下。";
const CONNECTION = {
  offline: "连接已断开，正在重连。您可以继续输入，连上后会自动发送。",
  refused: "网址里的通话编号无效，请点“新的通话”。",
  forbidden: "没有权限：网址里需要有效的 token。",
};
// Past the server's limit on a frame, the socket would close at every resend.
const LONGEST_SENT = 10_000;

export class Chat {
  #call = new Call(() => this.#show());
  #bot;
  #fault = "";

  constructor(callId) {
    const onChange = () => this.#show();
    this.#bot = new Link("chat", callId, { onChange, onFrame: (...told) => this.#onReply(...told) });
    // Only the assist socket tells of turns that came by another way, as the sample's do.
    this.assist = new Link("assist", callId, {
      onChange,
      onFrame: (frame, _, opening) => {
        if (frame.result && !this.#call.take(frame, opening)) this.assist.reconnect();
      },
    });
    byId("form").onsubmit = (event) => {
      event.preventDefault();
      if (this.#say(byId("text").value.trim())) byId("text").value = "";
    };
    for (const button of byId("tries").querySelectorAll("button")) {
      button.onclick = () => this.#say(button.textContent);
    }
  }

  #say(text) {
    this.#fault = text.length > LONGEST_SENT ? TOO_LONG : "";
    const sendable = text && !this.#fault;
    if (sendable) this.#bot.send({ type: "turn", text });
    this.#show();
    return sendable;
  }

  #onReply(frame, sent) {
    if (frame.type === "delay") this.#fault = "暂时无法保存，正在重试。";
    else if (frame.type !== "error") this.#fault = "";
    else {
      this.#fault = frame.code === "refused" ? TOO_LONG : "出错了，这句话没有记下，请再发一次。";
      byId("text").value ||= sent?.text ?? "";
    }
  }

  #show() {
    const notice = CONNECTION[this.#bot.state] ?? this.#fault;
    setText(byId("notice"), notice);
    byId("notice").hidden = !notice;
    const { turns, previews } = this.#call;
    const said = [
      ...turns,
      ...[...previews].map(([speaker, { turns }]) => ({ speaker: `${speaker} waiting`, text: turns[0].text })),
      ...this.#bot.waiting.map(({ text }) => ({ speaker: "caller waiting", text })),
    ];
    const isGreeted = said[0]?.speaker?.startsWith("agent");
    showLog(isGreeted ? said : [{ speaker: "agent", text: GREETING }, ...said]);
  }
}

// Lines that are already there stay, so that a screen reader reads only the new ones.
function showLog(lines) {
  const log = byId("log");
  lines.forEach(({ speaker, text }, index) => {
    const line = log.children[index] ?? log.appendChild(element("p"));
    setText(line, text);
    line.className = speaker ?? "caller";
  });
  while (log.children.length > lines.length) log.lastChild.remove();
  log.scrollTop = log.scrollHeight;
}
