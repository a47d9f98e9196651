// What needs an asset on the left, and what it needs on the right, each a link to go on from.

import { linkTo, type Asset, type CookedAsset, type Some } from "./api";
import { badge, baseName, drawing, el, icon } from "./dom";

let watch: ResizeObserver | undefined;

/** Where each list was left, by the asset and the list. */
const places = new Map<string, { top: number; index: number }>();

function label(asset: Asset, name = baseName(asset.path)): (Node | string)[] {
  return [icon(asset.type), el("span", { className: "clipped" }, name), asset.stale ? badge("stale", "warning") : ""];
}

/** For each path, the shortest ending that no other has. */
function distinctNames(paths: string[]): string[] {
  const endings = paths.map((path) => path.split("/").map((_, index, steps) => steps.slice(-1 - index).join("/")));
  const counts = new Map<string, number>();
  for (const ending of endings.flat()) counts.set(ending, (counts.get(ending) ?? 0) + 1);
  return endings.map((own) => own.find((ending) => counts.get(ending) === 1) ?? "");
}

/** It is one stop for the Tab key, and the arrows go through it. */
function side(assets: Some<Asset>, title: string, owner: string): { list: HTMLElement; restore: () => void } {
  const names = distinctNames(assets.items.map((asset) => asset.path));
  const links = assets.items.map((asset, index) => el("a", { className: "node", href: linkTo(asset.path), title: asset.path, tabIndex: -1 }, ...label(asset, names[index])));
  const list = el("div", { className: "side", role: "group", ariaLabel: title, tabIndex: -1 }, links.length === 0 && el("span", { className: "faint" }, "Nothing"));
  for (const link of links) list.append(link);
  const place = places.get(owner + title) ?? { top: 0, index: 0 };
  places.set(owner + title, place);
  const choose = (index: number): HTMLElement | undefined => {
    links[place.index]?.setAttribute("tabindex", "-1");
    place.index = Math.max(0, Math.min(index, links.length - 1));
    links[place.index]?.setAttribute("tabindex", "0");
    return links[place.index];
  };
  choose(place.index);
  for (const [index, link] of links.entries()) link.onfocus = () => choose(index);
  list.onkeydown = (event) => {
    const step = ({ ArrowDown: 1, ArrowUp: -1, Home: -Infinity, End: Infinity } as Record<string, number>)[event.key];
    if (step === undefined || event.altKey) return;
    event.preventDefault();
    choose(place.index + step)?.focus();
  };
  const remember = (): void => void (list.isConnected && (place.top = list.scrollTop));
  list.addEventListener("scroll", remember);
  list.addEventListener("click", remember);
  return { list, restore: () => (list.scrollTop = place.top) };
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
  const sides = [side(asset.users, "Used by", asset.key), side(asset.needs, "Needs", asset.key)] as const;
  const [users, needs] = [sides[0].list, sides[1].list];
  const [left, right] = [drawing(""), drawing("")];
  const centre = el("div", { className: "node", tabIndex: -1 }, ...label(asset));
  view.replaceChildren(el("h2", {}, `Used by (${asset.users.count})`), el("h2", {}, `Needs (${asset.needs.count})`), users, left, centre, right, needs);
  for (const { restore } of sides) restore();
  if (hadFocus) centre.focus();
  const draw = (): void => {
    connect(users, left, true);
    connect(needs, right, false);
  };
  users.onscroll = needs.onscroll = draw;
  watch = new ResizeObserver(draw);
  watch.observe(view);
}
