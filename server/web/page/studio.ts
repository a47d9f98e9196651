// A canvas, a camera and neutral light. It has no surroundings to reflect, since filtering those takes
// seconds without a GPU.

import { Box3, DirectionalLight, HemisphereLight, NeutralToneMapping, PerspectiveCamera, Scene, Sphere, Vector3, WebGLRenderer, type Object3D } from "three";

export class Studio {
  readonly scene = new Scene();
  readonly camera = new PerspectiveCamera(35);
  private readonly renderer = new WebGLRenderer({ antialias: true, alpha: true });
  readonly canvas = this.renderer.domElement;
  private bounds = new Sphere();

  constructor() {
    this.renderer.toneMapping = NeutralToneMapping;
    this.scene.add(new HemisphereLight(0xffffff, 0x777777, 1.9));
    // It goes with the camera, so that no side is ever in the dark.
    const key = new DirectionalLight(0xffffff, 2);
    key.position.set(-0.6, 0.9, 0.7);
    this.scene.add(this.camera.add(key, key.target));
  }

  resize(width: number, height: number): void {
    this.renderer.setSize(width, height, false);
    this.camera.aspect = width / height;
  }

  /** Notes how far the object reaches, so that none of it is clipped. */
  measure(object: Object3D): void {
    object.updateMatrixWorld(true);
    const box = new Box3().setFromObject(object);
    this.bounds = box.isEmpty() ? new Sphere(new Vector3(), 1) : box.getBoundingSphere(new Sphere());
    this.bounds.radius ||= 1;
  }

  /** Points the camera at the object, and gives the point that it looks at. */
  frame(object: Object3D, margin: number): Vector3 {
    this.measure(object);
    const halfAngle = (this.camera.fov * Math.min(1, this.camera.aspect) * Math.PI) / 360;
    const distance = (margin * this.bounds.radius) / Math.sin(halfAngle);
    this.camera.position.set(0.6, 0.5, 1).setLength(distance).add(this.bounds.center);
    this.camera.lookAt(this.bounds.center);
    return this.bounds.center.clone();
  }

  render(): void {
    this.camera.far = this.camera.position.distanceTo(this.bounds.center) + 8 * this.bounds.radius;
    this.camera.near = this.camera.far / 4000;
    this.camera.updateProjectionMatrix();
    this.renderer.render(this.scene, this.camera);
  }
}
