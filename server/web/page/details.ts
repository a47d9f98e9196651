// An asset's names, sizes, settings, and why it last cooked.

import { linkTo, type CookedAsset, type Setting, type Story } from "./api";
import { badge, baseName, bytes, el, notice, refill } from "./dom";

type Line = [string, ...(Node | string)[]];

/** It wraps after its slashes. */
function pathText(path: string): HTMLElement {
  return el("code", {}, ...path.split(/(?<=\/)/).flatMap((step) => [step, el("wbr")]));
}

function copyable(label: string, text: string): Line {
  const code = pathText(text);
  const button = el("button", { ariaLabel: `Copy ${label}` }, "Copy");
  button.onclick = () =>
    navigator.clipboard.writeText(text).then(
      () => (button.textContent = "Copied"),
      () => getSelection()?.selectAllChildren(code),
    );
  button.onblur = () => (button.textContent = "Copy");
  return [label, code, button];
}

function table(lines: Line[]): HTMLElement {
  return el("dl", {}, ...lines.flatMap(([label, ...value]) => [el("dt", {}, label), el("dd", {}, ...value)]));
}

function section(title: string, ...content: (Node | false)[]): HTMLElement {
  return el("section", {}, el("h2", {}, title), ...content);
}

function describe(asset: CookedAsset): HTMLElement[] {
  const names = Object.entries({ Path: asset.path, Key: asset.key, GUID: asset.guid, Source: asset.source, Link: location.origin + location.pathname + linkTo(asset.guid || asset.path) });
  const total = asset.totalSize > asset.size ? `; ${bytes(asset.totalSize)} with all that it needs` : "";
  return [
    section("Names", table(names.filter(([, text]) => text).map(([label, text]) => copyable(label, text)))),
    section("Cooked", table([["Size", bytes(asset.size) + total], ...asset.facts])),
  ];
}

let showsDefaults = false;

function settingsTable(settings: Setting[]): HTMLElement {
  return table(settings.map(({ name, value, help, place }) => [name, el("span", { title: help }, el("code", {}, value), place && el("small", { className: "faint" }, ` from ${place}`))]));
}

function describeSettings(settings: Setting[]): HTMLElement {
  const isPlain = (setting: Setting): boolean => setting.origin === "default" || setting.origin === "version";
  const [own, plain] = [settings.filter((setting) => !isPlain(setting)), settings.filter(isPlain)];
  const rest = el("details", { open: showsDefaults }, el("summary", {}, `${plain.length} defaults`), settingsTable(plain));
  rest.ontoggle = () => (showsDefaults = rest.open);
  return section("Settings", own.length > 0 && settingsTable(own), plain.length > 0 && rest);
}

export function showDetails(view: HTMLElement, name: string, story: Story | null): void {
  if (!story) return view.replaceChildren(notice("", "An asset's names, settings and history show here."));
  const { asset, problems, settings } = story;
  const heading = el(
    "section",
    {},
    el("h1", {}, baseName(asset?.path ?? name)),
    asset !== null && badge(asset.type, "faint"),
    badge(story.state, story.state),
    asset?.stale === true && badge("stale", "warning"),
    asset?.stale === true && el("p", { className: "warning" }, "Its source no longer cooks. This is the last good version."),
    ...problems.items.map(({ severity, line, message, code }) => el("p", { className: severity }, `${line > 0 ? `Line ${line}: ` : ""}${message} [${code}]`)),
  );
  const why: Line[] = [["Because", story.reason]];
  if (story.generation > 0) why.push(["Generation", String(story.generation)]);
  if (story.inputs.length > 0) why.push(["It read", el("div", {}, ...story.inputs.map((path) => el("div", {}, pathText(path))))]);
  refill(
    view,
    heading,
    ...(asset ? describe(asset) : []),
    settings.length > 0 ? describeSettings(settings) : "",
    section(/^(cooked|failing)$/.test(story.state) && story.generation > 0 ? "Why it last cooked" : `Why it is ${story.state}`, table(why)),
  );
}
