// Columns and bars, drawn with plain elements.

import { element } from "./dom.js";

const MOST_LABELS = 8;

// Each column is {label, title, parts}, and each part [className, value], from the bottom up.
export function columns(node, all, write, leastTop) {
  const sum = ({ parts }) => parts.reduce((total, [, value]) => total + value, 0);
  const top = roundedUp(Math.max(leastTop, ...all.map(sum)));
  const axis = [top, top / 2, 0].map((value) => element("span", {}, write(value)));
  const step = Math.ceil(all.length / (node.closest(".wide") ? 2 * MOST_LABELS : MOST_LABELS - 3));
  const drawn = all.map(({ label, title, parts }, at) => {
    const stack = parts.map(([className, value]) => sized(className, "height", value / top));
    return element("li", { title, "aria-label": title, "data-label": at % step ? "" : label }, ...stack);
  });
  node.className = "plot";
  node.replaceChildren(element("div", { className: "axis" }, ...axis), element("ol", {}, ...drawn));
}

// Each part is [className, its share of the whole width].
export function bar(parts, title = "") {
  return element("span", { className: "track", title }, ...parts.map(([name, share]) => sized(name, "width", share)));
}

function sized(className, side, share) {
  const part = element("i", { className });
  part.style[side] = `${100 * share}%`;
  return part;
}

// To a number whose half is round too.
function roundedUp(value) {
  const unit = 10 ** Math.floor(Math.log10(value));
  const steps = unit === 1 ? [2, 4, 6, 8, 10] : [1, 1.2, 1.6, 2, 3, 4, 5, 6, 8, 10];
  return unit * steps.find((step) => step * unit >= value);
}
