// The buttons at the foot of the sidebar, and their keys.

import { copyText } from "./clipboard.js";
import { byId, setText } from "./dom.js";
import { FIELDS, valueOf } from "./names.js";
import { notify } from "./notices.js";
import { isReview } from "./view.js";

const KEYS = { enter: "confirm", c: "copy", z: "undo", ...(isReview && { delete: "close", backspace: "close" }) };
const LOOK_AGAIN = "已按您的修改更新，请看过新地址再操作";

export class Commands {
  #link;
  #call;
  #edits;
  #fields;
  // The address as a reviewer saw it, and the fields they edited, when they confirmed ahead of it.
  #ahead = null;

  constructor(link, call, edits, fields) {
    [this.#link, this.#call, this.#edits, this.#fields] = [link, call, edits, fields];
    byId("confirm").onclick = () => this.#confirm();
    byId("copy").onclick = () => this.#copy();
    byId("undo").onclick = () => edits.undo();
    byId("close").onclick = () => link.send({ type: this.#closing });
    if (isReview) byId("close").setAttribute("aria-keyshortcuts", "Control+Delete");
    addEventListener("keydown", (event) => this.#onKey(event));
  }

  // For the review page, whose own keys these are too.
  run(command) {
    if (command === "confirm") byId("confirm").click();
    if (command === "dismiss" && this.#closing === "dismiss") byId("close").click();
  }

  show(result, isLocked) {
    const confirming = this.#isWaiting("confirm");
    const confirmed = result.status === "confirmed";
    const offer = result.verdict === "incomplete" ? "不完整也确认" : "确认地址";
    const done = isReview ? "确认无误" : "已确认";
    setText(byId("confirm").firstChild, confirming ? "正在确认" : confirmed ? done : offer);
    byId("confirm").disabled = !result.formatted || confirming || (confirmed && !isReview);
    byId("copy").disabled = !result.formatted;
    byId("undo").disabled = isLocked || !this.#edits.canUndo;
    const words = { cancel: "取消登记", dismiss: "没有地址", reopen: "重新打开" };
    setText(byId("close").firstChild, words[this.#closing]);
    byId("close").disabled = isLocked || Object.keys(words).some((type) => this.#isWaiting(type));
  }

  // A reviewer's confirmation follows their edits, unless these changed more than was typed.
  editAnswered(isStored) {
    if (!isStored) this.#ahead = null;
    if (!this.#ahead || this.#edits.areWaiting) return;
    const [{ seen, edited }, { result }] = [this.#ahead, this.#call];
    this.#ahead = null;
    const isAsMeant = (field) =>
      edited.includes(field) ? !result.fields[field]?.doubted : valueOf(result, field) === valueOf(seen, field);
    if (Object.keys(FIELDS).every(isAsMeant) && !this.#fields.isEditing) this.#sendConfirmation();
    else notify(LOOK_AGAIN);
  }

  get #closing() {
    if (this.#call.result?.status === "cancelled") return "reopen";
    return isReview ? "dismiss" : "cancel";
  }

  #isWaiting(type) {
    return this.#link.waiting.some((frame) => frame.type === type);
  }

  async #confirm() {
    const seen = this.#call.result;
    // A suggestion that had not yet come was not seen.
    const isSeen = !this.#fields.isSearching;
    if (!(await this.#fields.settle())) return;
    if (this.#edits.areWaiting) {
      const edited = this.#link.waiting.map(({ field }) => field);
      if (isReview && isSeen && edited.every(Boolean)) this.#ahead = { seen, edited };
      else notify(LOOK_AGAIN);
    } else if (!this.#isWaiting("confirm")) {
      this.#sendConfirmation(seen);
    }
  }

  // The server refuses it if the address is no longer the one that was seen.
  #sendConfirmation({ formatted } = this.#call.result) {
    this.#link.send({ type: "confirm", formatted, ...this.#edits.basis });
  }

  async #copy() {
    if (!(await this.#fields.settle())) return;
    const { formatted, status } = this.#call.result;
    if (this.#edits.areWaiting) notify(LOOK_AGAIN);
    else if (!(await copyText(formatted))) notify("浏览器不让复制，请选中地址后复制");
    else notify(status === "confirmed" ? "已复制" : "已复制（地址还没确认）", "done");
  }

  #onKey(event) {
    if (event.repeat || event.isComposing || event.keyCode === 229) return;
    if (!(event.ctrlKey || event.metaKey) || event.shiftKey || event.altKey) return;
    const command = KEYS[event.key.toLowerCase()];
    if (!command || (command === "copy" && String(getSelection()))) return;
    if (event.target.matches?.("input") && command !== "confirm") return;
    event.preventDefault();
    byId(command).click();
  }
}
