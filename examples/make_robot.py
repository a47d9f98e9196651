"""Makes the example project's robot, its two animations and its sky.

    blender -b --factory-startup -P examples/make_robot.py -- examples/project/assets
"""

import importlib
import math
import sys
from pathlib import Path
from typing import Any, Callable

bpy: Any = importlib.import_module("bpy")
Point = tuple[float, float, float]

# Each has its parent, head and tail. Blender has Z up, and the robot faces -Y.
BONES: dict[str, tuple[str, Point, Point]] = {
    "Hips": ("", (0, 0, 0.8), (0, 0, 1)),
    "Chest": ("Hips", (0, 0, 1), (0, 0, 1.4)),
    "Head": ("Chest", (0, 0, 1.4), (0, 0, 1.8)),
}
for side, x in (("L", 1), ("R", -1)):
    BONES |= {
        f"Arm.{side}": ("Chest", (0.34 * x, 0, 1.32), (0.38 * x, 0, 1.02)),
        f"Hand.{side}": (f"Arm.{side}", (0.38 * x, 0, 1.02), (0.4 * x, 0, 0.72)),
        f"Leg.{side}": ("Hips", (0.13 * x, 0, 0.8), (0.13 * x, 0, 0.42)),
        f"Foot.{side}": (f"Leg.{side}", (0.13 * x, 0, 0.42), (0.13 * x, 0, 0.04)),
    }


def material(name: str, color: Point, metallic: float, roughness: float) -> Any:
    made = bpy.data.materials.new(name)
    made.use_nodes = True
    inputs = made.node_tree.nodes["Principled BSDF"].inputs
    inputs["Base Color"].default_value = (*color, 1)
    inputs["Metallic"].default_value = metallic
    inputs["Roughness"].default_value = roughness
    return made


def make_armature() -> Any:
    bpy.ops.object.armature_add(enter_editmode=True)
    armature = bpy.context.object
    bones = armature.data.edit_bones
    bones.remove(bones[0])
    for name, (parent, head, tail) in BONES.items():
        bone = bones.new(name)
        bone.head, bone.tail, bone.parent = head, tail, bones.get(parent)
    bpy.ops.object.mode_set(mode="OBJECT")
    return armature


def make_body(name: str, armature: Any, segments: int) -> Any:
    """An egg for each bone, and a visor that the morph target Blink closes."""
    steel, paint, glass = bpy.data.materials[:]
    eggs: list[tuple[str, Any, Any, Any]] = [("Head", (0, -0.13, 1.63), (0.17, 0.1, 0.07), glass)]
    for bone, (_, head, tail) in BONES.items():
        size = {"Hips": (0.22, 0.15, 0.15), "Chest": (0.3, 0.2, 0.26), "Head": (0.22, 0.2, 0.2)}
        eggs.append((bone, ((head[0] + tail[0]) / 2, 0, (head[2] + tail[2]) / 2),
                     size.get(bone, (0.085, 0.085, 0.22)), steel if "." in bone else paint))
    pieces = []
    for bone, place, scale, surface in eggs:
        bpy.ops.mesh.primitive_uv_sphere_add(segments=segments, ring_count=segments // 2 + 1,
                                             location=place, scale=scale, calc_uvs=False)
        bpy.ops.object.shade_smooth()
        piece = bpy.context.object
        piece.data.materials.append(surface)
        piece.vertex_groups.new(name=bone).add(range(len(piece.data.vertices)), 1, "ADD")
        pieces.append(piece)
    visor = len(pieces[0].data.vertices)
    for piece in pieces:
        piece.select_set(True)
    body = bpy.context.view_layer.objects.active = pieces[0]
    bpy.ops.object.join()
    bpy.ops.object.transform_apply()
    body.name, body.parent = name, armature
    body.modifiers.new("Skin", "ARMATURE").object = armature
    body.shape_key_add(name="Basis")
    for point in body.shape_key_add(name="Blink").data[:visor]:
        point.co.z = 1.63 + (point.co.z - 1.63) / 8
    return body


