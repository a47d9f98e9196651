#!/usr/bin/python3
"""settings, set, mv, rm, replace, unused and deps --reverse, and messages that name a cause."""

import base64
import importlib
import json
import re
import struct
import subprocess
import sys

sys.path.append("tests/importers")
studio = importlib.import_module("studio")
checkout = studio.checkout

OBJ = "mtllib Cart.mtl\r\nv 0 0 0\r\nv 1 0 0\r\nv 0 1 0\r\nvt 0 0\r\nusemtl M\r\nf 1/1 2/1 3/1\r\n"


class ChoresTest(studio.StudioTest):
    def gltf(self, name, image=None, **parts):
        """With a buffer of its own, or as a .glb with that inside."""
        made = json.loads(checkout.model(**(parts or {"Body": 1})))
        data = base64.b64decode(made["buffers"][0].pop("uri").split(",")[1])
        if image:
            made.update(images=[{"uri": image}], textures=[{"source": 0}], materials=[
                {"name": "Paint", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}])
            made["accessors"].append({**made["accessors"][0], "type": "VEC2", "min": [0, 0],
                                      "max": [1, 1]})
            made["meshes"][0]["primitives"][0]["material"] = 0
            made["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_0"] = len(parts or "1")
        path = self.assets / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if name.endswith(".glb"):
            text = json.dumps(made).encode()
            text += b" " * (-len(text) % 4)
            body = struct.pack("<I4s", len(text), b"JSON") + text
            body += struct.pack("<I4s", len(data), b"BIN") + data
            return path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body)
        made["buffers"][0]["uri"] = path.stem + ".bin"
        path.with_suffix(".bin").write_bytes(data)
        path.write_text(json.dumps(made, indent=3))

    def scene(self, name, *nodes, **more):
        self.write(name, "// Kept\n" + json.dumps({**more, "nodes": list(nodes)}, indent=1))

    def tree(self):
        return {str(path.relative_to(self.root)): path.read_bytes()
                for path in [*self.assets.rglob("*"), self.root / "content.toml"] if path.is_file()}

    def files(self):
        return sorted(path[7:] for path in self.tree() if not path.endswith((".meta", ".toml")))

    def edit(self, *arguments):
        """Its dry run must say the same, and change nothing."""
        before = self.tree()
        planned = self.ctl(*arguments, "--dry-run")
        self.assertEqual(self.tree(), before)
        done = self.ctl(*arguments)
        self.assertEqual(done["exit"], 0, done)
        self.assertEqual(planned, {**done, "dry_run": True})
        return done

    def refused(self, *arguments):
        before = self.tree()
        said = self.ctl(*arguments)
        self.assertNotEqual(said["exit"], 0, said)
        self.assertEqual(self.tree(), before)
        return said["diagnostics"][0]["message"]

    def origins(self, name, *flags):
        return {one["name"]: (one["value"], one["origin"], one["place"])
                for one in self.ctl(*flags, "settings", f"assets/{name}")["settings"]}

    def users(self, name, *flags):
        return [asset["path"][9:]
                for asset in self.ctl("deps", "--reverse", f"assets/{name}", *flags)["assets"]]

    def test_settings_say_where_each_value_comes_from(self):
        self.configure('[[rule]]\nmatch = "ui/"\nsettings = { mips = false, max_size = 4096 }\n')
        self.paint("ui/a_normal.png", (128, 128, 255))
        self.write("ui/a_normal.png.meta", '{"settings": {"quality": "fast"}}')
        self.cook()
        found = self.origins("ui/a_normal.png")
        self.assertEqual([found[name][:2] for name in ("mips", "quality", "bleed", "usage")], [
            (False, "rule"), ("fast", "meta"), (True, "version"), ("normal", "guess")])
        self.assertEqual((found["max_size"][2], found["preset"][1]), ("content.toml:2", "default"))
        self.assertNotIn("lods", found)
        self.assertEqual(self.origins("ui/a_normal.png", "--profile", "mobile")["max_size"][:2],
                         (2048, "profile"))

    def test_set_keeps_a_metas_comments_and_encoding_and_checks_every_value_first(self):
        self.gltf("A.gltf", "a.png")
        self.paint("a.png", "red")
        self.write("M.mat", '{"shader": "s"}')
        self.cook()
        meta = self.assets / "A.gltf.meta"
        text = "// Ask before changing\n" + meta.read_text()
        meta.write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
        self.edit("set", "assets/A.gltf", "lods=2", "skip=cameras,lights",
                  "materials.Paint=/Content/M.mat")
        self.assertRegex(meta.read_bytes().decode("utf-16"), r"\A// Ask before([^\r\n]*\r\n)+\Z")
        self.cook()
        self.assertIn("M.mat", self.needs("A.model"))
        self.assertEqual(self.origins("A.gltf")["skip"][0], ["cameras", "lights"])
        self.edit("set", "/Content/A.model", "lods=", "materials.Paint=")
        self.assertEqual(self.origins("A.gltf")["lods"][1], "default")
        for value, words in (("mipmaps=false", "did you mean mips"), ("mips=3", "true or false"),
                             ("lods=1", "does not apply to assets/a.png")):
            self.assertIn(words, self.refused("set", "assets/A.gltf", "assets/a.png", value))

    def test_globs_follow_a_move_and_stay_for_the_files_that_stay(self):
        self.configure("""exclude = ['ui/old/']  # ui/old/ is kept for reference
[[rule]]
match = "ui/é.png"
settings = { compression = "none" }
[[rule]]
match = ["ui", "!ui/b.png"]
settings = { mips = false }
[[pak]]
path = "ui.pak"
only = ["assets/ui/**", "/Content/ui/é.tex"]
""", version=1)
        for name in ("ui/é.png", "ui/old/c.png", "ui/b.png", "shop/ui/d.png"):
            self.paint(name, "red")
        self.try_cook()
        self.assertEqual(self.edit("mv", "assets/ui", "assets/hud")["diagnostics"], [])
        text = (self.root / "content.toml").read_text()
        for kept in ("['hud/old/']  # ui/old/ is", '"hud/é.png"', '["ui", "/hud", "!hud/b.png"]',
                     '["assets/hud/**", "/Content/hud/é.tex"]'):
            self.assertIn(kept, text)
        said = self.edit("mv", "assets/shop/ui/d.png", "assets/")
        self.assertEqual([one["code"] for one in said["diagnostics"]], ["other-rules"])
        self.assertIn("changes its mips", said["diagnostics"][0]["message"])

    def test_models_take_their_own_files_along_and_paths_to_shared_ones_are_rewritten(self):
        self.gltf("A.gltf", "tex/own.png")
        self.gltf("B.gltf", "my%20shared.png")
        self.gltf("C.gltf", "my%20shared.png")
        self.write("Cart.obj", OBJ)
        self.write("Cart.mtl", "newmtl M\nmap_Kd -s 1 1 1 my shared.png\nmap_Ke glow.png\n")
        for name in ("tex/own.png", "my shared.png", "glow.png"):
            self.paint(name, "red")
        self.scene("S.scene", {"prototype": "/Content/A.model"})
        self.cook()
        guids = set(self.guids().values())
        self.edit("mv", "assets/A.gltf", "assets/B.gltf", "assets/Cart.obj", "assets/a/b/")
        self.assertEqual(self.files(), ["C.bin", "C.gltf", "S.scene", *(f"a/b/{name}" for name in (
            "A.bin", "A.gltf", "B.bin", "B.gltf", "Cart.mtl", "Cart.obj", "glow.png",
            "tex/own.png")), "my shared.png"])
        self.assertIn('   "uri": "../../my%20shared.png"', (self.assets / "a/b/B.gltf").read_text())
        self.assertEqual((self.assets / "a/b/Cart.mtl").read_text(),
                         "newmtl M\nmap_Kd -s 1 1 1 ../../my shared.png\nmap_Ke glow.png\n")
        self.edit("mv", "assets/a/b/Cart.mtl", "assets/Lib.mtl")
        self.assertEqual((self.assets / "a/b/Cart.obj").read_bytes().decode(),
                         OBJ.replace("Cart.mtl", "../../Lib.mtl"))
        self.cook()
        self.assertEqual(set(self.guids().values()), guids)

    def test_a_move_that_breaks_a_model_is_refused_or_under_version_1_reported(self):
        self.gltf("A.glb", "a.png")
        self.gltf("B.gltf")
        self.paint("a.png", "red")
        self.cook()
        self.assertIn("assets/A.glb would no longer find assets/a.png",
                      self.refused("mv", "assets/a.png", "assets/b.png"))
        said = self.edit("mv", "assets/a.png", "assets/b.png", "--force")["diagnostics"][0]
        self.assertEqual((said["code"], said["severity"]), ("breaks-model", "warning"))
        self.assertIn("has no extension", self.refused("mv", "assets/A.glb", "assets/junk"))
        self.configure("", version=1)
        said = self.edit("mv", "assets/B.gltf", "assets/x/")
        self.assertEqual((len(said["moved"]), said["diagnostics"][0]["severity"]), (1, "note"))
        self.assertIn("is not a folder", self.refused("mv", "assets/A.glb", "assets/b.png", "c"))

    def test_a_failing_model_keeps_its_files_and_a_broken_config_stops_an_edit(self):
        self.gltf("A.gltf", "a.png")
        self.paint("a.png", "red")
        model = self.assets / "A.gltf"
        model.write_text(model.read_text().replace('"POSITION": 0', '"POSITION": 99'))
        self.try_cook()
        self.assertIn("used by assets/A.gltf", self.refused("rm", "assets/A.bin"))
        self.assertEqual(self.ctl("unused")["failing"], ["assets/A.gltf"])
        self.edit("mv", "assets/A.gltf", "assets/x/")
        self.assertEqual(self.files(), ["x/A.bin", "x/A.gltf", "x/a.png"])
        self.configure("oops = ")
        self.assertIn("content.toml has errors", self.refused("mv", "assets/x", "assets/y"))

    def test_a_move_takes_no_name_and_no_image_from_a_bystander(self):
        self.gltf("Crate.gltf")
        self.gltf("m/Lamp.glb", "C:/art/wood.png")
        self.paint("far/wood.png", "red")
        self.paint("other.png", "blue")
        self.scene("S.scene", {"prototype": "/Content/m/Lamp.model"})
        self.try_cook()
        self.assertIn("would take assets/m/wood.png for assets/far/wood.png",
                      self.refused("mv", "assets/other.png", "assets/m/wood.png"))
        before = self.guids()
        self.edit("mv", "assets/m/Lamp.glb", "assets/Crate.glb", "--no-keep-models")
        self.assertEqual([self.guids()[name] for name in ("Crate.model", "Crate_glb.model")],
                         [before["Crate.model"], before["m/Lamp.model"]])
        self.assertIn("Crate_glb.model", self.needs("S.scene"))

    def test_replace_makes_no_cycle_and_a_broken_scene_gets_no_meta(self):
        self.write("A.mat", '{"guid": "00000000000000A1", "shader": "s"}')
        self.write("B.mat", '{"parent": "00000000000000A1"}')
        self.write("C.mat", '{"parent": "/Content/B.mat"}')
        self.write("S.scene", '{"guid": "00000000000000A2", "nodes": []}')
        self.cook()
        self.assertEqual(self.edit("replace", "assets/A.mat", "assets/C.mat")["rewritten"], [])
        self.write("S.scene", "{")
        self.ctl("unused")
        self.ctl("rm", "--force", "assets/A.mat")
        self.assertIn("it was /Content/A.mat", str(self.try_cook()["diagnostics"]))
        self.assertFalse((self.assets / "S.scene.meta").exists())

    def test_rm_names_the_users_and_moves_the_rest_to_the_trash(self):
        self.gltf("A.gltf", "a.png")
        self.paint("a.png", "red")
        self.cook()
        guid = self.guids()["A.parts/Body.mesh"]
        self.scene("S.scene", {"mesh": {"asset": guid}})
        self.write("Broken.scene", '{"nodes": [{"prototype": "/Content/A.model"')
        self.try_cook()
        self.assertIn("used by assets/Broken.scene, assets/S.scene",
                      self.refused("rm", "assets/A.gltf"))
        for name in ("a.png", "A.bin"):
            self.assertIn("used by assets/A.gltf", self.refused("rm", f"assets/{name}"))
        self.assertIn("only a part", self.refused("rm", "/Content/A.parts/Body.mesh"))
        self.edit("rm", "assets/Broken.scene")
        self.edit("rm", "--force", "/Content/A.model", "assets/A.bin")
        self.assertEqual(self.files(), ["S.scene", "a.png"])
        self.assertTrue((self.root / ".trash/assets/A.gltf.meta").exists())
        self.assertRegex(self.try_cook()["diagnostics"][0]["message"],
                         "it was .*Body.* in assets/A.gltf, which was removed")
        self.gltf("A.gltf")
        self.cook()
        self.assertEqual(self.game.meta("A.gltf")["parts"]["Body.mesh"], guid)
        self.assertTrue((self.root / ".trash/assets/A.gltf.meta").exists())

    def test_replace_keeps_each_references_form_and_follows_parts(self):
        self.gltf("Old.gltf", "a.png", Body=1, Lid=2)
        self.gltf("New.gltf", Body=3)
        self.paint("a.png", "red")
        self.paint("tex/b.png", "blue")
        self.cook()
        guids = self.guids()
        nodes = [{"prototype": guids["Old.model"]}, {"prototype": "/Content/Old.model"},
                 {"mesh": {"asset": "/Content/Old.parts/Body.mesh"}}]
        self.scene("S.scene", *nodes, {"mesh": {"asset": guids["Old.parts/Lid.mesh"]}})
        self.cook()
        self.assertIn("no part for /Content/Old.parts/Lid.mesh",
                      self.refused("replace", "assets/Old.gltf", "assets/New.gltf"))
        self.assertIn("is a texture", self.refused("replace", "assets/Old.gltf", "assets/a.png"))
        self.scene("S.scene", *nodes)
        before = (self.assets / "S.scene").read_text()
        self.edit("replace", "assets/Old.gltf", "assets/New.gltf")
        self.assertEqual((self.assets / "S.scene").read_text(), before.replace(
            "Old", "New").replace(guids["Old.model"], guids["New.model"]))
        self.edit("replace", "assets/a.png", "assets/tex/b.png")
        self.cook()
        self.assertIn("tex/b.tex", self.needs("Old.model"))
        self.scene("S.scene", {"prototype": "/Content/Gone.model"})
        self.try_cook()
        self.edit("replace", "/Content/Gone.model", "/Content/New.model")
        self.cook()

    def test_unused_stats_and_deps_see_every_way_in_which_a_file_is_used(self):
        self.configure('[[pak]]\npath = "ui.pak"\nonly = ["/Content/ui"]\n')
        self.gltf("Door.gltf")
        self.gltf("Spare.gltf", "spare.png")
        for name in ("coin.png", "spare.png", "ui/icon.png", "mask.png", "named.png"):
            self.paint(name, "red")
        self.write("coin.png.meta", '{"settings": {"usage": "color"}}')
        self.write("P.texture", '{"channels": {"r": "/Content/mask.tex"}}')
        self.write("R.mat", json.dumps({"shader": "s", "textures": {
            "roughness": "/Content/coin.tex", "mask": "/Content/P.tex"}}))
        self.scene("Base.prototype", {"mesh": {"asset": "/Content/Door.parts/Body.mesh",
                                               "materials": "/Content/R.mat"}})
        self.scene("Red.prototype", inherits="/Content/Base.model")
        self.scene("Hall.scene", {"prototype": "/Content/Red.model"})
        self.cook()
        unused = self.ctl("unused", "named.*")["files"]
        self.assertEqual(unused, [
            {"path": f"assets/{name}", "bytes": (self.assets / name).stat().st_size}
            for name in ("Spare.bin", "Spare.gltf", "spare.png")])
        self.assertEqual(self.ctl("stats")["unreached"], [f"/Content/{name}" for name in (
            "Spare.model", "named.tex", "spare.tex", "ui/icon.tex")])
        for name in ("Door.gltf", "Door.bin", "coin.png", "mask.png", "Base.prototype"):
            self.assertIn("Hall.scene", self.users(name), name)
        self.assertEqual(self.users("Door.gltf", "--no-whole-source"), [])
        self.assertEqual(self.users("mask.png", "--direct"), ["P.tex"])
        self.configure("", version=1)
        self.try_cook()
        self.assertEqual(self.users("Door.gltf"), [])

    def test_messages_name_the_cause(self):
        self.configure('[[rule]]\nmatch = "*"\nmips = false\n')
        self.gltf("A.gltf", "a.xcf")
        self.write("a.xcf", "paint")
        self.write("notes.doc", "words")
        said = " ".join(one["message"] for one in self.try_cook()["diagnostics"])
        self.assertIn("settings = { mips = ... }", said)
        self.assertIn("a.xcf is of a format that is not read", said)
        self.assertNotIn("beside the model", said)
        self.assertEqual([self.ctl("why", f"assets/{name}")["state"]
                          for name in ("A.bin", "notes.doc", "none.doc")],
                         ["read", "ignored", "missing"])

    def test_help_has_examples_and_none_of_the_parsers_words(self):
        def run(*arguments):
            done = subprocess.run([checkout.CONTENTCTL, *arguments], capture_output=True, text=True)
            return done.stdout + done.stderr
        self.assertEqual(run("help"), run("--help"))
        commands = re.findall(r"^  ([a-z-]+) ", run("help").split("Subcommands:")[1], re.M)
        self.assertIn("unused", commands)
        for command in commands:
            self.assertIn(f"Examples:\n  contentctl {command} ", run("help", command))
            self.assertNotRegex(run(command, "--help"), r"UINT|TEXT|\dx\)|\{|OPERANDS")
        self.assertIn("did you mean --frozen?", run("cook", "--frozn"))
        self.assertIn("did you mean --dry-run?", run("mv", "--dryrun", "a", "b"))


if __name__ == "__main__":
    studio.main(ChoresTest)
