// The agent's sidebar: joins the socket, the parts of the page, and the host.

import { tellDone, tellRefused } from "./answers.js";
import { Call, NO_CALL } from "./call.js";
import { ignoreSecondClicks } from "./clicks.js";
import { Commands } from "./commands.js";
import { Edits } from "./edits.js";
import { Fields } from "./fields.js";
import { Host } from "./host.js";
import { Link } from "./link.js";
import { notify, showConnection } from "./notices.js";
import { useToken } from "./server.js";
import { showSummary } from "./summary.js";
import { Transcript } from "./transcript.js";
import { callId, isReview } from "./view.js";

const call = new Call(show);
const link = new Link("assist", callId, { onFrame, onChange: show });
const edits = new Edits(link, call);
const fields = new Fields(edits, show);
const transcript = new Transcript();
const commands = new Commands(link, call, edits, fields);
const host = new Host({ onToken, onCommand: (command) => commands.run(command) });

document.body.classList.toggle("review", isReview);
ignoreSecondClicks();

function show() {
  showConnection(link);
  host.followAccess(link.refusal);
  if (!call.result) return;
  const shown = link.refusal ? NO_CALL : call;
  showSummary(shown.result, shown.forecast, (field) => fields.visit(field));
  fields.show(shown.result, shown.forecast);
  transcript.show(shown, fields.selection);
  commands.show(shown.result, Boolean(link.refusal));
}

function onFrame(frame, sent, opening) {
  if (frame.type === "delay") return notify("暂时存不了，正在重试");
  if (frame.type === "error") return sent && onRefused(sent, frame);
  const isFirst = !call.result;
  if (!call.take(frame, opening)) return link.reconnect();
  if (isFirst && isReview) beginReview();
  host.follow(call.result, sent);
  if (sent) tellDone(sent, call.result, edits);
  if (sent?.type === "edit") commands.editAnswered(true);
}

function onRefused(sent, error) {
  edits.forget(sent);
  commands.editAnswered(false);
  tellRefused(sent, error, edits, fields);
}

function onToken(token) {
  useToken(token);
  link.renew();
}

function beginReview() {
  show();
  fields.selectFirstOpen();
  host.post("ready", { result: call.result });
}
