// Small pictures of the assets in view, made one at a time.

import type { Object3D } from "three";
import { request, type Asset } from "./api";
import { el } from "./dom";
import { dispose, loadSubject } from "./subject";
import { Studio } from "./studio";

const SIDE = 64;
const MOST_KEPT = 2000;

export class Thumbnails {
  /** Of the content. Pictures of another version are shown until they are made again. */
  version = "";
  private readonly made = new Map<string, { version: string; url: string }>();
  private readonly wanted = new Map<Element, Asset>();
  private studio?: Studio;
  private last?: Object3D;
  private working = false;

  fill(frame: Element, asset: Asset): void {
    if (!/^(texture|model|scene|mesh|material.*)$/.test(asset.type)) return;
    const known = this.made.get(asset.key);
    if (known?.url && frame.querySelector("img")?.src !== known.url) frame.replaceChildren(el("img", { src: known.url, alt: "" }));
    if (known?.version === this.version) return;
    this.wanted.set(frame, asset);
    if (!this.working) void this.work();
  }

  forgetFailures(): void {
    for (const [key, { url }] of this.made) if (!url) this.made.delete(key);
  }

  private async work(): Promise<void> {
    this.working = true;
    for (const [frame, asset] of this.wanted) {
      // Rows that are only scrolled past are gone by then.
      if (frame.isConnected) await new Promise((resume) => setTimeout(resume, 15));
      this.wanted.delete(frame);
      if (!frame.isConnected) continue;
      const version = this.version;
      // One that cannot be drawn keeps its icon.
      const picture = await this.draw(asset).catch(() => null);
      this.forget(asset.key);
      this.made.set(asset.key, { version, url: picture ? URL.createObjectURL(picture) : "" });
      if (this.made.size > MOST_KEPT) this.forget(this.made.keys().next().value ?? "");
      this.fill(frame, asset);
    }
    this.working = false;
  }

  private forget(key: string): void {
    URL.revokeObjectURL(this.made.get(key)?.url ?? "");
    this.made.delete(key);
  }

  private async draw(asset: Asset): Promise<Blob | null> {
    if (asset.type === "texture") return request("texture", { name: asset.key, side: SIDE });
    const studio = (this.studio ??= new Studio());
    const { object, markers } = await loadSubject(asset, 0, 2 * SIDE);
    for (const marker of markers) marker.visible = false;
    studio.resize(SIDE, SIDE);
    studio.scene.add(object);
    studio.frame(object, 1);
    studio.render();
    const picture = new Promise<Blob | null>((done) => studio.canvas.toBlob(done));
    // Only now, so that the shaders that the two share are not compiled again.
    if (this.last) dispose(this.last);
    this.last = object.removeFromParent();
    return picture;
  }
}
