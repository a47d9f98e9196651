#!/usr/bin/python3
"""A character and props that real Blender exports, against what Blender says of them."""

import json
import os
import subprocess
import unittest

from played import Clip, Model
from rigged import RiggedTest, main

BLENDER = os.environ.get("CONTENT_BLENDER")
CHARACTER = """
import make_robot
armature = make_robot.make_robot()
armature.location, armature.rotation_euler = (1, 2, 0), (0, 0, 0.4)
bpy.ops.export_scene.fbx(filepath="Hero.fbx")
bpy.ops.export_scene.gltf(filepath="Twin.glb")
bpy.ops.object.select_all(action="DESELECT")
armature.select_set(True)
places = {}
for name, pose in (("Wave", make_robot.wave), ("Walk", make_robot.walk)):
    make_robot.animate(armature, name, pose)
    bpy.ops.export_scene.fbx(filepath=f"Hero@{name}.fbx", use_selection=True,
                             bake_anim_simplify_factor=0)
    for frame in range(25):
        bpy.context.scene.frame_set(frame)
        for bone in armature.pose.bones:
            x, y, z = armature.matrix_world @ bone.head
            places.setdefault(name, []).append((frame / 24, bone.name, (x, z, -y)))
json.dump(places, open("../places.json", "w"))
"""
PROPS = """
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.mesh.primitive_cone_add(location=(1, 2, 3), rotation=(0.3, 0.2, 1), depth=5)
cone = bpy.context.object
cone.scale = (1, 2, 3)
bpy.ops.mesh.primitive_monkey_add(location=(0, 1, 2))
bpy.context.object.parent, bpy.context.object.scale = cone, (0.5, 0.6, 0.7)
bpy.ops.mesh.primitive_cylinder_add(depth=7)
bpy.context.object.scale = (0.2, 0.2, 0.2)
bpy.ops.export_scene.gltf(filepath="Props.glb")
for name, options in dict(Default={}, Applied=dict(bake_space_transform=True, global_scale=1),
                          Units=dict(apply_scale_options="FBX_SCALE_ALL"),
                          ZUp=dict(axis_up="Z", axis_forward="Y")).items():
    bpy.ops.export_scene.fbx(filepath=f"{name}.fbx", **options)
bpy.context.object.hide_render = True
bpy.ops.wm.save_as_mainfile(filepath=os.path.abspath("Source.blend"))
"""


@unittest.skipUnless(BLENDER, "CONTENT_BLENDER is not set")
class BlenderTest(RiggedTest):
    def blender(self, script):
        start = f"import bpy, json, os, sys; sys.path.append({os.path.abspath('examples')!r})\n"
        done = subprocess.run([BLENDER, "-b", "--factory-startup", "-noaudio", "--python-exit-code",
                               "1", "--python-expr", start + script], cwd=self.assets,
                              env={**os.environ, "PYTHONDONTWRITEBYTECODE": "1"},
                              capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def test_two_animation_files_play_on_the_character_as_they_do_in_blender(self):
        self.blender(CHARACTER)
        places = json.loads((self.root / "places.json").read_text())
        for version, rig in ((1, "Hero"), (2, "Hero"), (2, "Twin")):
            self.configure(f"""[[rule]]
                match = ["Hero@*"]
                settings = {{ skeleton = "/Content/{rig}.model" }}""", version)
            self.cook()
            pak = self.pack()
            model = Model(pak, f"{rig}.model")
            for name, wanted in places.items():
                path = f"Hero@{name}.parts/Armature_{name}.clip"
                self.assertEqual([part.split(".")[0] for part in self.needs(path)], [rig])
                clip = Clip(pak, path)
                for time, joint, place in wanted:
                    self.assert_near(model.place(joint, clip, time), place, 1e-3)
        self.assertEqual(len([path for path in self.guids()
                              if path.startswith("Hero") and path.endswith(".skeleton")]), 1)
        for model in ("Hero", "Twin"):
            mesh = self.inspect(f"{model}.parts/Body.mesh")
            self.assertEqual([len(one["lods"]) for one in mesh["submeshes"]], [1, 1, 1])
            self.assertLess(mesh["submeshes"][0]["lods"][0]["error"], 0.1)
            self.assertAlmostEqual(mesh["bounds"]["max"][1], 1.8, 2)

    def test_an_fbx_has_the_meshes_and_node_scales_of_its_glb(self):
        self.blender(PROPS)
        self.cook()
        wanted = self.nodes("Props.model")
        for export in ("Default", "Applied", "Units", "ZUp"):
            for name in ("Cone", "Suzanne", "Cylinder"):
                with self.subTest(export=export, name=name):
                    node = self.nodes(f"{export}.model")[name]
                    for key in ("position", "scale"):
                        self.assert_near(node[key], wanted[name][key])
                    self.assert_near(*(list(self.inspect(f"{file}.parts/{name}.mesh")["bounds"]
                                            .values()) for file in (export, "Props")))
        self.assertEqual([name for name, node in self.nodes("Source.model").items()
                          if "hidden" in node], ["Cylinder"])


if __name__ == "__main__":
    main(BlenderTest)
