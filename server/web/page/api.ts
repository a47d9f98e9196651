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
  text: string;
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

export interface Story {
  asset: CookedAsset | null;
  state: string;
  source: string;
  reason: string;
  generation: number;
  inputs: string[];
  settings: [string, string][];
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
export function place(): { name: string; profile: string } {
  const fragment = new URLSearchParams(location.hash.slice(1));
  return { name: fragment.get("asset") ?? "", profile: fragment.get("profile") ?? "" };
}

export function linkTo(name: string, profile = place().profile): string {
  const asset = encodeURIComponent(name).replaceAll("%2F", "/");
  return `#asset=${asset}${profile ? `&profile=${encodeURIComponent(profile)}` : ""}`;
}

export function urlOf(route: string, query: Query): string {
  const pairs = Object.entries({ profile: place().profile, ...query });
  // The page's own address may hold a password, which a relative one would inherit.
  const base = `${location.origin}${location.pathname}api/${route}`;
  return `${base}?${pairs.map(([key, value]) => `${key}=${encodeURIComponent(value)}`).join("&")}`;
}

export async function request(route: string, query: Query): Promise<Response> {
  const response = await fetch(urlOf(route, query), { signal: AbortSignal.timeout(60_000) });
  if (!response.ok) throw new Error((await response.text()).trim());
  return response;
}

export async function get<T>(route: string, query: Query): Promise<T> {
  return (await (await request(route, query)).json()) as T;
}
