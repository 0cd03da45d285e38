// The agent's sidebar: joins the socket, the parts of the page, and the three commands.

import { Call } from "./call.js";
import { copyText } from "./clipboard.js";
import { byId, setText } from "./dom.js";
import { Edits } from "./edits.js";
import { Fields } from "./fields.js";
import { tellHost } from "./host.js";
import { Link } from "./link.js";
import { FIELDS, LEVELS, valueOf } from "./names.js";
import { notify, showConnection } from "./notices.js";
import { showSummary } from "./summary.js";
import { Transcript } from "./transcript.js";

const callId = decodeURIComponent(location.pathname.split("/").pop());
const call = new Call(show);
const link = new Link("assist", callId, { onFrame, onChange: show });
const edits = new Edits(link, call);
const fields = new Fields(edits, show);
const transcript = new Transcript();

function show() {
  showConnection(link);
  const { result, forecast } = call;
  if (!result) return;
  showSummary(result, forecast);
  fields.show(result, forecast);
  transcript.show(call, fields.selection);
  const confirming = link.waiting.some((frame) => frame.type === "confirm");
  const confirmed = result.status === "confirmed";
  const offer = result.verdict === "incomplete" ? "不完整也确认" : "确认地址";
  setText(byId("confirm").firstChild, confirmed ? "已确认" : confirming ? "正在确认" : offer);
  byId("confirm").disabled = !result.formatted || confirmed || confirming;
  byId("copy").disabled = !result.formatted;
  byId("undo").disabled = !edits.canUndo;
}

function onFrame(frame, sent, opening) {
  if (frame.type === "delay") return notify("暂时存不了，正在重试");
  if (frame.type === "error") return sent && refused(sent, frame);
  if (!call.take(frame, opening)) return link.reconnect();
  if (sent?.type === "edit") saved(sent);
  tellHost(call.result);
}

function saved(sent) {
  edits.answered(sent, false);
  if (sent.value && call.result.verdict === "none" && !valueOf(call.result, sent.field)) {
    notify(`${FIELDS[sent.field]}已记下，有了地址就会显示`, "done");
  }
}

function refused(sent, { code }) {
  if (sent.type === "confirm") {
    return notify(code === "conflict" ? "地址刚有变化，没有确认。请看一眼再确认" : "没能确认，请再试一次");
  }
  edits.answered(sent, true);
  const unlisted = code === "refused" && LEVELS.includes(sent.field);
  const cause = unlisted ? "区划里没有这个名字" : code === "forbidden" ? "没有权限" : "没能保存";
  // The box opens again with the value, unless the agent is now typing somewhere else.
  if (sent.value && document.hasFocus() && !fields.isEditing) fields.open(sent.field, sent.value, cause);
  else notify(`${FIELDS[sent.field]}“${sent.value ?? ""}”：${cause}`);
}

// True if the address on the screen is not yet the one that the agent means.
function hasUnsavedEdits() {
  const unsaved = fields.finishEditing() || link.waiting.some((frame) => frame.type === "edit");
  if (unsaved) notify("修改正在保存，请看过新地址再操作");
  return unsaved;
}

byId("confirm").onclick = () => {
  // The server refuses it if the address is no longer the one on the screen.
  if (!hasUnsavedEdits()) link.send({ type: "confirm", formatted: call.result.formatted });
};

byId("copy").onclick = async () => {
  if (hasUnsavedEdits()) return;
  if (!(await copyText(call.result.formatted))) notify("浏览器不让复制，请选中地址后复制");
  else notify(call.result.status === "confirmed" ? "已复制" : "已复制（地址还没确认）", "done");
};

byId("undo").onclick = () => {
  const { field, overtaken } = edits.undo();
  if (overtaken) notify(`“${FIELDS[field]}”之后又被改过，没有撤销`);
  else notify(`已撤销对“${FIELDS[field]}”的修改`, "done");
  show();
};

addEventListener("keydown", (event) => {
  if (event.target.matches?.("input") || event.repeat) return;
  if (event.key === "Escape") return fields.select(null);
  if (!(event.ctrlKey || event.metaKey) || event.shiftKey || event.altKey) return;
  const command = { enter: "confirm", c: "copy", z: "undo" }[event.key.toLowerCase()];
  if (!command || (command === "copy" && String(getSelection()))) return;
  event.preventDefault();
  byId(command).click();
});
