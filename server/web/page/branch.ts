// The part of the tree that has been asked for: a folder, or the results of a search.

import { get, type Asset, type Listing } from "./api";

export interface Row {
  path: string;
  depth: number;
  asset?: Asset;
  /** What it opens: itself, or a model's parts. */
  folder?: string;
  /** That folder, while it is open. */
  branch?: Branch;
  parent: Branch;
  /** It stands for the pages that are not loaded yet. */
  more?: boolean;
}

interface Entry {
  path: string;
  asset?: Asset;
}

/** A search has no folders, and an order of its own. */
function entriesOf(listing: Listing): Entry[] {
  const assets = listing.assets.map((asset) => ({ path: asset.path, asset }));
  const entries: Entry[] = [...assets, ...listing.folders.map((path) => ({ path }))];
  return listing.folders.length === 0 ? entries : entries.sort((a, b) => (a.path < b.path ? -1 : 1));
}

function isPlainFolder(entry: Entry): boolean {
  return !entry.asset && !entry.path.endsWith(".parts/");
}

export class Branch {
  readonly open = new Map<string, Branch>();
  private entries: Entry[] = [];
  private pages = 0;
  private next = "";
  private busy: Promise<void> = Promise.resolve();

  constructor(
    readonly route: "list" | "search",
    readonly query: Record<string, string>,
  ) {}

  static folder(folder: string): Branch {
    return new Branch("list", { folder });
  }

  get complete(): boolean {
    return this.pages > 0 && this.next === "";
  }

  has(path: string): boolean {
    return this.entries.some((entry) => entry.path === path);
  }

  /** Calls made while a page is on its way ask for that same page. */
  loadMore(): Promise<void> {
    const pages = this.pages;
    return this.inTurn(async () => {
      if (pages !== this.pages || this.complete) return;
      const listing = await get<Listing>(this.route, { ...this.query, after: this.next });
      this.entries.push(...entriesOf(listing));
      this.next = listing.next;
      ++this.pages;
    });
  }

  /** Asks again for all that is loaded, here and in the open folders. */
  async reload(): Promise<void> {
    await this.inTurn(async () => {
      const entries: Entry[] = [];
      let next = "";
      for (let page = 0; page === 0 || (next && page < this.pages); ++page) {
        const listing = await get<Listing>(this.route, { ...this.query, after: next });
        entries.push(...entriesOf(listing));
        next = listing.next;
      }
      [this.entries, this.next, this.pages] = [entries, next, Math.max(this.pages, 1)];
    });
    await Promise.all([...this.open.values()].map((branch) => branch.reload()));
  }

  flatten(rows: Row[] = [], depth = 0): Row[] {
    // Folders go first only if no later page can add one above what is in view.
    const sorts = this.pages === 1 && this.complete;
    const entries = sorts ? [...this.entries.filter(isPlainFolder), ...this.entries.filter((entry) => !isPlainFolder(entry))] : this.entries;
    const paths = new Set(this.route === "list" ? entries.map((entry) => entry.path) : []);
    for (const { path, asset } of entries) {
      // A model's row stands for its companion and its parts too.
      const owner = path.replace(/\.(parts\/|model\.nodes)$/, ".model");
      if (owner !== path && paths.has(owner)) continue;
      const parts = path.replace(/\.model$/, ".parts/");
      const folder = !asset ? path : parts !== path && paths.has(parts) ? parts : undefined;
      const branch = this.open.get(folder ?? "");
      rows.push({ path, asset, depth, folder, branch, parent: this });
      branch?.flatten(rows, depth + 1);
    }
    if (!this.complete) rows.push({ path: `more ${this.query.folder} ${this.pages}`, depth, parent: this, more: true });
    return rows;
  }

  private inTurn(work: () => Promise<void>): Promise<void> {
    return (this.busy = this.busy.then(work, work));
  }
}