def make_robot() -> Any:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    material("1 Steel", (0.75, 0.77, 0.8), 1, 0.25)
    material("2 Paint", (0.85, 0.3, 0.05), 0, 0.35)
    material("3 Glass", (0.01, 0.03, 0.06), 0, 0.1)
    armature = make_armature()
    make_body("Body", armature, 12)
    make_body("Body_LOD1", armature, 5)
    for surface in bpy.data.materials[:]:
        surface.name = surface.name[2:]
    bpy.ops.mesh.primitive_cube_add(location=(0, 0, 0.9), scale=(0.4, 0.25, 0.9), calc_uvs=False)
    bpy.context.object.name, bpy.context.object.parent = "UCP_Body", armature
    bpy.ops.object.empty_add()
    socket = bpy.context.object
    socket.name, socket.parent = "SOCKET_Tool", armature
    socket.parent_type, socket.parent_bone = "BONE", "Hand.R"
    return armature


def wave(bones: Any, phase: float) -> None:
    bones["Arm.R"].rotation_euler = (0, 0, 2.2)
    bones["Hand.R"].rotation_euler = (0, 0, 0.5 + 0.6 * math.sin(phase))
    bones["Head"].rotation_euler = (0, 0.2, 0.1 * math.sin(phase))


def walk(bones: Any, phase: float) -> None:
    bones["Hips"].location = (0, 0.02 * math.cos(2 * phase) - 0.02, 1.2 * phase / math.tau)
    for name, own in (("L", phase), ("R", phase + math.pi)):
        bones[f"Leg.{name}"].rotation_euler = (0.45 * math.sin(own), 0, 0)
        bones[f"Foot.{name}"].rotation_euler = (0.35 - 0.35 * math.cos(own), 0, 0)
        bones[f"Arm.{name}"].rotation_euler = (-0.4 * math.sin(own), 0, 0)


def animate(armature: Any, name: str, pose: Callable[[Any, float], None]) -> None:
    """One second, in the place of any other action."""
    for action in bpy.data.actions[:]:
        bpy.data.actions.remove(action)
    armature.animation_data_create().action = bpy.data.actions.new(name)
    bpy.context.scene.frame_start, bpy.context.scene.frame_end = 0, 24
    for frame in range(25):
        for bone in armature.pose.bones:
            bone.rotation_mode, bone.rotation_euler, bone.location = "XYZ", (0, 0, 0), (0, 0, 0)
        pose(armature.pose.bones, math.tau * frame / 24)
        for bone in armature.pose.bones:
            for path in ("location", "rotation_euler"):
                bone.keyframe_insert(path, frame=frame)


def export_bones(armature: Any, file: Path) -> None:
    bpy.ops.object.select_all(action="DESELECT")
    armature.select_set(True)
    bpy.ops.export_scene.gltf(filepath=str(file), use_selection=True)


def write_sky(file: Path, width: int = 128) -> None:
    image = bpy.data.images.new("Sky", width, width // 2, float_buffer=True)
    pixels: list[float] = []
    for row in range(width // 2):
        up = -math.cos(math.tau * (row + 0.5) / width)
        for column in range(width):
            near = math.exp(-((column / width - 0.85) * 24) ** 2 - ((up - 0.55) * 5) ** 2)
            haze, ground = math.exp(-5 * abs(up)), up < 0
            far = (0.1, 0.09, 0.07) if ground else (0.1, 0.25, 0.65)
            pixels += [own + (low - own) * haze ** (3 if ground else 1) + 25 * sun * near
                       for own, low, sun in zip(far, (0.9, 0.7, 0.55), (1, 0.85, 0.6))] + [1]
    image.pixels, image.filepath_raw, image.file_format = pixels, str(file), "HDR"
    image.save()


def main() -> None:
    assets = Path(sys.argv[sys.argv.index("--") + 1]).absolute()
    for folder in ("characters", "sky"):
        (assets / folder).mkdir(parents=True, exist_ok=True)
    armature = make_robot()
    bpy.ops.export_scene.gltf(filepath=str(assets / "characters/Robot.glb"))
    for name, pose in (("Wave", wave), ("Walk", walk)):
        animate(armature, name, pose)
        export_bones(armature, assets / f"characters/Robot@{name}.glb")
    write_sky(assets / "sky/Panorama.hdr")


if __name__ == "__main__":
    main()
