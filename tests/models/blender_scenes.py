"""Run by Blender: makes a character and a prop, and exports each with the exporters' defaults.

The files go to the folder that follows "--", which has the images.
"""

import math
import sys

import bpy

FOLDER = sys.argv[-1]


def material(name, maps=(), **values):
    made = bpy.data.materials.new(name)
    made.use_nodes = True
    nodes, links = made.node_tree.nodes, made.node_tree.links
    inputs = nodes["Principled BSDF"].inputs
    for key, value in values.items():
        inputs[key.replace("_", " ")].default_value = value
    if "Alpha" in values:
        made.blend_method = "BLEND"
    for socket, file in maps:
        source = nodes.new("ShaderNodeTexImage")
        source.image = bpy.data.images.load(f"{FOLDER}/{file}")
        if socket != "Base Color":
            source.image.colorspace_settings.name = "Non-Color"
        if socket == "Normal":
            image, source = source, nodes.new("ShaderNodeNormalMap")
            source.inputs["Strength"].default_value = 0.5
            links.new(image.outputs[0], source.inputs["Color"])
        links.new(source.outputs[0], inputs[socket])
    return made


def key(owner, path, values):
    for frame, value in zip((0, 12, 24), values):
        setattr(owner, path, value)
        owner.keyframe_insert(path, frame=frame)


def character():
    # The armature has the name of its first bone.
    bpy.ops.object.armature_add(enter_editmode=True)
    rig = bpy.context.object
    hips = rig.data.edit_bones[0]
    rig.name = hips.name = "Hips"
    chest = rig.data.edit_bones.new("Chest")
    chest.head, chest.tail, chest.parent = (0, 0, 1), (0, 0.2, 2), hips
    bpy.ops.object.mode_set(mode="OBJECT")

    bpy.ops.mesh.primitive_uv_sphere_add(segments=8, ring_count=6, location=(0, 0, 1))
    bpy.ops.object.shade_smooth()
    body = bpy.context.object
    body.name, body.parent = "Body", rig
    body.modifiers.new("Skin", "ARMATURE").object = rig
    lower, upper = (body.vertex_groups.new(name=name) for name in ("Hips", "Chest"))
    body.shape_key_add(name="Basis")
    belly = body.shape_key_add(name="Belly")
    for vertex in body.data.vertices:
        share = (vertex.co.z + 1) / 2
        lower.add([vertex.index], 1 - share, "REPLACE")
        upper.add([vertex.index], share, "REPLACE")
        belly.data[vertex.index].co.y *= 2 - share
    body.data.materials.append(
        material("Skin", [("Base Color", "color.png"), ("Normal", "normal.png"),
                          ("Roughness", "rough.png")]))

    key(rig.pose.bones["Hips"], "location", [(0, 0, 0), (0.3, 0.1, 0), (1, 0, 0.5)])
    key(rig.pose.bones["Chest"], "rotation_quaternion", [(1, 0, 0, 0), (0.8, 0.6, 0, 0),
                                                         (0.8, 0, 0, 0.6)])
    key(belly, "value", [0, 1, 0.25])


def prop():
    bpy.ops.mesh.primitive_cone_add(vertices=5, location=(2, 0, 0), rotation=(0.3, 0, 0.5))
    left = bpy.context.object
    left.name = "Left"
    left.data.materials.append(
        material("Steel", Base_Color=(0.5, 0.25, 0.125, 1), Metallic=1, Roughness=0.3))
    left.data.materials.append(material("Glass", Alpha=0.25))
    left.data.materials.append(material("Label", [("Base Color", "color.png")]))
    left.data.polygons[1].material_index = 1
    left.data.polygons[2].material_index = 2
    for name, scale in (("Right", (-1, 1, 1)), ("Below", (-1, -2, -1))):
        copy = left.copy()
        copy.name, copy.scale, copy.location = name, scale, (-2, 1, scale[2])
        copy.rotation_euler = (0, math.pi / 5, 0)
        bpy.context.collection.objects.link(copy)


for make in (character, prop):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.frame_start, bpy.context.scene.frame_end = 0, 24
    make()
    bpy.context.scene.frame_set(0)
    bpy.ops.wm.save_as_mainfile(filepath=f"{FOLDER}/blend_{make.__name__}.blend")
    bpy.ops.export_scene.gltf(filepath=f"{FOLDER}/glb_{make.__name__}.glb")
    bpy.ops.export_scene.fbx(filepath=f"{FOLDER}/fbx_{make.__name__}.fbx")
bpy.ops.wm.obj_export(filepath=f"{FOLDER}/obj_prop.obj")
