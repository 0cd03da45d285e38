// A socket that reconnects by itself, and sends each frame until it is answered.
// The server applies an id once, so sending again is safe.

import { fetchJson, hasTokenExpired, serverUrl } from "./server.js";
import { recall, remember } from "./storage.js";

const RETRY_MS = [300, 1000, 2000, 3000];
const PATIENCE_MS = 10_000;
const TRY_AGAIN = ["unavailable", "rate_limited"];

export const newId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

export class Link {
  // "connecting", "online", "offline", "closed", or the code of the error that turned it away.
  state = "connecting";
  // {cause}, from when the token is found wanting until the server lets the page in again.
  refusal = null;
  waiting;
  #path;
  #listener;
  #socket;
  #failures = 0;
  #retry;
  #watchdog;
  #resend;
  #quiet;

  // The listener has onChange() and onFrame(frame, sent, opening); `sent` is the frame answered.
  constructor(route, callId, listener) {
    this.#path = `${route}/${encodeURIComponent(callId)}`;
    this.#listener = listener;
    this.waiting = recall(this.#path) ?? [];
    addEventListener("offline", () => this.reconnect());
    this.#connect();
  }

  send(frame) {
    const sent = { id: newId(), ...frame };
    this.waiting.push(sent);
    this.#save();
    if (this.waiting.length === 1) this.#sendFirst();
    this.#listener.onChange();
    return sent;
  }

  // For a preview, which the next one replaces.
  sendOnce(frame) {
    if (this.state === "online") this.#socket.send(JSON.stringify({ id: newId(), ...frame }));
  }

  reconnect() {
    if (!["connecting", "online", "offline"].includes(this.state)) return;
    if (hasTokenExpired()) this.refusal ??= { cause: "expired" };
    this.#close("offline");
    this.#connectSoon();
  }

  // With a new token. A host that answers each refusal with another bad one is slowed down.
  renew() {
    this.#close("connecting");
    if (this.refusal) this.#connectSoon();
    else this.#connect();
  }

  hangUp() {
    this.#close("closed");
  }

  #connectSoon() {
    const wait = RETRY_MS[Math.min(this.#failures++, RETRY_MS.length - 1)];
    this.#retry = setTimeout(() => this.#connect(), wait * (0.75 + Math.random() / 2));
  }

  #connect() {
    const url = serverUrl(this.#path);
    url.protocol = url.protocol.replace("http", "ws");
    this.#socket = new WebSocket(url);
    this.#socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
    this.#socket.onclose = () => this.reconnect();
    this.#expectAnswer();
  }

  #close(state) {
    [this.#retry, this.#watchdog, this.#resend, this.#quiet].forEach(clearTimeout);
    this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.state = state;
    this.#listener.onChange();
  }

  // A connection that died without a word shows only by its silence.
  #expectAnswer() {
    clearTimeout(this.#watchdog);
    this.#watchdog = setTimeout(() => this.reconnect(), PATIENCE_MS);
  }

  // A page can't ping, so on a quiet call it asks over HTTP whether the server is in reach.
  #watchQuiet() {
    clearTimeout(this.#quiet);
    const quiet = setTimeout(async () => {
      const answered = await fetchJson("sidebar.json").catch(() => null);
      if (quiet !== this.#quiet || this.state !== "online") return;
      if (answered) this.#watchQuiet();
      else this.reconnect();
    }, PATIENCE_MS);
    this.#quiet = quiet;
  }

  // One at a time, so that a frame that has to be sent again is never overtaken.
  #sendFirst() {
    if (this.state !== "online" || !this.waiting.length) return;
    const wellFormed = (_, value) => value?.toWellFormed?.() ?? value;
    this.#socket.send(JSON.stringify(this.waiting[0], wellFormed));
    this.#expectAnswer();
  }

  #receive(frame) {
    const opening = this.state !== "online";
    const failed = frame.type === "error";
    if (failed && frame.code === "forbidden" && !frame.id) {
      this.refusal = { cause: frame.cause ?? "invalid" };
      return this.#close(frame.code);
    }
    if (opening && failed) return frame.code === "refused" ? this.#close(frame.code) : this.reconnect();
    this.#watchQuiet();
    const sent = frame.id && this.waiting[0]?.id === frame.id ? this.waiting[0] : undefined;
    if (opening || sent) clearTimeout(this.#watchdog);
    if (sent && failed && TRY_AGAIN.includes(frame.code)) {
      this.#resend = setTimeout(() => this.#sendFirst(), RETRY_MS[1]);
      return this.#listener.onFrame({ ...frame, type: "delay" }, sent);
    }
    if (sent) {
      this.waiting.shift();
      this.#save();
    }
    [this.state, this.refusal] = ["online", null];
    this.#failures = 0;
    this.#listener.onFrame(frame, sent, opening);
    if (opening || sent) this.#sendFirst();
    this.#listener.onChange();
  }

  #save() {
    remember(this.#path, this.waiting.length ? this.waiting : null);
  }
}
