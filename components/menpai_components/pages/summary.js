// The top of the sidebar: the address, its verdict and doubts, and the next question.

import { byId, element, setText } from "./dom.js";
import { BESIDE_THE_ADDRESS, FIELDS, valueOf } from "./names.js";

const STANDINGS = {
  none: "○ 还没有地址", incomplete: "◐ 还不完整", confirm: "▲ 需要核实", accept: "● 地址完整",
  confirmed: "✓ 已确认", cancelled: "× 客户已取消",
};

export function showSummary(result, forecast) {
  const standing = result.status in STANDINGS ? result.status : result.verdict;
  document.body.dataset.standing = standing;
  setText(byId("verdict"), STANDINGS[standing]);
  setText(byId("reason"), reason(result, standing));
  if (byId("formatted").textContent !== (result.formatted ?? "")) {
    byId("formatted").replaceChildren(...withBreaks(result));
  }
  setText(byId("forecast"), forecast ? foretold(result, forecast) : "");
  showDoubts(result.status === "cancelled" ? [] : result.doubts.map((doubt) => doubt.text));
  byId("handover").hidden = result.status !== "handed_over";
  setText(byId("next-label"), result.question ? "下一句" : "提示");
  setText(byId("question"), result.question ? question(result) : advice(result));
  byId("others").hidden = !result.other_addresses.length;
  setText(byId("others"), `还提到：${result.other_addresses.join("；")}`);
}

function showDoubts(sentences) {
  if (byId("doubts").textContent === sentences.join("")) return;
  byId("doubts").replaceChildren(...sentences.map((sentence) => element("li", {}, sentence)));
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

function reason(result, standing) {
  if (standing === "confirmed" && result.verdict === "incomplete") return "地址并不完整";
  if (standing === "incomplete") return `还缺${result.missing.map((field) => FIELDS[field]).join("、")}`;
  const doubted = Object.keys(FIELDS).filter((field) => result.fields[field]?.doubted);
  if (doubted.length > 3) return `${doubted.length} 项有疑问`;
  if (doubted.length) return `${doubted.map((field) => FIELDS[field]).join("、")}有疑问`;
  return result.code ? `区划 ${result.code}` : "";
}

function advice(result) {
  if (result.status === "confirmed") return "地址已保存，不用再问了。";
  if (result.status === "cancelled") return "客户不登记地址了。";
  return result.verdict === "accept" ? "请向客户复述一遍地址，然后确认。" : "请向客户问清地址。";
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
