// The call as the frames of the assist socket have told it.

// A recogniser may stop in mid-sentence.
const PREVIEW_MS = 10_000;

// What is drawn in a call's place while it may not be shown.
export const NO_CALL = {
  result: { verdict: "none", address: {}, fields: {}, doubts: [], missing: [], other_addresses: [] },
  turns: [], previews: new Map(), forecast: null,
};

export class Call {
  result = null;
  turns = [];
  // What each speaker is saying now, the latest last.
  previews = new Map();
  version = -1;
  #onExpiry;

  constructor(onExpiry) {
    this.#onExpiry = onExpiry;
  }

  // False if turns were missed, which only a new connection mends.
  take(frame, opening) {
    if (opening) {
      this.previews.clear();
      this.turns = [];
    } else if (frame.type === "preview") {
      this.#preview(frame);
      return true;
    }
    if (frame.first_turn > this.turns.length) return false;
    const { turns, ...result } = frame.result;
    for (const turn of turns.slice(this.turns.length - frame.first_turn)) {
      this.turns.push(turn);
      this.previews.delete(turn.speaker);
    }
    if (frame.version !== this.version) {
      // The words are still being said, but the address that they foretold is out of date.
      this.previews.forEach((preview) => (preview.stale = true));
    }
    this.result = result;
    this.version = frame.version;
    return true;
  }

  // What the result would be if the words being said were final.
  get forecast() {
    return [...this.previews.values()].findLast((preview) => !preview.stale) ?? null;
  }

  #preview({ speaker, text, result }) {
    this.previews.delete(speaker);
    if (text.trim()) this.previews.set(speaker, result);
    setTimeout(() => {
      if (this.previews.get(speaker) !== result) return;
      this.previews.delete(speaker);
      this.#onExpiry();
    }, PREVIEW_MS);
  }
}
