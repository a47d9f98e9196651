// A texture or an atlas, by mip, layer and channel. Every mip is drawn at one size, with its texels left sharp.
import { request, type CookedAsset } from "./api";
import { choice, el, notice, refill } from "./dom";

const CHANNELS = ["rgba", "rgb", "r", "g", "b", "a"];
const FACES = ["+X", "−X", "+Y", "−Y", "+Z", "−Z"];
const STOPS = [-12, -8, -6, -4, -3, -2, -1, 0, 1, 2, 3, 4, 6, 8];
const MOST_TEXELS_AT_FIRST = 4096 ** 2;

interface Choices {
  mip: number;
  /** From 1, or 0 for all. */
  layer: number;
  page: number;
  stops: number;
  channels: string;
}

function firstChoices(asset?: CookedAsset): Choices {
  const mip = asset?.mips.findIndex(([width, height]) => asset.layers === 1 || width * height * asset.layers <= MOST_TEXELS_AT_FIRST) ?? 0;
  return { mip: Math.max(mip, 0), layer: 0, page: 0, stops: 0, channels: "rgba" };
}

export class TextureView {
  private readonly frame = el("div", { className: "picture" });
  private image?: HTMLImageElement;
  private key = "";
  private choices = firstChoices();
  private turn = 0;

  constructor(
    private readonly stage: HTMLElement,
    private readonly tools: HTMLElement,
    private readonly fail: (error: unknown) => void,
  ) {
    new ResizeObserver(() => this.fit()).observe(this.frame);
  }

  /** Drops whatever is still loading. */
  cancel(): void {
    ++this.turn;
  }

  show(asset: CookedAsset, chosen: Partial<Choices> = {}): void {
    if (asset.key !== this.key) {
      [this.key, this.choices] = [asset.key, firstChoices(asset)];
      this.frame.replaceChildren(notice("Loading…"));
    }
    const now = Object.assign(this.choices, chosen);
    now.mip = Math.max(0, Math.min(now.mip, asset.mips.length - 1));
    now.page = Math.max(0, Math.min(now.page, asset.pages.length - 1));
    now.layer = Math.min(now.layer, asset.layers);
    this.showTools(asset);
    if (!this.frame.isConnected) this.stage.replaceChildren(this.frame);
    const turn = ++this.turn;
    this.load(asset, turn).catch((error: unknown) => turn === this.turn && this.fail(error));
  }

  private showTools(asset: CookedAsset): void {
    const now = this.choices;
    const mips = asset.mips.map(([width, height], mip) => `Mip ${mip}: ${width} × ${height}`);
    const layers = asset.isCube ? FACES : Array.from({ length: asset.layers }, (_, layer) => `Layer ${layer}`);
    const pages = asset.pages.map((_, page) => `Page ${page}`);
    const exposures = STOPS.map((stops) => `Exposure ${stops > 0 ? "+" : ""}${stops}`);
    refill(
      this.tools,
      mips.length > 0 ? choice("Mip", mips, now.mip, (mip) => this.show(asset, { mip })) : choice("Page", pages, now.page, (page) => this.show(asset, { page })),
      layers.length > 1 ? choice("Layer", ["All", ...layers], now.layer, (layer) => this.show(asset, { layer })) : "",
      asset.isHdr ? choice("Exposure", exposures, STOPS.indexOf(now.stops), (index) => this.show(asset, { stops: STOPS[index] })) : "",
      ...CHANNELS.map((channels) => el("button", { ariaPressed: String(channels === now.channels), onclick: () => this.show(asset, { channels }) }, channels.toUpperCase())),
    );
  }

  private async load(asset: CookedAsset, turn: number): Promise<void> {
    const page = asset.pages[this.choices.page];
    const image = el("img", { alt: "The cooked texture", src: URL.createObjectURL(await request("texture", { ...this.choices, name: page?.key ?? asset.key })) });
    await image.decode().finally(() => URL.revokeObjectURL(image.src));
    if (turn !== this.turn) return;
    const sheet = el("div", { className: "sheet" }, (this.image = image));
    const [across, down] = [100 / image.naturalWidth, 100 / image.naturalHeight];
    for (const [name, x, y, width, height] of page?.sprites ?? []) {
      const outline = sheet.appendChild(el("span", { className: "sprite", title: `${name}: ${width} × ${height}` }));
      Object.assign(outline.style, { left: `${x * across}%`, top: `${y * down}%`, width: `${width * across}%`, height: `${height * down}%` });
    }
    this.fit();
    this.frame.replaceChildren(sheet);
  }

  private fit(): void {
    if (!this.image) return;
    const { naturalWidth: width, naturalHeight: height, style } = this.image;
    const scale = Math.min(this.frame.clientWidth / width, this.frame.clientHeight / height);
    Object.assign(style, { width: `${width * scale}px`, height: `${height * scale}px`, imageRendering: scale > 1 ? "pixelated" : "auto" });
  }
}
