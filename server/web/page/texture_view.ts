// A texture, by mip and by channel. Every mip is drawn at one size, with its texels left sharp.

import { urlOf, type CookedAsset } from "./api";
import { choice, el, notice } from "./dom";

const CHANNELS = ["rgba", "rgb", "r", "g", "b", "a"];

export class TextureView {
  private readonly image = el("img", { alt: "The cooked texture" });
  private readonly frame = el("div", { className: "picture" }, this.image);
  private key = "";
  private mip = 0;
  private channels = "rgba";

  constructor(
    private readonly stage: HTMLElement,
    private readonly tools: HTMLElement,
  ) {
    this.image.onload = () => this.fit();
    this.image.onerror = () => this.frame.replaceChildren(notice("The texture could not be loaded"));
    new ResizeObserver(() => this.fit()).observe(this.frame);
  }

  show(asset: CookedAsset): void {
    if (asset.key !== this.key) {
      [this.key, this.mip, this.channels] = [asset.key, 0, "rgba"];
      this.frame.replaceChildren(notice("Loading…"));
    }
    this.mip = Math.min(this.mip, asset.mips.length - 1);
    const buttons = CHANNELS.map((channels) => el("button", { onclick: () => load(this.mip, channels) }, channels.toUpperCase()));
    const load = (mip: number, channels: string): void => {
      [this.mip, this.channels] = [mip, channels];
      buttons.forEach((button, index) => (button.ariaPressed = String(CHANNELS[index] === channels)));
      this.image.src = urlOf("texture", { name: asset.key, mip, channels, version: asset.version });
    };
    const mips = asset.mips.map(([width, height], mip) => `Mip ${mip}: ${width} × ${height}`);
    this.tools.replaceChildren(choice("Mip", mips, this.mip, (mip) => load(mip, this.channels)), ...buttons);
    this.stage.replaceChildren(this.frame);
    load(this.mip, this.channels);
  }

  private fit(): void {
    const { naturalWidth: width, naturalHeight: height, complete, style } = this.image;
    if (!complete || width === 0) return;
    const scale = Math.min(this.frame.clientWidth / width, this.frame.clientHeight / height);
    Object.assign(style, { width: `${width * scale}px`, height: `${height * scale}px`, imageRendering: scale > 1 ? "pixelated" : "auto" });
    this.frame.replaceChildren(this.image);
  }
}
