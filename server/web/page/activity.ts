// The drawer of problems, the queue, mounts and clients.

import { linkTo, place, type Some, type State } from "./api";
import { badge, el } from "./dom";

type Cells = (Node | string)[];

interface Tab {
  title: string;
  empty: string;
  lines: (state: State) => Some<Cells>;
}

function all(items: Cells[]): Some<Cells> {
  return { items, count: items.length };
}

function faint(text: string): HTMLElement {
  return el("span", { className: "faint" }, text);
}

const TABS: Tab[] = [
  {
    title: "Problems",
    empty: "No errors and no warnings.",
    lines: ({ problems }) => ({
      count: problems.count,
      items: problems.items.map(({ severity, source, line, message, code }) => [
        badge(severity, severity),
        el("a", { href: linkTo(source) }, line > 0 ? `${source}:${line}` : source),
        el("span", {}, `${message} `, faint(`[${code}]`)),
      ]),
    }),
  },
  {
    title: "Queue",
    empty: "Nothing is waiting to be cooked.",
    lines: ({ queue }) => ({ count: queue.count, items: queue.items.map((source) => [el("a", { href: linkTo(source) }, source)]) }),
  },
  {
    title: "Mounts",
    empty: "Nothing is mounted.",
    lines: ({ mounts }) =>
      all(mounts.map(({ id, path, mount }) => [el("code", {}, `0x${id.toString(16).padStart(4, "0")}`), path, faint(mount ? `cooked to ${mount}` : "cooked elsewhere")])),
  },
  {
    title: "Clients",
    empty: "No game or editor is following changes.",
    lines: ({ clients }) => all(clients.map((peer) => [/^ipv/.test(peer) ? decodeURIComponent(peer.slice(5)) : "On this machine, through the project's socket"])),
  },
];

export class Activity {
  private readonly list = el("ul", { hidden: true, tabIndex: 0 });
  private readonly buttons = TABS.map((tab) => el("button", { onclick: () => this.toggle(tab) }, tab.title));
  private chosen?: Tab;
  private state?: State;
  private drawn = "";

  constructor(view: HTMLElement) {
    view.append(el("div", { role: "group", ariaLabel: "Activity" }, ...this.buttons), this.list);
  }

  show(state: State): void {
    this.state = state;
    const now = JSON.stringify([place().profile, this.chosen?.title, state.problems, state.queue, state.mounts, state.clients]);
    if (now === this.drawn) return;
    this.drawn = now;
    for (const [index, tab] of TABS.entries()) {
      const { items, count } = tab.lines(state);
      const tone = index > 0 || count === 0 ? "faint" : state.errors > 0 ? "error" : "warning";
      this.buttons[index]?.replaceChildren(`${tab.title} `, badge(count.toLocaleString("en"), tone));
      this.buttons[index]?.setAttribute("aria-pressed", String(tab === this.chosen));
      if (tab !== this.chosen) continue;
      if (count === 0) items.push([faint(tab.empty)]);
      else if (count > items.length) items.push([faint(`and ${count - items.length} more`)]);
      this.list.replaceChildren(...items.map((cells) => el("li", {}, ...cells)));
      this.list.ariaLabel = tab.title;
    }
    this.list.hidden = !this.chosen;
  }

  private toggle(tab: Tab): void {
    this.chosen = tab === this.chosen ? undefined : tab;
    if (this.state) this.show(this.state);
  }
}
