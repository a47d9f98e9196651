// A canvas, a camera, and a neutral room to reflect.
import { Box3, DirectionalLight, NeutralToneMapping, PerspectiveCamera, PMREMGenerator, Scene, Sphere, Vector3, WebGLRenderer, type Object3D } from "three";
import { RoomEnvironment } from "three/addons/environments/RoomEnvironment.js";

export class Studio {
  readonly scene = new Scene();
  readonly camera = new PerspectiveCamera(35);
  private readonly renderer = new WebGLRenderer({ antialias: true, alpha: true });
  readonly canvas = this.renderer.domElement;
  private bounds = new Sphere();

  constructor() {
    this.renderer.toneMapping = NeutralToneMapping;
    // It is small, since filtering a large one takes seconds without a GPU.
    this.scene.environment = new PMREMGenerator(this.renderer).fromScene(new RoomEnvironment(), 0, 0.1, 100, { size: 64 }).texture;
    this.scene.environmentIntensity = 0.6;
    // It goes with the camera, so that no side is ever in the dark.
    const key = new DirectionalLight(0xffffff, 1.2);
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
