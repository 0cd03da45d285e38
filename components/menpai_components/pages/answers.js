// What the agent is told when the server has answered one of their frames.

import { FIELDS, LEVELS, valueOf } from "./names.js";
import { notify } from "./notices.js";

const FAILURES = { confirm: "确认", cancel: "取消", dismiss: "标为无地址", reopen: "重新打开", undo: "撤销" };

export function tellDone(sent, result, edits) {
  if (sent.type === "undo") return notify(`已撤销对${undoneField(sent, edits)}的修改`, "done");
  if (sent.type === "edit" && sent.value && result.verdict === "none" && !valueOf(result, sent.field)) {
    notify(`${FIELDS[sent.field]}已记下，有了地址就会显示`, "done");
  }
}

export function tellRefused(sent, { code }, edits, fields) {
  if (sent.type === "edit") return returnEdit(sent, editFault(sent, code), fields);
  const conflicts = {
    confirm: "地址刚有变化，没有确认。请看一眼再确认",
    undo: `${undoneField(sent, edits)}之后又被改过，没有撤销`,
  };
  const failure = `没能${FAILURES[sent.type]}，${code === "forbidden" ? "没有权限" : "请再试一次"}`;
  notify((code === "conflict" && conflicts[sent.type]) || failure);
}

function undoneField(sent, edits) {
  return `“${FIELDS[edits.fieldUndoneBy(sent)] ?? "地址"}”`;
}

function editFault({ field }, code) {
  if (code === "refused" && field === "phone") return "不是电话号码：请填手机号，或带区号的座机";
  if (code === "refused" && LEVELS.includes(field)) return "区划里没有这个名字";
  return code === "forbidden" ? "没有权限" : "没能保存";
}

// The box opens again with the value, unless the agent is now typing somewhere else.
function returnEdit({ field, value }, fault, fields) {
  if (value && document.hasFocus() && !fields.isEditing) fields.open(field, value, fault);
  else notify(`${FIELDS[field]}“${value ?? ""}”：${fault}`);
}
