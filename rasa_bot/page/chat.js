// The caller's side of the demo: the call's turns, and the caller's line to the bot.

import { Call } from "./webhooks/address/static/call.js";
import { byId, element, setText } from "./webhooks/address/static/dom.js";
import { Link } from "./webhooks/address/static/link.js";
import { speakerOf } from "./webhooks/address/static/names.js";

const FIRST_QUESTION = "请问您的地址是哪里？";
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
  #isOver = false;
  #fault = "";
  // A deployment may word it otherwise, which only a call with no turns shows.
  #firstQuestion = FIRST_QUESTION;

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
  }

  hangUp() {
    this.#bot.hangUp();
    this.assist.hangUp();
    this.#isOver = true;
  }

  say(text) {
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
    if (this.#isOver) return;
    const notice = CONNECTION[this.#bot.state] ?? this.#fault;
    setText(byId("notice"), notice);
    byId("notice").hidden = !notice;
    const { turns, previews, result } = this.#call;
    if (result?.question && !turns.length) this.#firstQuestion = result.question.text;
    const said = [
      ...turns,
      ...[...previews.values()].map(({ turns }) => ({ ...turns[0], waiting: true })),
      ...this.#bot.waiting.map(({ text }) => ({ speaker: "caller", text, waiting: true })),
    ];
    const greeting = { speaker: "agent", bot: true, text: this.#firstQuestion };
    showLog(said[0]?.speaker === "agent" ? said : [greeting, ...said]);
  }
}

// Lines that are already there stay, so that a screen reader reads only the new ones.
function showLog(lines) {
  const log = byId("log");
  lines.forEach((turn, index) => {
    const line = log.children[index] ?? log.appendChild(element("p"));
    setText(line, turn.text);
    line.className = `${turn.speaker ?? "caller"}${turn.waiting ? " waiting" : ""}`;
    line.dataset.speaker = speakerOf(turn);
  });
  while (log.children.length > lines.length) log.lastChild.remove();
  log.scrollTop = log.scrollHeight;
}
