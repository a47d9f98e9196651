// A model, scene, mesh or material in 3D. It draws only when something moves.

import { AnimationMixer, Spherical } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import type { CookedAsset } from "./api";
import { choice, counted, el, refill } from "./dom";
import { Studio } from "./studio";
import { dispose, loadSubject, type Subject } from "./subject";

const TEXTURE_SIDE = 1024;

export class ModelView {
  private readonly studio = new Studio();
  private readonly controls = new OrbitControls(this.studio.camera, this.studio.canvas);
  private subject?: Subject;
  private mixer?: AnimationMixer;
  private key = "";
  private lod = 0;
  private clip = "";
  private showsMarkers = true;
  private turn = 0;
  private lastTime = 0;
  private drawing = false;

  constructor(
    private readonly stage: HTMLElement,
    private readonly tools: HTMLElement,
    private readonly fail: (error: unknown) => void,
  ) {
    const { canvas } = this.studio;
    Object.assign(canvas, { tabIndex: 0, ariaLabel: "3D view. Arrow keys turn it, + and - zoom, and F frames it." });
    canvas.onkeydown = (event) => this.onKey(event);
    this.controls.addEventListener("change", () => this.redraw());
    new ResizeObserver(() => this.fit()).observe(stage);
  }

  /** Drops whatever is still loading. */
  cancel(): void {
    ++this.turn;
  }

  /** A new version of the same asset keeps the camera, the level and the clip. */
  async show(asset: CookedAsset): Promise<void> {
    const turn = ++this.turn;
    const isNew = asset.key !== this.key;
    const lod = isNew ? 0 : Math.min(this.lod, asset.lods);
    const subject = await loadSubject(asset, lod, TEXTURE_SIDE).catch((error: unknown) => {
      if (turn === this.turn) throw error;
    });
    if (!subject) return;
    if (turn !== this.turn) return dispose(subject.object);
    if (this.subject) dispose(this.subject.object);
    [this.subject, this.key, this.lod] = [subject, asset.key, lod];
    this.studio.scene.add(subject.object);
    this.studio.measure(subject.object);
    if (!this.studio.canvas.isConnected) this.stage.replaceChildren(this.studio.canvas);
    this.fit();
    if (isNew) {
      this.clip = asset.type.endsWith("clip") ? (subject.clips[0]?.name ?? "") : "";
      this.frame();
    }
    this.showTools(asset, subject);
    this.play(subject, this.clip);
  }

  private showTools(asset: CookedAsset, subject: Subject): void {
    const clips = subject.clips.map((clip) => clip.name);
    const levels = Array.from({ length: asset.lods + 1 }, (_, level) => `LOD ${level}`);
    const chooseLevel = (level: number): void => {
      this.lod = level;
      this.show(asset).catch(this.fail);
    };
    const chooseClip = (index: number): void => this.play(subject, clips[index - 1] ?? "");
    const markers = el("button", { onclick: () => showMarkers(!this.showsMarkers) }, "Colliders and sockets");
    const showMarkers = (shown: boolean): void => {
      markers.ariaPressed = String((this.showsMarkers = shown));
      for (const marker of subject.markers) marker.visible = shown;
      this.redraw();
    };
    showMarkers(this.showsMarkers);
    refill(
      this.tools,
      el("button", { onclick: () => this.frame() }, "Frame"),
      asset.lods > 0 ? choice("Level", levels, this.lod, chooseLevel) : "",
      clips.length > 0 ? choice("Clip", ["No clip", ...clips], clips.indexOf(this.clip) + 1, chooseClip) : "",
      subject.markers.length > 0 ? markers : "",
      asset.type.startsWith("material") ? "" : el("span", { className: "faint" }, counted(subject.triangles, "triangle")),
    );
  }

  private play(subject: Subject, name: string): void {
    this.clip = name;
    this.mixer?.stopAllAction();
    const clip = subject.clips.find((each) => each.name === name);
    this.mixer = clip && new AnimationMixer(subject.object);
    if (clip) this.mixer?.clipAction(clip).play();
    this.redraw();
  }

  private frame(): void {
    if (this.subject) this.controls.target.copy(this.studio.frame(this.subject.object, 1.1));
    this.controls.update();
  }

  private fit(): void {
    this.studio.resize(this.stage.clientWidth * devicePixelRatio, Math.max(this.stage.clientHeight, 1) * devicePixelRatio);
    this.redraw();
  }

  private redraw(): void {
    if (this.drawing) return;
    this.drawing = true;
    requestAnimationFrame((time) => {
      this.drawing = false;
      if (!this.studio.canvas.isConnected) return;
      this.mixer?.update(Math.min(time - this.lastTime, 100) / 1000);
      this.lastTime = time;
      this.studio.render();
      if (this.mixer) this.redraw();
    });
  }

  private onKey(event: KeyboardEvent): void {
    const moves: Record<string, [number, number, number]> = {
      ArrowLeft: [-0.2, 0, 1],
      ArrowRight: [0.2, 0, 1],
      ArrowUp: [0, -0.2, 1],
      ArrowDown: [0, 0.2, 1],
      "+": [0, 0, 0.8],
      "=": [0, 0, 0.8],
      "-": [0, 0, 1.25],
    };
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "f") this.frame();
    const move = moves[event.key];
    if (!move) return;
    event.preventDefault();
    const { position } = this.studio.camera;
    const orbit = new Spherical().setFromVector3(position.sub(this.controls.target));
    orbit.set(orbit.radius * move[2], orbit.phi + move[1], orbit.theta + move[0]).makeSafe();
    position.setFromSpherical(orbit).add(this.controls.target);
    this.controls.update();
  }
}
