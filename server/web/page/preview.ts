// Chooses how to show an asset.

import type { Story } from "./api";
import { el, messageOf, notice } from "./dom";
import { ModelView } from "./model_view";
import { TextureView } from "./texture_view";

export class Preview {
  private readonly textures: TextureView;
  private models?: ModelView;
  private key = "";
  private version = "";

  constructor(
    private readonly stage: HTMLElement,
    private readonly tools: HTMLElement,
  ) {
    this.textures = new TextureView(stage, tools);
  }

  show(story: Story | null): void {
    const asset = story?.asset;
    if (asset && asset.version === this.version) return;
    const isNew = asset?.key !== this.key;
    [this.key, this.version] = [asset?.key ?? "", asset?.version ?? ""];
    this.models?.cancel();
    if (!story) return this.put(notice("Choose an asset", "Press / to search. Arrow keys and Enter go through the list."));
    if (!asset) return this.put(notice(story.state === "pending" ? "Waiting to be cooked" : "Nothing was cooked", story.problems.items[0]?.message ?? story.reason));
    if (asset.text) return this.put(el("pre", { tabIndex: 0 }, asset.text));
    if (asset.mips.length > 0) return this.textures.show(asset);
    if (/^(texture|raw|data)$/.test(asset.type)) return this.put(notice("No preview", "This file is passed on as it is."));
    if (isNew) this.put(notice("Loading…"));
    const draw = async (): Promise<void> => (this.models ??= new ModelView(this.stage, this.tools)).show(asset);
    draw().catch((error: unknown) => {
      if (this.version !== asset.version) return;
      this.version = "";
      this.put(notice("This could not be drawn", messageOf(error)));
    });
  }

  private put(content: HTMLElement): void {
    this.stage.replaceChildren(content);
    this.tools.replaceChildren();
  }
}
