// The call as the frames of the assist socket have told it.

export class Call {
  result = null;
  turns = [];
  // What each speaker is saying now, the latest last.
  previews = new Map();
  #version = -1;

  // False if turns were missed, which only a new connection mends.
  take(frame, opening) {
    if (opening) {
      this.previews.clear();
      this.turns = [];
    } else if (frame.type === "preview") {
      this.previews.delete(frame.speaker);
      if (frame.text.trim()) this.previews.set(frame.speaker, frame.result);
      return true;
    } else if (frame.version < this.#version) {
      return true;
    }
    if (frame.first_turn > this.turns.length) return false;
    const { turns, ...result } = frame.result;
    for (const turn of turns.slice(this.turns.length - frame.first_turn)) {
      this.turns.push(turn);
      this.previews.delete(turn.speaker);
    }
    if (frame.version !== this.#version) {
      // The words are still being said, but the address that they foretold is out of date.
      this.previews.forEach((preview) => (preview.stale = true));
    }
    this.result = result;
    this.#version = frame.version;
    return true;
  }

  // What the result would be if the words being said were final.
  get forecast() {
    return [...this.previews.values()].findLast((preview) => !preview.stale) ?? null;
  }
}
