// Cooked assets as three.js objects.

import { AxesHelper, Box3, Color, DoubleSide, Light, LineBasicMaterial, LoadingManager, Mesh, MeshBasicMaterial, MeshStandardMaterial, PointsMaterial, Sphere, SphereGeometry, SRGBColorSpace, Texture, Vector3, type AnimationClip, type Material, type Object3D } from "three";
import { GLTFLoader, type GLTF } from "three/addons/loaders/GLTFLoader.js";
import { fetchWhole, noteLost, request, type Asset } from "./api";

export interface Subject {
  object: Object3D;
  clips: AnimationClip[];
  triangles: number;
  /** They show its colliders and sockets. */
  markers: Object3D[];
}

interface Extras {
  shader?: string;
  parameters?: Record<string, number[] | { index?: number }>;
}

interface NodeExtensions {
  CONTENTD_role?: { collider?: string; drawn: boolean; socket: boolean };
  KHR_node_visibility?: { visible?: boolean };
}

const LINE_TINT = new Color(0x3f7fe0);
const COLOR = /^(albedo|base_?colou?r|diffuse|tint|colou?r)/i;

/** A studio's own shader is not known here, so its colour is guessed from the names. */
async function approximate(material: Material, file: GLTF): Promise<void> {
  const { shader, parameters = {} } = material.userData as Extras;
  // A one-sided mesh may face away, and white lines would be lost on the light theme.
  material.side = DoubleSide;
  if (material instanceof LineBasicMaterial || material instanceof PointsMaterial) material.color.multiply(LINE_TINT);
  if (material instanceof PointsMaterial) material.size = 4;
  if (!(material instanceof MeshStandardMaterial)) return;
  for (const [name, value] of Object.entries(shader ? parameters : {})) {
    if (!COLOR.test(name)) continue;
    material.metalness = 0;
    if (Array.isArray(value)) {
      if (value.length >= 3) material.color.fromArray(value);
    } else if (value.index !== undefined) {
      material.map = (await file.parser.getDependency("texture", value.index)) as Texture | null;
    }
  }
  if (material.map) material.map.colorSpace = SRGBColorSpace;
}

function materialsOf(object: Object3D): Material[] {
  return "material" in object ? [object.material as Material | Material[]].flat() : [];
}

/** Colliders become green wires, sockets get axes, and hidden nodes are not drawn. */
function markRoles(file: GLTF): Object3D[] {
  const nodes = (file.parser.json as { nodes?: { extensions?: NodeExtensions }[] }).nodes ?? [];
  const radius = new Box3().setFromObject(file.scene).getBoundingSphere(new Sphere()).radius;
  const markers: Object3D[] = [];
  for (const [object, origin] of [...file.parser.associations] as [Object3D, { nodes?: number } | undefined][]) {
    const { CONTENTD_role: role, KHR_node_visibility: visibility } = nodes[origin?.nodes ?? -1]?.extensions ?? {};
    const isPrimitive = (child: Object3D): boolean => (file.parser.associations.get(child) as { nodes?: number } | undefined)?.nodes === undefined;
    const meshes = role ?? visibility ? [object, ...object.children.filter(isPrimitive)].filter((each) => each instanceof Mesh) : [];
    for (const mesh of meshes as Mesh[]) {
      if (visibility?.visible === false || (role?.collider && !role.drawn)) mesh.layers.disableAll();
      if (!role?.collider) continue;
      const wires = new Mesh(mesh.geometry, new MeshBasicMaterial({ color: 0x13a84f, wireframe: true }));
      mesh.add(wires);
      markers.push(wires);
    }
    if (!role?.socket) continue;
    const axes = new AxesHelper((radius > 0 ? radius / 4 : 0.25) / (object.getWorldScale(new Vector3()).x || 1));
    (axes.material as Material).depthTest = false;
    axes.renderOrder = 1;
    object.add(axes);
    markers.push(axes);
  }
  return markers;
}

/** The loader goes on without a texture that fails, which is right only if it would fail again. */
async function parse(bytes: ArrayBuffer): Promise<GLTF> {
  const manager = new LoadingManager();
  const failed: string[] = [];
  manager.onError = (url) => failed.push(url);
  const file = await new GLTFLoader(manager).parseAsync(bytes, location.origin + location.pathname);
  for (const url of failed) {
    const lost = await fetchWhole(url).then(() => true, (error: unknown) => error instanceof TypeError || error instanceof DOMException);
    if (!lost) continue;
    noteLost();
    throw new Error("a texture did not arrive");
  }
  return file;
}

/** Textures are at most `side` texels wide. */
export async function loadSubject(asset: Asset, lod: number, side: number): Promise<Subject> {
  const bytes = await (await request("model", { name: asset.key, lod, side })).arrayBuffer();
  const file = await parse(bytes);
  const object: Object3D = file.scene;
  if (asset.type.startsWith("material")) {
    object.add(new Mesh(new SphereGeometry(1, 48, 32), (await file.parser.getDependency("material", 0)) as Material));
  }
  const markers = markRoles(file);
  const materials = new Set<Material>();
  let triangles = 0;
  object.traverse((node) => {
    // A level's lights are in physical units, which need the game's exposure.
    if (node instanceof Light) node.layers.disableAll();
    if (markers.includes(node)) return;
    if (node instanceof Mesh && node.layers.mask !== 0) triangles += ((node as Mesh).geometry.index?.count ?? 0) / 3;
    for (const material of materialsOf(node)) materials.add(material);
  });
  await Promise.all([...materials].map((material) => approximate(material, file)));
  return { object, clips: file.animations, triangles, markers };
}

export function dispose(object: Object3D): void {
  object.removeFromParent();
  object.traverse((node) => {
    if ("geometry" in node) (node as Mesh).geometry.dispose();
    for (const material of materialsOf(node)) {
      for (const value of Object.values(material)) if (value instanceof Texture) value.dispose();
      material.dispose();
    }
  });
}
