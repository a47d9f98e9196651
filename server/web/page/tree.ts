// The list of assets. Only the rows in view are elements, and only the pages in view are fetched.

import { linkTo, place } from "./api";
import { Branch, type Row } from "./branch";
import { badge, baseName, el, icon, notice } from "./dom";
import { Thumbnails } from "./thumbnails";

const ROW_HEIGHT = 38;
const SPARE_ROWS = 4;
const MOST_PAGES_TO_REVEAL = 10;

export class Tree {
  private readonly root = Branch.folder("/");
  private readonly thumbnails = new Thumbnails();
  private readonly sheet = el("div");
  private readonly drawn = new Map<string, HTMLElement>();
  private shown = this.root;
  private rows: Row[] = [];
  private active = 0;
  private selected = "";

  constructor(private readonly view: HTMLElement) {
    this.root.open.set("/Content/", Branch.folder("/Content/"));
    view.onscroll = () => this.draw();
    view.onkeydown = (event) => this.onKey(event);
    new ResizeObserver(() => this.draw()).observe(view);
    view.append(this.sheet);
  }

  filter(text: string, type: string): void {
    this.shown = text || type ? new Branch("search", { text, type }) : this.root;
    this.active = this.view.scrollTop = 0;
    this.update();
  }

  async refresh(digest: string): Promise<void> {
    await Promise.all([...new Set([this.root, this.shown])].map((branch) => branch.reload()));
    this.thumbnails.version = digest;
    this.update();
  }

  forgetFailures(): void {
    this.thumbnails.forgetFailures();
    // Each row that stands for a page asks for it when it is made.
    for (const element of this.drawn.values()) element.remove();
    this.drawn.clear();
  }

  async openFirst(): Promise<void> {
    const branch = this.shown;
    while (!branch.complete && !branch.flatten()[0]?.asset) await branch.loadMore();
    this.update();
    if (this.rows[0]) this.use(this.rows[0]);
  }

  /** Marks the asset, opens the folders above it, and scrolls to it. */
  async select(path: string): Promise<void> {
    if (path === this.selected) return;
    this.selected = path;
    let branch = this.root;
    for (const step of path.matchAll(/[^/]+\/?/g)) {
      const next = path.slice(0, step.index + step[0].length);
      for (let page = 0; page < MOST_PAGES_TO_REVEAL && !branch.has(next); ++page) await branch.loadMore();
      if (next === path) break;
      const below = branch.open.get(next) ?? Branch.folder(next);
      branch.open.set(next, below);
      branch = below;
    }
    this.update();
    const index = this.rows.findIndex((row) => row.path === this.selected);
    if (index < 0) return;
    const before = this.view.scrollTop;
    this.moveTo(index);
    if (this.view.scrollTop !== before) this.view.scrollTop = index * ROW_HEIGHT - this.view.clientHeight / 2;
  }

  private update(): void {
    this.rows = this.shown.flatten();
    this.active = Math.max(0, Math.min(this.active, this.rows.length - 1));
    this.sheet.style.height = `${this.rows.length * ROW_HEIGHT}px`;
    this.view.querySelector(".notice")?.remove();
    if (this.rows.length === 0) {
      this.view.append(
        this.shown === this.root
          ? notice("Nothing is cooked yet", "Save a model or an image under assets/.")
          : notice("No asset matches", "Try fewer words, or another type."),
      );
    }
    this.draw();
  }

  private draw(): void {
    const first = Math.max(0, Math.floor(this.view.scrollTop / ROW_HEIGHT) - SPARE_ROWS);
    const rows = this.rows.slice(first, first + Math.ceil(this.view.clientHeight / ROW_HEIGHT) + 2 * SPARE_ROWS);
    const unseen = new Set(this.drawn.keys());
    for (const [offset, row] of rows.entries()) {
      const look = JSON.stringify([place().profile, row.path, row.parent.route, row.parent.query, row.asset, row.folder, !row.branch]);
      const element = this.drawn.get(look) ?? this.sheet.appendChild(this.make(row));
      this.drawn.set(look, element);
      unseen.delete(look);
      element.id = `row${first + offset}`;
      element.style.top = `${(first + offset) * ROW_HEIGHT}px`;
      element.ariaSelected = String(row.path === this.selected);
      element.classList.toggle("active", first + offset === this.active);
      element.onclick = (event) => {
        if (event.ctrlKey || event.metaKey || event.shiftKey) return;
        event.preventDefault();
        this.view.focus();
        this.active = first + offset;
        if (row.folder && (event.target as Element).closest(".twist")) this.toggle(row);
        else this.use(row);
      };
      const frame = element.querySelector(".thumb");
      if (row.asset && frame) this.thumbnails.fill(frame, row.asset);
    }
    for (const look of unseen) {
      this.drawn.get(look)?.remove();
      this.drawn.delete(look);
    }
    this.view.setAttribute("aria-activedescendant", `row${this.active}`);
  }

  private make(row: Row): HTMLElement {
    const { asset } = row;
    const element = el("a", { className: "row", role: "treeitem", tabIndex: -1, ariaLevel: String(row.depth + 1) });
    element.style.paddingLeft = `${4 + 14 * row.depth}px`;
    if (row.more) {
      element.append(el("span", { className: "thumb" }), el("span", { className: "faint" }, "Loading…"));
      // If this fails, the page is offline, and all is loaded again when it is back.
      row.parent.loadMore().then(() => this.update(), () => undefined);
      return element;
    }
    element.title = row.path;
    if (asset) element.href = linkTo(row.path);
    if (row.folder) element.ariaExpanded = String(row.branch !== undefined);
    const folder = row.path.slice(0, row.path.lastIndexOf("/"));
    element.append(
      row.parent.route === "list" ? el("span", { className: "twist" }, row.folder ? icon("twist") : "") : "",
      el("span", { className: "thumb" }, icon(asset?.type ?? (row.branch ? "open" : "folder"))),
      el(
        "span",
        { className: "names clipped" },
        baseName(row.path),
        row.parent.route === "search" && el("small", { className: "clipped" }, folder),
      ),
      asset?.stale ? badge("stale", "warning") : "",
    );
    return element;
  }

  private use(row: Row): void {
    if (row.asset) location.assign(linkTo(row.path));
    else this.toggle(row);
    this.draw();
  }

  private toggle({ parent, folder }: Row): void {
    if (folder && !parent.open.delete(folder)) parent.open.set(folder, Branch.folder(folder));
    this.update();
  }

  private moveTo(index: number): void {
    this.active = Math.max(0, Math.min(index, this.rows.length - 1));
    const top = this.active * ROW_HEIGHT;
    this.view.scrollTop = Math.min(top, Math.max(this.view.scrollTop, top + ROW_HEIGHT - this.view.clientHeight));
    this.draw();
  }

  private onKey(event: KeyboardEvent): void {
    const row = this.rows[this.active];
    if (!row || event.altKey) return;
    const page = Math.floor(this.view.clientHeight / ROW_HEIGHT);
    const steps: Record<string, number> = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, Home: -Infinity, End: Infinity };
    const step = steps[event.key];
    if (step) this.moveTo(this.active + step);
    else if (event.key === "Enter" || event.key === " ") this.use(row);
    else if (row.folder && event.key === (row.branch ? "ArrowLeft" : "ArrowRight")) this.toggle(row);
    else if (event.key === "ArrowLeft") this.moveTo(this.rows.findIndex((above) => above.branch === row.parent));
    else if (event.key === "ArrowRight") this.moveTo(this.active + 1);
    else return;
    event.preventDefault();
  }
}
