// The top of the sidebar: the address, its verdict and doubts, and the next question.

import { byId, element, setText } from "./dom.js";
import { BESIDE_THE_ADDRESS, FIELDS, STANDINGS, standingOf, valueOf } from "./names.js";

// `visit` takes the agent to a field.
export function showSummary(result, forecast, visit) {
  const standing = standingOf(result);
  const isOff = result.status === "cancelled";
  document.body.dataset.standing = standing;
  setText(byId("verdict"), STANDINGS[standing]);
  setText(byId("reason"), isOff ? "" : reason(result, standing));
  if (byId("formatted").textContent !== (result.formatted ?? "")) {
    byId("formatted").replaceChildren(...withBreaks(result));
  }
  setText(byId("forecast"), forecast ? foretold(result, forecast) : "");
  showDoubts(isOff ? [] : result.doubts, visit);
  byId("handover").hidden = result.status !== "handed_over" || result.ended;
  byId("ended").hidden = !result.ended;
  const asks = result.question && !result.ended && !isOff;
  setText(byId("next-label"), asks ? "下一句" : "提示");
  setText(byId("question"), asks ? question(result) : advice(result, standing));
  byId("others").hidden = !result.other_addresses.length;
  setText(byId("others"), `还提到：${result.other_addresses.join("；")}`);
}

function showDoubts(doubts, visit) {
  if (byId("doubts").textContent === doubts.map(({ text }) => text).join("")) return;
  const sentence = ({ field, text }) =>
    field in FIELDS ? element("button", { tabIndex: -1, onclick: () => visit(field) }, text) : text;
  byId("doubts").replaceChildren(...doubts.map((doubt) => element("li", {}, sentence(doubt))));
}

// A line may end between two parts, and not between 969 and 号.
function withBreaks({ formatted, address }) {
  const pieces = [];
  let rest = formatted ?? "";
  for (const value of Object.keys(FIELDS).map((field) => address[field])) {
    const at = value ? rest.indexOf(value) : -1;
    if (at < 0) continue;
    pieces.push(rest.slice(0, at + value.length), element("wbr"));
    rest = rest.slice(at + value.length);
  }
  return [...pieces, rest];
}

// A read-back would show the whole address twice, and push the fields down.
function question({ question, formatted }) {
  const isReadBack = question.field === "address" && formatted;
  return isReadBack ? question.text.replace(formatted, "〔上面的地址〕") : question.text;
}

// One character reads badly in a sentence.
const inFull = (field) => ({ province: "省份", city: "城市" })[field] ?? FIELDS[field];

function reason(result, standing) {
  if (standing === "confirmed" && result.verdict === "incomplete") return "地址并不完整";
  if (standing === "incomplete") return `还缺${result.missing.map(inFull).join("、")}`;
  const doubted = Object.keys(FIELDS).filter((field) => result.fields[field]?.doubted);
  if (doubted.length > 3) return `${doubted.length} 项有疑问`;
  if (doubted.length) return `${doubted.map(inFull).join("、")}有疑问`;
  return result.code ? `区划 ${result.code}` : "";
}

function advice(result, standing) {
  if (standing === "confirmed") return "地址已保存，不用再问了。";
  if (result.status === "cancelled") return "这通电话不登记地址。弄错了就点“重新打开”。";
  if (result.ended) return result.formatted ? "地址还没确认，仍然可以修改和确认。" : "这通电话里没有听到地址。";
  return standing === "accept" ? "请向客户复述一遍地址，然后确认。" : "请向客户问清地址。";
}

// An arrow sets apart words that would replace something.
function foretold(result, forecast) {
  const [now, next] = [result.formatted ?? "", forecast.formatted ?? ""];
  if (next.startsWith(now)) return next.slice(now.length);
  const changed = Object.keys(FIELDS)
    .filter((field) => !BESIDE_THE_ADDRESS.includes(field))
    .filter((field) => valueOf(forecast, field) !== valueOf(result, field))
    .map((field) => valueOf(forecast, field));
  const words = [...new Set(changed)].join("");
  return words && ` → ${words}`;
}
