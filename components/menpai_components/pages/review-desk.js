// The reviewer's one call: claiming it, keeping it, and going on to the next.

import { byId, setText } from "./dom.js";
import { newId } from "./link.js";
import { remember } from "./review-filters.js";
import { agentName, timeOf } from "./review-names.js";
import { isRefused, post, toast } from "./review-server.js";
import * as storage from "./storage.js";

// A page that was left open must not keep a call from the others.
const IDLE_MS = 10 * 60_000;
const LONGEST_ID = 128;

export class Desk {
  // Of this page alone, so that two tabs are two reviewers.
  #id = storage.recall("desk") ?? newId();
  #call = null;
  // What a round does: renew the claim, try again, or nothing.
  #again = null;
  #inHand = Promise.resolve();
  #activeAt = Date.now();
  #stage;
  #queue;
  #filters;

  constructor(stage, queue, filters) {
    [this.#stage, this.#queue, this.#filters] = [stage, queue, filters];
    for (const kind of ["keydown", "pointerdown"]) addEventListener(kind, () => this.wake());
    // With no token a page can't give its call back, so it hands it to the page that has a new one.
    storage.remember("desk", null);
    addEventListener("pagehide", () => (isRefused() ? storage.remember("desk", this.#id) : post("release", { desk: this.#id })));
    addEventListener("pageshow", ({ persisted }) => persisted && this.round());
  }

  get callId() {
    return this.#call?.call_id;
  }

  wake() {
    this.#activeAt = Date.now();
  }

  take(callId, takesFocus = true) {
    return this.#inTurn(() => this.#claim(callId, takesFocus));
  }

  // `how` may have `fromStart`, `keepsFocus`, and `isSkip` if the call is left unsettled.
  next(how = {}) {
    return this.#inTurn(() => this.#goOn(how));
  }

  previous() {
    return this.#inTurn(async () => {
      const call = this.#queue.previous;
      if (call) await this.#claim(call.call_id, true);
      else toast("前面没有了");
    });
  }

  leave() {
    return this.#inTurn(() => this.#release());
  }

  round() {
    return this.#inTurn(async () => {
      if (!this.#again) return;
      if (Date.now() < this.#activeAt + IDLE_MS) return this.#again();
      const { callId } = this;
      await this.#release();
      const resume = () => (callId ? this.take(callId) : this.next());
      this.#stage.say("已暂停", "十分钟没有操作，手上的通话已放回队列。", ["继续", resume], true);
    });
  }

  // One request at a time, so that the server's last claim is the page's last.
  #inTurn(work) {
    const done = this.#inHand.then(work);
    this.#inHand = done.catch(() => {});
    return done.then(() => {});
  }

  async #release() {
    this.#again = null;
    this.#stage.clear();
    await post("release", { desk: this.#id });
  }

  async #claim(callId, takesFocus) {
    this.#again = () => this.#claim(callId, false);
    const canBeStored = callId.trim() && [...callId].length <= LONGEST_ID && !callId.includes("\0");
    const { call, claimed } = canBeStored ? await post("claim", { desk: this.#id, call_id: callId }) : {};
    this.#show(call ?? null, claimed);
    const goOn = ["看下一通", () => this.next()];
    if (claimed) return this.#stage.open(callId, takesFocus);
    if (call) {
      const title = `${call.claimed_by || "另一位复核员"}正在处理这通电话`;
      return this.#stage.say(title, "对方离开后，它会在这里打开。", goOn, takesFocus);
    }
    this.#again = null;
    remember({ call: callId });
    this.#stage.say("没有这通电话", `找不到编号为“${callId}”的通话。编号可能写错了，或者它已被删除。`, goOn, takesFocus);
  }

  async #goOn({ fromStart, keepsFocus, isSkip }) {
    this.#again = () => this.#goOn({ fromStart, keepsFocus: true });
    const after = fromStart ? null : this.#call;
    const { call } = await post("next", { desk: this.#id, filter: this.#filters.all, after });
    if (isSkip && call && call.call_id === after?.call_id) toast("没有别的可以处理了");
    this.#show(call, true);
    if (call) {
      this.#again = () => this.#claim(call.call_id, false);
      this.#stage.open(call.call_id, !keepsFocus);
      this.#queue.refresh();
      return;
    }
    this.#stage.clear();
    await this.#queue.refresh();
    this.#again = () => this.#queue.hasFreeCall && this.#goOn({ fromStart: true });
    this.#stage.say(...this.#whyNone());
  }

  #whyNone() {
    if (!this.#queue.isEmpty) return ["暂时没有可以处理的", "剩下的还在通话中，或者别人正在处理。一空出来，就会在这里打开。"];
    if (this.#filters.all.queue === "sample") return ["没有待抽查的通话", "点右上角的“随机抽查”，从机器直接接受的通话里抽一批。"];
    if (this.#filters.isNarrowed || this.#filters.all.queue === "settled") return ["没有符合条件的通话", "换个日期、坐席、结论或搜索词试试。"];
    return ["✓ 都处理完了", "有新的通话要复核时，会在这里打开。"];
  }

  #show(call, isOwn) {
    this.#call = call;
    remember({ call: call?.call_id });
    this.#queue.show(call, isOwn);
    setText(byId("call-id"), call?.call_id ?? "");
    const task = call?.sampled ? "抽查：对照原话，无误就确认，有错先改" : call?.live ? "还在通话中" : "";
    setText(byId("call-facts"), call ? [timeOf(call), agentName(call.agent), task].filter(Boolean).join(" · ") : "");
  }
}
