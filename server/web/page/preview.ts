// Chooses how to show an asset.

import type { Story } from "./api";
import { badge, el, messageOf, notice } from "./dom";
import { ModelView } from "./model_view";
import { TextureView } from "./texture_view";

const TITLES: Record<string, string> = { pending: "Waiting to be cooked", read: "This is no asset", ignored: "This is not cooked", failing: "This has errors" };

export class Preview {
  private readonly textures: TextureView;
  private models?: ModelView;
  private key = "";
  private version = "";
  private hasFailed = false;

  constructor(
    private readonly stage: HTMLElement,
    private readonly tools: HTMLElement,
  ) {
    this.textures = new TextureView(stage, tools, (error) => this.fail(error));
  }

  show(story: Story | null): void {
    const asset = story?.asset;
    if (asset && asset.version === this.version) return;
    const isNew = asset?.key !== this.key;
    [this.key, this.version] = [asset?.key ?? "", asset?.version ?? ""];
    this.hasFailed = false;
    this.models?.cancel();
    this.textures.cancel();
    if (!story) return this.put(notice("Choose an asset", "Press / to search. Arrow keys and Enter go through the list."));
    if (!asset) return this.put(notice(TITLES[story.state] ?? "Nothing was cooked", story.problems.items[0]?.message ?? story.reason));
    if (asset.text) {
      this.put(el("pre", { tabIndex: 0, className: asset.isTextCut ? "cut" : "" }, asset.text));
      if (asset.isTextCut) this.tools.append(badge("Only the start is shown; contentctl extract gives all of it", "warning"));
      return;
    }
    if (asset.mips.length > 0 || asset.pages.length > 0) return this.textures.show(asset);
    if (asset.type === "sprites") return this.put(notice("This atlas has no sprites"));
    if (/^(texture|raw|data)$/.test(asset.type)) return this.put(notice("No preview", "This file is passed on as it is."));
    if (isNew) this.put(notice("Loading…"));
    const draw = async (): Promise<void> => (this.models ??= new ModelView(this.stage, this.tools, (error) => this.fail(error))).show(asset);
    draw().catch((error: unknown) => this.fail(error));
  }

  forgetFailures(): void {
    if (this.hasFailed) this.version = "";
  }

  private fail(error: unknown): void {
    this.hasFailed = true;
    this.put(notice("This could not be drawn", messageOf(error)));
  }

  private put(content: HTMLElement): void {
    this.stage.replaceChildren(content);
    this.tools.replaceChildren();
  }
}
