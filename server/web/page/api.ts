// What server/web/browser.cc answers.

export interface Some<T> {
  items: T[];
  count: number;
}

export interface Asset {
  path: string;
  key: string;
  guid: string;
  type: string;
  source: string;
  stale: boolean;
}

export interface CookedAsset extends Asset {
  size: number;
  totalSize: number;
  version: string;
  facts: [string, string][];
  lods: number;
  mips: [number, number][];
  layers: number;
  isCube: boolean;
  isHdr: boolean;
  /** An atlas's, with the name and the rectangle of each sprite. */
  pages: { key: string; sprites: [string, number, number, number, number][] }[];
  text: string;
  isTextCut: boolean;
  needs: Some<Asset>;
  users: Some<Asset>;
}

export interface Problem {
  severity: string;
  code: string;
  source: string;
  message: string;
  line: number;
}

export interface Setting {
  name: string;
  value: string;
  help: string;
  origin: string;
  place: string;
}

export interface Story {
  asset: CookedAsset | null;
  state: string;
  source: string;
  reason: string;
  generation: number;
  inputs: string[];
  settings: Setting[];
  /** The path that a missing one has now. */
  renamed: string;
  problems: Some<Problem>;
}

export interface Listing {
  assets: Asset[];
  folders: string[];
  next: string;
}

export interface State {
  project: string;
  profile: string;
  profiles: string[];
  generation: number;
  digest: string;
  assets: number;
  manual: boolean;
  queue: Some<string>;
  problems: Some<Problem>;
  errors: number;
  mounts: { id: number; path: string; mount: string }[];
  clients: string[];
}

type Query = Record<string, string | number>;

/** The address's fragment says what is shown, so each asset has a link. */
export function place(): { name: string; profile: string; report: string } {
  const fragment = new URLSearchParams(location.hash.slice(1));
  return { name: fragment.get("asset") ?? "", profile: fragment.get("profile") ?? "", report: fragment.get("report") ?? "" };
}

function link(key: string, value: string, profile: string): string {
  return `#${key}=${encodeURIComponent(value).replaceAll("%2F", "/")}${profile ? `&profile=${encodeURIComponent(profile)}` : ""}`;
}

export function linkTo(name: string, profile = place().profile): string {
  return link("asset", name, profile);
}

export function linkToReport(report: string, profile = place().profile): string {
  return link("report", report, profile);
}

export function urlOf(route: string, query: Query): string {
  const pairs = Object.entries({ profile: place().profile, ...query });
  // The page's own address may hold a password, which a relative one would inherit.
  const base = `${location.origin}${location.pathname}api/${route}`;
  return `${base}?${pairs.map(([key, value]) => `${key}=${encodeURIComponent(value)}`).join("&")}`;
}

const UNAVAILABLE = 503;
let wasLost = false;

/** Whether a request has gone unanswered since the last call. What it was for must be loaded again. */
export function takeLost(): boolean {
  const lost = wasLost;
  wasLost = false;
  return lost;
}

export function noteLost(): void {
  wasLost = true;
}

export async function fetchWhole(url: string, seconds = 60): Promise<Blob> {
  const answer = async (): Promise<[Response, Blob]> => {
    const response = await fetch(url, { signal: AbortSignal.timeout(1000 * seconds) });
    return [response, await response.blob()];
  };
  const [response, body] = await answer().catch((error: unknown) => {
    noteLost();
    throw error;
  });
  if (response.status === UNAVAILABLE) noteLost();
  if (!response.ok) throw new Error((await body.text()).trim());
  return body;
}

export function request(route: string, query: Query): Promise<Blob> {
  return fetchWhole(urlOf(route, query));
}

export async function get<T>(route: string, query: Query, seconds?: number): Promise<T> {
  return JSON.parse(await (await fetchWhole(urlOf(route, query), seconds)).text()) as T;
}
