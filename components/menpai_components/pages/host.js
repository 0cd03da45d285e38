// The page that frames the sidebar: what it is told of the call, and what it may ask.

import { standingOf } from "./names.js";
import { fetchJson } from "./server.js";
import { recall, remember } from "./storage.js";
import { callId } from "./view.js";

const RETRY_MS = 2000;
const OUTCOMES = { confirm: "confirmed", cancel: "cancelled", dismiss: "dismissed", reopen: "reopened" };

export class Host {
  #origins = parent === window ? new Set() : allowedOrigins();
  #told = null;
  #refusal = null;

  // The listener has onToken(token) and onCommand(name).
  constructor(listener) {
    addEventListener("message", async ({ source, origin, data }) => {
      if (source !== parent || !(await this.#origins).has(origin)) return;
      if (data?.type === "menpai:token" && typeof data.token === "string") listener.onToken(data.token);
      if (data?.type === "menpai:command" && origin === location.origin) listener.onCommand(data.command);
    });
  }

  // `sent` is this sidebar's own frame, if the result answers one.
  follow(result, sent) {
    const now = digest(result);
    const before = this.#told ?? beforeLoading(result);
    this.#told = now;
    const own = OUTCOMES[sent?.type];
    const posts = news(before, now, own).map((kind) => this.post(kind, { result, here: kind === own }));
    Promise.all(posts).then(() => remember(`told/${callId}`, isClosed(now) ? now.standing : null));
  }

  // Each refusal is a new object, so that a second bad token is told of as well.
  followAccess(refusal) {
    if (refusal && refusal !== this.#refusal) this.post("unauthorized", { cause: refusal.cause });
    this.#refusal = refusal;
  }

  async post(kind, content) {
    const message = { type: `menpai:${kind}`, call_id: callId, ...content };
    // The browser delivers only the copy that names the parent's own origin.
    for (const origin of await this.#origins) parent.postMessage(message, origin);
  }
}

function digest(result) {
  const { formatted, address, name, phone, note, ended } = result;
  const standing = Object.values(OUTCOMES).includes(standingOf(result)) ? standingOf(result) : "open";
  return { standing, ended, content: JSON.stringify([formatted, address, name, phone, note]) };
}

// What the host may have heard from an earlier sidebar. With no content, all is told again.
function beforeLoading(result) {
  const standing = result.was_confirmed ? "confirmed" : recall(`told/${callId}`);
  return { standing: standing ?? "open", ended: standing !== null };
}

const isClosed = ({ standing, ended }) => standing !== "open" || ended;

function news(before, now, own) {
  const moved = now.standing !== before.standing;
  const changed = now.content !== before.content;
  const reopened = (moved && before.standing === "confirmed") || (isClosed(before) && !isClosed(now));
  return [
    (reopened || (moved && now.standing === "open")) && "reopened",
    now.standing !== "open" && (moved || changed || own === now.standing) && now.standing,
    now.ended && (!before.ended || changed) && "ended",
  ].filter(Boolean);
}

async function allowedOrigins() {
  for (;;) {
    try {
      return new Set([location.origin, ...(await fetchJson("sidebar.json")).origins]);
    } catch {
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}
