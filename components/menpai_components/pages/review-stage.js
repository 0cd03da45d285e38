// Where the chosen call's sidebar shows, or else why none does.

import { byId, element, setText } from "./dom.js";
import { serverUrl } from "./server.js";

// A sidebar that is not ready by then says why itself.
const PATIENCE_MS = 1500;

export class Stage {
  // While it is, the sidebar gets no keys.
  isHeld = false;
  #frame = null;
  #callId = null;
  #isReady = false;
  #wantsFocus = false;
  #onKey;

  // The listener has onKey(event), for keys that are pressed in the sidebar, and onMessage(data).
  constructor({ onKey, onMessage }) {
    this.#onKey = onKey;
    addEventListener("message", ({ source, origin, data }) => {
      if (origin !== location.origin || source !== this.#frame?.contentWindow || data.call_id !== this.#callId) return;
      if (data.type === "menpai:ready") this.#reveal(this.#frame);
      else onMessage(data);
    });
  }

  // The call before stays in view, and out of reach, until this one is drawn.
  open(callId, takesFocus) {
    if (callId === this.#callId) return takesFocus && this.focus();
    for (const old of byId("stage").querySelectorAll("iframe")) old.inert = true;
    const src = serverUrl(`sidebar/${encodeURIComponent(callId)}`, [["view", "review"]]);
    const frame = element("iframe", { src, title: "通话的地址和记录", allow: "clipboard-write", className: "loading" });
    frame.onload = () => {
      frame.contentWindow.addEventListener("keydown", (event) => this.isHeld && swallow(event), true);
      frame.contentWindow.addEventListener("keydown", this.#onKey);
      frame.contentWindow.addEventListener("pointerdown", () => dispatchEvent(new Event("pointerdown")));
    };
    [this.#frame, this.#callId, this.#isReady, this.#wantsFocus] = [frame, callId, false, takesFocus];
    byId("stage").append(frame);
    setTimeout(() => this.#reveal(frame), PATIENCE_MS);
  }

  // `action` is a button's text and what it does.
  say(title, text, action, takesFocus) {
    this.clear();
    const [heading, line, button] = byId("instead").children;
    byId("instead").hidden = false;
    setText(heading, title);
    setText(line, text);
    button.hidden = !action;
    if (action) [button.textContent, button.onclick] = action;
    if (takesFocus) this.focus();
  }

  clear() {
    this.#frame = this.#callId = null;
    byId("stage").querySelectorAll("iframe").forEach((frame) => frame.remove());
  }

  focus() {
    if (!this.#frame) byId("instead").lastElementChild.focus();
    else if (this.#isReady) this.#frame.focus();
    else this.#wantsFocus = true;
  }

  // For a key that was pressed outside the sidebar.
  command(command) {
    if (!this.#isReady || this.isHeld) return;
    this.#frame?.contentWindow.postMessage({ type: "menpai:command", command }, location.origin);
  }

  #reveal(frame) {
    if (frame !== this.#frame || this.#isReady) return;
    this.#isReady = byId("instead").hidden = true;
    byId("stage").querySelectorAll("iframe").forEach((other) => other === frame || other.remove());
    frame.classList.remove("loading");
    const holder = document.activeElement;
    if (this.#wantsFocus ? !holder.matches("input") : holder.matches("body, #instead *")) frame.focus();
  }
}

function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}
