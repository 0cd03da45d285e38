// Tells the page that frames the sidebar when an address is confirmed, and when it no longer is.

import { fetchJson } from "./server.js";

const RETRY_MS = 2000;

let origins;
let told = null;

export async function tellHost(result) {
  if (parent === window) return;
  const { formatted, address, name, phone, note } = result;
  const confirmed = result.status === "confirmed";
  const news = confirmed ? JSON.stringify([formatted, address, name, phone, note]) : null;
  if (news === told) return;
  told = news;
  const message = { type: confirmed ? "menpai:confirmed" : "menpai:reopened", result };
  // The browser delivers only the copy that names the parent's own origin.
  for (const origin of await (origins ??= allowedOrigins())) parent.postMessage(message, origin);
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
