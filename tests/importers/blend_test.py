#!/usr/bin/python3
""".blend files, made and read by real Blender."""

import os
import shutil
import subprocess
import unittest
from pathlib import Path
from unittest import mock

from studio import StudioTest, main

BLENDER = os.environ.get("CONTENT_BLENDER")
PAINT = """
def paint(owner, **maps):
    made = bpy.data.materials.new("Paint")
    made.use_nodes = True
    owner.data.materials.append(made)
    for socket, file in maps.items():
        node = made.node_tree.nodes.new("ShaderNodeTexImage")
        node.image = bpy.data.images.load(os.path.abspath(file), check_existing=True)
        wanted = made.node_tree.nodes["Principled BSDF"].inputs[socket.replace("_", " ")]
        made.node_tree.links.new(node.outputs[int(socket == "Alpha")], wanted)
"""
CUBE = "bpy.ops.mesh.primitive_cube_add(); cube = bpy.context.object\n"


@unittest.skipUnless(BLENDER, "CONTENT_BLENDER is not set")
class BlendTest(StudioTest):
    def setUp(self):
        super().setUp()
        # One that counts its exports, and may claim another version.
        self.program = self.scratch / "bin/blender"
        self.program.parent.mkdir()
        self.program.write_text(
            f'#!/bin/sh\n[ "$1" = --version ] && cat {self.scratch}/version || '
            f'echo >>{self.scratch}/runs\n'
            f'exec {BLENDER} "$@"\n')
        self.program.chmod(0o755)
        for name in ("version", "runs"):
            (self.scratch / name).write_text("")
        self.enterContext(mock.patch.dict(os.environ, PATH=f"{self.program.parent}:/usr/bin:/bin"))

    def runs(self):
        return len((self.scratch / "runs").read_text())

    def blender(self, *arguments):
        done = subprocess.run(
            [BLENDER, "-b", "--factory-startup", "-noaudio", "--python-exit-code", "1", *arguments],
            cwd=self.assets, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def save(self, name, script, compress=False):
        file = self.assets / name
        file.parent.mkdir(exist_ok=True)
        start = (f"bpy.ops.wm.open_mainfile(filepath={str(file)!r})" if file.exists()
                 else "bpy.ops.wm.read_factory_settings(use_empty=True)")
        save = f"bpy.ops.wm.save_as_mainfile(filepath={str(file)!r}, compress={compress})"
        self.blender("--python-expr", f"import bpy, os\n{PAINT}\n{start}\n{script}\n{save}\n"
                     f"bpy.ops.file.make_paths_relative()\n{save}")

    def test_a_save_reloads_the_model_in_a_client_and_a_renamed_object_keeps_its_guid(self):
        self.save("Crate.blend", CUBE)
        self.game.start()
        guids = self.guids()
        node = self.game.meta("Crate.blend")["nodes"]["Cube"]
        with subprocess.Popen([Path("examples/follow.py").absolute(), "/Content/Crate.model", "1"],
                              cwd=self.root, stdout=subprocess.PIPE, text=True) as client:
            self.assertIn("read", client.stdout.readline())
            self.save("Crate.blend",
                      "cube = bpy.data.objects['Cube']; cube.name = 'Box'; cube.location.x = 2")
            self.assertIn("read", client.stdout.readline())
        self.assertEqual(self.guids()["Crate.parts/Box.mesh"], guids["Crate.parts/Cube.mesh"])
        self.assertEqual(self.game.meta("Crate.blend")["nodes"], {"Box": node})
        self.assertTrue((self.assets / "Crate.blend1").exists())
        self.assertEqual(self.ctl("cook")["diagnostics"], [])

    def test_its_textures_stay_shared_and_editing_them_runs_no_blender(self):
        names = ["art/wood é.tga", "art/rough.png", "art/metal.tif"]
        for name in names:
            self.paint(name, "red")
        self.save(
            "props/Crate.blend",
            CUBE + "paint(cube, Base_Color={!r}, Roughness={!r}, Metallic={!r})".format(*names))
        self.cook()
        textures = sorted(name[:-4] + ".tex" for name in names)
        self.assertEqual(self.needs("props/Crate.parts/Paint.mat"), textures)
        runs = self.runs()
        self.assertEqual(self.changed_by(lambda: [self.paint(name, "blue") for name in names]),
                         textures)
        (self.assets / names[0]).unlink()
        self.assertEqual([found["code"] for found in self.try_cook()["diagnostics"]][:1],
                         ["missing-texture"])
        self.assertEqual(self.runs(), runs)

    def test_a_packed_image_and_a_mixed_map_are_parts(self):
        for name in ("color.png", "mask.png", "glow.png"):
            self.paint(name, "red")
        self.save(
            "Leaf.blend",
            CUBE + "paint(cube, Base_Color='color.png', Alpha='mask.png', Emission='glow.png')\n"
            "cube.data.materials[0].blend_method = 'BLEND'; bpy.data.images['glow.png'].pack()")
        self.cook()
        self.assertEqual([name.split("/")[0] for name in self.needs("Leaf.parts/Paint.mat")],
                         ["Leaf.parts"] * 2)
        self.assertEqual(
            len([
                name for name in self.changed_by(lambda: self.paint("color.png", "blue"))
                if name.startswith("Leaf.parts/")
            ]), 1)

    def test_a_linked_library_is_a_dependency_and_a_missing_one_an_error(self):
        self.paint("kit/wood.png", "red")
        self.save("kit/Kit.blend", CUBE + "paint(cube, Base_Color='kit/wood.png')")
        self.save(
            "Room.blend",
            "kit = os.path.abspath('kit/Kit.blend')\n"
            "with bpy.data.libraries.load(kit, link=True) as (_, to):\n"
            "    to.objects = ['Cube']\nbpy.context.scene.collection.objects.link(to.objects[0])")
        self.cook()
        self.assertIn("kit/wood.tex", self.needs("Room.model"))
        self.assertIn(
            "Room.parts/Cube.mesh",
            self.changed_by(lambda: self.save(
                "kit/Kit.blend", "bpy.data.objects['Cube'].modifiers.new('Twice', 'ARRAY')")))
        self.save("kit/Kit.blend", "bpy.data.objects['Cube'].name = 'Other'")
        self.assert_fails("command-message", "no longer has Cube")
        (self.assets / "kit/Kit.blend").unlink()
        self.assert_fails("command-message", "library //kit/Kit.blend is missing")

    def test_it_cooks_to_the_meshes_joints_and_clips_of_its_own_glb(self):
        for name in ("color", "normal", "rough"):
            self.paint(f"{name}.png", "grey")
        self.blender("-P", Path("tests/models/blender_scenes.py").absolute(), "--", self.assets)
        glb = self.scratch / "Hero.glb"
        shutil.move(self.assets / "glb_character.glb", glb)
        for file in self.assets.glob("*_*"):
            file.rename(self.assets
                        / "Hero.blend") if file.name == "blend_character.blend" else file.unlink()
        self.cook()

        def swap():
            (self.assets / "Hero.blend").unlink()
            shutil.move(glb, self.assets)

        self.assertLessEqual(
            {"Hero.parts/Body.mesh", "Hero.parts/Hips.skeleton", "Hero.parts/HipsAction.clip"},
            set(self.guids()))
        self.assertEqual({Path(name).suffix for name in self.changed_by(swap)}, {".mat", ".tex"})

    def test_an_image_that_a_modifier_reads_is_a_dependency_even_in_a_hidden_collection(self):
        self.paint("bumps.png", "black")
        self.save("Rock.blend", CUBE + """
bumps = cube.modifiers.new("Bumps", "DISPLACE").texture = bpy.data.textures.new("Bumps", "IMAGE")
bumps.image = bpy.data.images.load(os.path.abspath("bumps.png"))
hidden = bpy.data.collections.new("Hidden")
bpy.context.scene.collection.children.link(hidden)
cube.users_collection[0].objects.unlink(cube)
hidden.objects.link(cube)
hidden.hide_viewport = True
""")
        self.cook()
        self.assertIn("Rock.parts/Cube.mesh",
                      self.changed_by(lambda: self.paint("bumps.png", "white")))

    def test_what_the_export_loses_is_reported(self):
        self.save("Odd.blend", """
bpy.ops.object.light_add(type="AREA")
bpy.ops.object.metaball_add()
bpy.ops.curve.primitive_bezier_circle_add()
bpy.context.object.modifiers.new("Twice", "ARRAY")
""")
        said = str(self.try_cook()["diagnostics"])
        for words in ("area lights become", "metaballs", "is no mesh: BezierCircle"):
            self.assertIn(words, said)

    def test_its_scripts_are_not_run(self):
        mark = self.scratch / "mark"
        self.save("Trap.blend", CUBE + "text = bpy.data.texts.new('a.py'); text.use_module = True\n"
                  f"""text.write('open("{mark}", "w")')""")
        self.assertEqual(self.try_cook()["exit"], 0)
        self.assertIn("Trap.model", self.guids())
        self.assertFalse(mark.exists())

    def test_a_file_that_is_too_new_or_damaged_says_so(self):
        self.save("Crate.blend", CUBE, compress=True)
        self.cook()
        for start, words in [(b"BLENDER-v909", "saved by Blender 9.9"),
                             (b"BLENDER17-01v1202", "Blender 12.2"), (b"GIF89a", "is no .blend")]:
            (self.assets / "Crate.blend").write_bytes(start + bytes(99))
            self.assert_fails("command-message", words)

    def test_the_version_is_in_the_key_and_a_named_blender_must_be_allowed(self):
        self.save("Crate.blend", CUBE)
        self.assertEqual(self.ctl("cook")["imported"], ["assets/Crate.blend"])
        self.assertEqual(self.cook(), [])
        (self.scratch / "version").write_text("Another\n")
        self.assertEqual(self.cook(), ["Crate.blend"])
        with mock.patch.dict(os.environ, PATH=str(self.scratch)):
            self.assert_fails("command-not-found", "needs blender")
        self.configure(f"[tools]\nblender = '{BLENDER}'")
        self.assertEqual([found["code"] for found in self.ctl("cook")["diagnostics"]],
                         ["commands-not-allowed"])
        self.assertEqual(self.cook(), ["Crate.blend"])


if __name__ == "__main__":
    main(BlendTest)
