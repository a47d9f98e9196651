// Joins the panels up, and keeps them in step with the daemon and with the address.

import { Activity } from "./activity";
import { get, linkTo, linkToReport, place, takeLost, type State, type Story } from "./api";
import { showDetails } from "./details";
import { byId, counted, el, messageOf, notice } from "./dom";
import { showGraph } from "./graph";
import { Preview } from "./preview";
import { loadReport } from "./reports";
import { Tree } from "./tree";

const TYPES = [
  "model", "scene", "mesh", "material", "texture", "sprites", "clip", "skeleton", "data", "raw",
];

const REPORTS = ["sizes", "unused"];
/** The daemon answers within a second, unless it is frozen. */
const SECONDS_TO_ANSWER = 6;

const search = byId<HTMLInputElement>("search");
const type = byId<HTMLSelectElement>("type");
const profiles = byId<HTMLSelectElement>("profile");
const tree = new Tree(byId("tree"));
const preview = new Preview(byId("stage"), byId("tools"));
const activity = new Activity(byId("activity"));

let latestShow = 0;
let shownStory = "";
let mostPending = 0;
let wantedDigest: { digest: string } | undefined;

async function showAsset(): Promise<void> {
  const turn = ++latestShow;
  const { name, profile, report } = place();
  for (const each of REPORTS) Object.assign(byId(each), { href: linkToReport(each), ariaCurrent: each === report ? "page" : null });
  byId("report").hidden = !report;
  byId("preview").hidden = report !== "";
  try {
    const draw = report ? await loadReport(report) : null;
    const story = name ? await get<Story>("asset", { name }) : null;
    if (turn !== latestShow) return;
    draw?.(byId("report"));
    if (story?.renamed) return location.replace(linkTo(story.renamed));
    if (shownStory === JSON.stringify([name, profile, story])) return;
    shownStory = JSON.stringify([name, profile, story]);
    showDetails(byId("details"), name, story);
    showGraph(byId("graph"), story?.asset ?? null);
    preview.show(story);
    await tree.select(story?.asset?.path ?? "");
  } catch (error) {
    if (turn !== latestShow) return;
    shownStory = "";
    byId("details").replaceChildren(notice("This could not be loaded", messageOf(error)));
  }
}

function showHeader(state: State): void {
  document.title = `${state.project} · contentd`;
  byId("project").textContent = state.project;
  if (profiles.length !== state.profiles.length) profiles.replaceChildren(...state.profiles.map((name) => el("option", {}, name)));
  profiles.value = state.profile;
  profiles.hidden = false;

  const pending = state.queue.count;
  mostPending = pending === 0 ? 0 : Math.max(mostPending, pending);
  Object.assign(byId("progress"), { hidden: pending === 0 || state.manual, max: mostPending + 1, value: mostPending - pending });
  const doing = pending === 0 ? "Up to date" : `${counted(pending, "source")} ${state.manual ? "waiting for a cook" : "to cook"}`;
  const errors = state.errors > 0 ? `, with ${counted(state.errors, "error")}` : "";
  const isConfigBroken = state.problems.items.some(({ source, severity }) => source === "content.toml" && severity === "error");
  setStatus(`${isConfigBroken && pending === 0 ? "content.toml needs mending" : doing}${errors} · ${counted(state.assets, "asset")} · generation ${state.generation}`, pending > 0 ? "busy" : errors && "broken");
}

function setStatus(text: string, className: string): void {
  const status = byId("status");
  if (status.textContent !== text) status.textContent = text;
  status.className = className;
}

function setOffline(reason: string): void {
  Object.assign(byId("offline"), {
    hidden: !reason,
    textContent: `contentd does not answer (${reason}). What you see may be out of date. Trying again…`,
  });
  document.body.classList.toggle("offline", reason !== "");
  if (reason) setStatus("Disconnected", "broken");
}

function forgetFailures(): void {
  shownStory = "";
  preview.forgetFailures();
  tree.forgetFailures();
}

/** One at a time, and never waited for, so that a frozen daemon is noticed in the middle of one. */
async function refresh(digest: string): Promise<void> {
  const isRunning = wantedDigest !== undefined;
  wantedDigest = { digest };
  while (!isRunning && wantedDigest) {
    const wanted: { digest: string } = wantedDigest;
    await Promise.allSettled([showAsset(), tree.refresh(wanted.digest)]);
    if (wanted === wantedDigest) wantedDigest = undefined;
  }
}

/** Each request waits a moment for a new generation, so a save shows at once. */
async function follow(): Promise<never> {
  let generation = -1;
  let revision = "";
  for (;;) {
    try {
      const state = await get<State>("state", { generation }, SECONDS_TO_ANSWER);
      generation = state.generation;
      setOffline("");
      showHeader(state);
      activity.show(state);
      // An asset becomes stale with no new generation.
      const now = JSON.stringify([state.profile, generation, state.digest, state.problems, state.queue.items.slice(0, 8)]);
      const lost = takeLost();
      if (lost) forgetFailures();
      if (now !== revision || lost) void refresh(state.digest);
      revision = now;
    } catch (error) {
      setOffline(messageOf(error));
      revision = "";
      await new Promise((resume) => setTimeout(resume, 1000));
    }
    if (document.hidden) await new Promise((resume) => document.addEventListener("visibilitychange", resume, { once: true }));
  }
}

function setTheme(theme: string): void {
  const other = theme === "dark" ? "light" : "dark";
  document.documentElement.dataset.theme = theme;
  byId("theme").textContent = other === "dark" ? "Dark" : "Light";
  byId("theme").onclick = () => {
    localStorage.setItem("theme", other);
    setTheme(other);
  };
}

setTheme(localStorage.getItem("theme") ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light"));
type.append(...TYPES.map((name) => el("option", { value: name }, name.replace(/^./, (first) => first.toUpperCase()))));
search.oninput = type.onchange = () => tree.filter(search.value.trim(), type.value);
search.onkeydown = (event) => {
  if (event.key === "ArrowDown") byId("tree").focus();
  if (event.key === "Enter") void tree.openFirst();
};
profiles.onchange = () => location.assign(place().report ? linkToReport(place().report, profiles.value) : linkTo(place().name, profiles.value));
window.onhashchange = () => void showAsset();
window.onkeydown = (event) => {
  if (event.key !== "/" || event.target === search) return;
  event.preventDefault();
  search.select();
};
void follow();
