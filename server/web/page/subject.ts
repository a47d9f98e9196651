// Cooked assets as three.js objects.

import { Light, Mesh, MeshStandardMaterial, SphereGeometry, SRGBColorSpace, Texture, type AnimationClip, type Material, type Object3D } from "three";
import { GLTFLoader, type GLTF } from "three/addons/loaders/GLTFLoader.js";
import { request, type Asset } from "./api";

export interface Subject {
  object: Object3D;
  clips: AnimationClip[];
  triangles: number;
}

interface Extras {
  shader?: string;
  parameters?: Record<string, number[] | { index?: number }>;
}

const COLOR = /^(albedo|base_?colou?r|diffuse|tint|colou?r)/i;

/** A studio's own shader is not known here, so its colour is guessed from the names. */
async function approximate(material: Material, file: GLTF): Promise<void> {
  const { shader, parameters = {} } = material.userData as Extras;
  if (!(material instanceof MeshStandardMaterial)) return;
  // With nothing to reflect, a pure metal would be black.
  material.metalness *= 0.7;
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

/** A part that cannot be seen alone, such as a clip, is shown by way of its model. */
function nameToDraw(asset: Asset): string {
  return /^(model|scene|mesh|material.*)$/.test(asset.type) ? asset.key : asset.path.replace(/\.parts\/.*/, ".model").replace(/\.nodes$/, "");
}

/** Textures are at most `side` texels wide. */
export async function loadSubject(asset: Asset, lod: number, side: number): Promise<Subject> {
  const bytes = await (await request("model", { name: nameToDraw(asset), lod, side })).arrayBuffer();
  const file = await new GLTFLoader().parseAsync(bytes, location.origin + location.pathname);
  const object: Object3D = file.scene;
  if (asset.type.startsWith("material")) {
    object.add(new Mesh(new SphereGeometry(1, 48, 32), (await file.parser.getDependency("material", 0)) as Material));
  }
  const materials = new Set<Material>();
  let triangles = 0;
  object.traverse((node) => {
    // A level's lights are in physical units, which need the game's exposure.
    if (node instanceof Light) node.layers.disableAll();
    if (node instanceof Mesh) triangles += ((node as Mesh).geometry.index?.count ?? 0) / 3;
    for (const material of materialsOf(node)) materials.add(material);
  });
  await Promise.all([...materials].map((material) => approximate(material, file)));
  return { object, clips: file.animations, triangles };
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
