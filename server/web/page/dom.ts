// Elements are made only here, and a string always becomes a text node.

type Child = Node | string | false;

export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter((child) => child !== false));
  return element;
}

/** Replaces the children, and gives the focus to the one that stands for the one that had it. */
export function refill(view: HTMLElement, ...children: (Node | string)[]): void {
  const nameOf = (element: Element): string | null => element.ariaLabel ?? element.textContent;
  const focused = view.contains(document.activeElement) ? document.activeElement : null;
  view.replaceChildren(...children);
  if (focused) [...view.querySelectorAll<HTMLElement>(focused.tagName)].find((each) => nameOf(each) === nameOf(focused))?.focus();
}

export function byId<T extends HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

/** A drawing of one path. */
export function drawing(path: string): SVGSVGElement {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  svg.ariaHidden = "true";
  svg.appendChild(document.createElementNS(svg.namespaceURI, "path")).setAttribute("d", path);
  return svg;
}

const SPHERE = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18M7 11a5 5 0 0 1 4-4";
const FILE = "M6 3h8l4 4v14H6zM14 3v4h4";
const ICONS: Record<string, string> = {
  twist: "M10 7l5 5-5 5",
  folder: "M3 6h6l2 2h10v11H3z",
  open: "M3 19V6h6l2 2h8v3M3 19l3-8h16l-3 8z",
  model: "M12 3l8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9",
  mesh: "M12 4l9 16H3zM7.5 12h9L12 20z",
  texture: "M4 4h16v16H4zM4 16l5-5 7 9M15 9h.1",
  material: SPHERE,
  scene: "M2 19l7-11 4 6 3-3 6 8zM17 6h.1",
  sprites: "M4 4h16v16H4zM4 12h16M12 4v8M9 12v8",
  clip: "M8 5l11 7-11 7z",
  skeleton: "M12 3v12M6 8h12M7 21l5-6 5 6",
};

export function icon(type: string): SVGSVGElement {
  const svg = drawing(ICONS[type.replace(/^material.*/, "material").replace("compressed-", "")] ?? FILE);
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.classList.add("icon");
  return svg;
}

export function badge(text: string, className: string): HTMLElement {
  return el("span", { className: `badge ${className}` }, text);
}

export function notice(title: string, text = ""): HTMLElement {
  return el("div", { className: "notice" }, el("strong", {}, title), text);
}

export function choice(label: string, options: string[], chosen: number, choose: (index: number) => void): HTMLElement {
  const select = el("select", { ariaLabel: label }, ...options.map((text) => el("option", {}, text)));
  select.selectedIndex = chosen;
  select.onchange = () => choose(select.selectedIndex);
  return select;
}

export function baseName(path: string): string {
  return path.replace(/\/$/, "").split("/").pop() ?? path;
}

export function bytes(size: number): string {
  if (size < 1024) return `${size} bytes`;
  return size < 1024 ** 2 ? `${(size / 1024).toFixed(1)} KiB` : `${(size / 1024 ** 2).toFixed(1)} MiB`;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
