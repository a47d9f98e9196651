// Pages about the whole project: sizes by folder, and unused sources.
import { get, linkTo } from "./api";
import { bytes, counted, el, notice, refill } from "./dom";

interface Folder {
  path: string;
  size: number;
  children: Map<string, Folder>;
}

/** In percent of the parent. */
interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
}

const WHOLE: Box = { left: 0, top: 0, width: 100, height: 100 };
let opened: string[] = [];

function treeOf(sizes: [string, number][]): Folder {
  const root: Folder = { path: "", size: 0, children: new Map() };
  for (const [path, size] of sizes) {
    let folder = root;
    folder.size += size;
    // The empty name stands for what lies in the folder itself.
    for (const name of [...path.split("/").slice(1), ""]) {
      const child = folder.children.get(name) ?? { path: `${folder.path}/${name}`, size: 0, children: new Map<string, Folder>() };
      folder.children.set(name, child);
      (folder = child).size += size;
    }
  }
  return root;
}

/** Halves the list by size and the box along its longer side, again and again. */
function layOut(folders: Folder[], box: Box, aspect: number): [Folder, Box][] {
  if (folders.length <= 1) return folders.map((folder) => [folder, box]);
  const total = folders.reduce((sum, folder) => sum + folder.size, 0);
  let [count, part] = [0, 0];
  while (count < folders.length - 1 && part < total / 2) part += folders[count++]?.size ?? 0;
  const [start, extent] = box.width * aspect > box.height ? (["left", "width"] as const) : (["top", "height"] as const);
  const length = (box[extent] * part) / total;
  return [
    ...layOut(folders.slice(0, count), { ...box, [extent]: length }, aspect),
    ...layOut(folders.slice(count), { ...box, [start]: box[start] + length, [extent]: box[extent] - length }, aspect),
  ];
}

function drawSizes(page: HTMLElement, root: Folder): void {
  const open = (names: string[]): void => {
    opened = names;
    drawSizes(page, root);
  };
  let folder = opened.reduce((at, name) => at.children.get(name) ?? at, root);
  if (folder === root && root.children.size === 1) folder = [...root.children.values()][0] ?? root;
  const names = folder.path.split("/").slice(1);
  const children = [...folder.children.values()].filter((child) => child.size > 0).sort((a, b) => b.size - a.size);
  const map = el("div", { className: "treemap", role: "group", ariaLabel: "Sizes by folder" });
  for (const [index, [child, box]] of layOut(children, WHOLE, page.clientWidth / Math.max(page.clientHeight, 1)).entries()) {
    const name = child.path.slice(folder.path.length + 1);
    const opens = [...child.children.keys()].some((below) => below !== "");
    const cell = el("button", { title: `${child.path} ${bytes(child.size)}`, disabled: !opens, onclick: () => open([...names, name]) }, el("strong", {}, name || "In this folder"), bytes(child.size));
    for (const [side, share] of Object.entries(box)) cell.style.setProperty(side, `${String(share)}%`);
    cell.style.setProperty("--hue", String(215 + 47 * index));
    map.append(cell);
  }
  const up = el("button", { disabled: names.length <= (root.children.size === 1 ? 1 : 0), onclick: () => open(names.slice(0, -1)) }, "Up");
  refill(page, el("h1", {}, up, ` ${folder.path || "/"}: ${bytes(folder.size)} cooked`), map);
}

function drawUnused(page: HTMLElement, { files, failing }: { files: [string, number][]; failing: string[] }): void {
  const total = files.reduce((sum, [, size]) => sum + size, 0);
  const list = el("ul", { ariaLabel: "Unused sources" });
  for (const [path, size] of files.sort((a, b) => b[1] - a[1])) list.append(el("li", {}, el("span", { className: "faint" }, bytes(size)), el("a", { href: linkTo(path) }, path)));
  page.replaceChildren(
    el("h1", {}, `${counted(files.length, "file")} that no scene or pak reaches: ${bytes(total)}`),
    failing.length > 0 ? el("p", { className: "warning" }, `Some may be used all the same, as there are errors in ${failing.join(", ")}.`) : "",
    files.length > 0 ? list : notice("Everything is used"),
  );
}

/** Gives what draws the report, once it is loaded. */
export async function loadReport(report: string): Promise<(page: HTMLElement) => void> {
  if (report === "sizes") {
    const root = treeOf(await get("sizes", {}));
    return (page) => drawSizes(page, root);
  }
  const unused = await get<Parameters<typeof drawUnused>[1]>("unused", {});
  return (page) => drawUnused(page, unused);
}
