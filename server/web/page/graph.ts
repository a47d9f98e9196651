// What needs an asset on the left, and what it needs on the right, each a link to go on from.

import { linkTo, type Asset, type CookedAsset, type Some } from "./api";
import { badge, baseName, drawing, el, icon } from "./dom";

let watch: ResizeObserver | undefined;

function label(asset: Asset): (Node | string)[] {
  return [icon(asset.type), el("span", { className: "clipped" }, baseName(asset.path)), asset.stale ? badge("stale", "warning") : ""];
}

function side(assets: Some<Asset>, title: string): HTMLElement {
  const rest = assets.count - assets.items.length;
  return el(
    "div",
    { className: "side", role: "group", ariaLabel: title },
    ...assets.items.map((asset) => el("a", { className: "node", href: linkTo(asset.path), title: asset.path }, ...label(asset))),
    (rest > 0 || assets.count === 0) && el("span", { className: "faint" }, rest > 0 ? `and ${rest} more` : "Nothing"),
  );
}

/** Draws a curve from the middle of one edge of `gap` to each node in view on the other. */
function connect(nodes: HTMLElement, gap: SVGSVGElement, nodesAreLeft: boolean): void {
  const { top, width, height } = gap.getBoundingClientRect();
  const [from, to] = nodesAreLeft ? [width, 0] : [0, width];
  const curves = [...nodes.querySelectorAll(".node")]
    .map((node) => node.getBoundingClientRect())
    .map((box) => box.top + box.height / 2 - top)
    .filter((y) => y >= 0 && y <= height)
    .map((y) => `M${from} ${height / 2}C${width / 2} ${height / 2} ${width / 2} ${y} ${to} ${y}`);
  gap.firstElementChild?.setAttribute("d", curves.join(""));
}

export function showGraph(view: HTMLElement, asset: CookedAsset | null): void {
  watch?.disconnect();
  view.hidden = !asset;
  if (!asset) return;
  const hadFocus = view.contains(document.activeElement);
  const [users, needs] = [side(asset.users, "Needed by"), side(asset.needs, "Needs")];
  const [left, right] = [drawing(""), drawing("")];
  const centre = el("div", { className: "node", tabIndex: -1 }, ...label(asset));
  view.replaceChildren(el("h2", {}, `Needed by (${asset.users.count})`), el("h2", {}, `Needs (${asset.needs.count})`), users, left, centre, right, needs);
  if (hadFocus) centre.focus();
  const draw = (): void => {
    connect(users, left, true);
    connect(needs, right, false);
  };
  users.onscroll = needs.onscroll = draw;
  watch = new ResizeObserver(draw);
  watch.observe(view);
}
