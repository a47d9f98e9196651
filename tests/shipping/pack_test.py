#!/usr/bin/python3 -B
"""Choosing what a pak holds, and checking and comparing layers."""

import os
import re
import subprocess
import unittest
from pathlib import Path

from example import CRATE, LID, PLANKS, PROGRAMS, YARD, ExampleTest

CAVE = "/Content/dlc/Cave.scene"
ROCK = "/Content/dlc/Rock.tex"


class ShippingTest(ExampleTest):
    def add_dlc(self):
        self.game.write("assets/dlc/Cave.scene", {"nodes": [{"prototype": CRATE}]})
        self.game.paint("assets/dlc/Rock.png", 8)


class ChoiceTest(ShippingTest):
    def chosen(self, *flags, folder="."):
        self.game.ctl("pack", self.scratch / "a.pak", *flags, folder=folder)
        return self.game.paths("../a.pak")

    def test_the_version_of_the_project_or_a_flag_chooses_the_version_of_the_pak(self):
        def version(*flags):
            self.chosen(*flags)
            return (self.scratch / "a.pak").read_bytes()[8]

        self.assertEqual([version(), version("--compress")], [1, 2])
        self.game.write("content.toml", (self.game.root / "content.toml").read_text()
                        .replace("version = 1", "version = 2"))
        self.assertEqual([version(), version("--no-compress")], [2, 1])
        self.game.ctl("pack", "b.pak", "--no-compress", "--base", "../a.pak", exits=2)

    def test_a_folder_or_a_glob_is_of_assets_or_of_sources(self):
        self.add_dlc()
        expected = self.chosen("--only", CAVE, ROCK)
        for name in ["/Content/dlc", "/Content/dlc/", "/Content/dlc/**", "/Content/d?c/*",
                     "assets/dlc", "./assets/dlc/", "assets\\dlc", "assets/dlc/*", "**/dlc/*",
                     self.game.root / "assets/dlc"]:
            self.assertEqual(self.chosen("--only", name), expected, name)
        self.assertEqual(self.chosen("--only", "dlc", folder="assets"), expected)
        self.assertEqual(self.chosen("--only", ".", folder="assets/dlc"), expected)
        self.assertEqual(self.chosen("--only", "*.png"), [ROCK, PLANKS])
        for name in ["/Content/dl", "/Content/*.none"]:
            self.assert_one(self.game.said("pack", "a.pak", "--only", name, exits=1), name)

    def test_what_is_left_out_takes_its_parts_and_its_errors_along(self):
        self.game.write("assets/dlc/Broken.glb", "not a model")
        (self.game.root / "assets/dlc/Lamp.glb").write_bytes(
            (self.game.root / "assets/props/Lamp.glb").read_bytes())
        self.game.ctl("pack", "a.pak", "--only", "/Content/dlc", exits=1)
        self.game.ctl("pack", "a.pak", "--except", "/Content/dlc/Lamp.model", exits=1)
        kept = self.chosen("--except", "/Content/dlc/Lamp.model", "assets/dlc/Broken.glb")
        self.assertEqual(kept, self.chosen("--except", "/Content/dlc"))
        self.assertEqual([path for path in kept if "dlc" in path], [])
        self.assertIn(YARD, kept)

    def test_leaving_out_what_is_needed_or_what_is_not_there_is_reported(self):
        self.assert_one(self.game.said("pack", "a.pak", "--except", "*.wav", exits=1),
                        "error closure", "Creak.wav", YARD)
        self.assertFalse((self.game.root / "a.pak").exists())
        self.assert_one(self.game.said("export", "out", "--except", "/Content/dcl", exits=1),
                        "in what to leave out", "/Content/dcl")

    def test_with_no_file_every_pak_of_the_configuration_is_written(self):
        self.add_dlc()
        self.game.ctl("pack", exits=2)
        self.game.append("content.toml", """
            [[pak]]
            path = "build/{profile}/game.pak"
            except = "assets/dlc"
            [[pak]]
            path = 'build\\{profile}\\dlc.pak'
            only = ["/Content/dlc"]
            base = "build/{profile}/game.pak"
            """)
        paks = self.game.ctl("pack", "--profile", "raw", folder="assets/props")["paks"]
        self.assertEqual([pak["kind"] for pak in paks], ["whole", "add-on"])
        self.assertEqual(self.game.paths("build/raw/dlc.pak"), [CAVE, ROCK])
        self.game.append("content.toml", "[[pak]]\npath = 'x.pak'\nlike = 'none.pak'")
        said = self.game.ctl("pack", exits=2)
        self.assertEqual((len(said["paks"]), said["diagnostics"][0]["code"]), (2, "cannot-run"))
        self.game.append("content.toml", "\npatch = true")
        self.assert_one(self.game.said("pack", exits=1), "invalid-config", "needs a base")


class LayerTest(ShippingTest):
    def setUp(self):
        super().setUp()
        self.game.ctl("pack", "game.pak")

    def test_a_patch_says_what_it_changes_and_how_many_bytes_that_is(self):
        self.game.paint("assets/textures/Planks.png", 128)
        self.game.write("assets/new.lua", "x" * 1000)
        digest = self.game.ctl("pack", "patch.pak", "--base", "game.pak")["digest"]
        self.assertEqual(digest, self.game.ctl("pack", "full.pak")["digest"])
        self.assertEqual(self.game.paths("patch.pak"), ["/Content/new.lua", PLANKS])
        self.assertEqual(self.game.paths("game.pak", "patch.pak"), self.game.paths("full.pak"))
        self.game.ctl("diff", "--from", "game.pak", "--from", "patch.pak", "full.pak")

        said = self.game.ctl("diff", "game.pak", "patch.pak", exits=1)
        self.assertEqual(said, self.game.ctl("diff", "game.pak", "full.pak", exits=1))
        (added,), (changed,) = said["added"], said["changed"]
        self.assertEqual(added["bytes"], added["size"] + 1000)
        self.assertGreater(changed["bytes"], 128 * 128 / 2)
        self.assertEqual(said["bytes"]["total"], added["bytes"] + changed["bytes"])

    def test_a_base_is_never_written_over_and_an_empty_layer_is_reported(self):
        self.game.ctl("pack", "./game.pak", "--base", "game.pak", exits=2)
        self.game.ctl("pack", "patch.pak", "--base", "none.pak", exits=2)
        self.assert_one(self.game.said("pack", "patch.pak", "--base", "game.pak"), "is empty")
        said = self.game.said("pack", "dlc.pak", "--base", "game.pak", "--only", CRATE)
        self.assert_one(said, "use --patch")

    def test_validate_names_what_a_layer_lacks(self):
        self.add_dlc()
        self.game.ctl("pack", "dlc.pak", "--base", "game.pak", "--only", "/Content/dlc")
        self.assertEqual(self.game.said("validate", "game.pak", "dlc.pak"), [])
        self.game.ctl("pack", "lid.pak", "--only", LID)
        said = "\n".join(self.game.said("validate", "lid.pak", "dlc.pak", exits=1))
        self.assertIn(f"layer-lacks dlc.pak: it is a layer that needs the model {CRATE}", said)
        self.assertNotIn(LID, said)
        self.game.ctl("pack", "patch.pak", "--base", "game.pak")
        self.assert_one(self.game.said("validate", "lid.pak", "patch.pak", exits=1), "wrong-base")
        self.assert_one(self.game.said("validate", "patch.pak", exits=1), "nothing is below")

    def test_a_dlc_leaves_a_changed_asset_to_its_base_and_says_so(self):
        self.add_dlc()
        self.game.write("assets/materials/Planks.mat", {"shader": "other", "parameters": {
            "baseColorFactor": [1, 1, 1, 1]}})
        said = self.game.said("pack", "dlc.pak", "--base", "game.pak", "--only", CAVE)
        self.assert_one(said, "warning base-differs", "Planks.mat")
        self.assertEqual(self.game.paths("dlc.pak"), [CAVE])

    def test_a_layer_that_leaves_a_copy_behind_names_it(self):
        self.add_dlc()
        crate = self.game.root / "assets/props/Crate.gltf.meta"
        crate.write_text(crate.read_text().replace('"settings": {}', '"settings": {"scale": 2}'))
        said = self.game.said("pack", "patch.pak", "--base", "game.pak", "--except", "assets/dlc")
        self.assert_one(said, "flattened-in-base", CAVE)
        self.assertEqual(self.game.said("pack", "patch.pak", "--base", "game.pak"), [])
        said = self.game.said("pack", "dlc.pak", "--base", "game.pak", "--only", CRATE)
        self.assert_one(said, "flattened-in-base", YARD)
        self.assert_one(self.game.said("validate", "game.pak", "patch.pak", "dlc.pak"),
                        "note shadowed", CRATE, "patch.pak")

    def test_a_patch_says_when_its_choice_removes_what_the_project_still_has(self):
        self.add_dlc()
        self.game.ctl("pack", "dlc.pak", "--base", "game.pak", "--only", CAVE)
        said = self.game.said("pack", "patch.pak", "--base", "game.pak", "--base", "dlc.pak",
                              "--only", CAVE, "--patch")
        self.assert_one(said, "warning patch-removes", "/Content/audio/")

        self.game.ctl("pack", "cave.pak", "--only", CAVE)
        self.game.write("assets/dlc/Cave.scene", {"nodes": []})
        said = self.game.said("pack", "patch.pak", "--base", "cave.pak", "--only", CAVE, "--patch")
        self.assert_one(said, "note patch-removes", "validate each released DLC")

    def test_a_collision_of_separate_sources_says_who_gets_which(self):
        self.game.paint("assets/textures/Planks.png", 8)
        self.game.ctl("pack", "new.pak", "--only", PLANKS)
        self.assert_one(self.game.said("validate", "new.pak", "game.pak"), "key-collision",
                        "but /Content/materials/DarkPlanks.mat, /Content/materials/Planks.mat",
                        "from game.pak, still get this one")
        self.assertEqual(self.game.said("validate", "--from", "game.pak", "--from", "new.pak"), [])


class ManualTest(ExampleTest):
    def test_the_page_on_shipping_runs_as_it_is_written(self):
        script = "".join(re.findall(r"^```sh\n(.*?)^```", Path("docs/shipping.md").read_text(),
                                    re.M | re.S))
        path = f"{PROGRAMS / 'contentctl'}{os.pathsep}{os.environ['PATH']}"
        done = subprocess.run(["bash", "-ec", script], cwd=self.game.root, text=True,
                              env={**os.environ, "PATH": path}, capture_output=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertEqual(done.stdout.count("valid: no errors"), 3, done.stdout)


if __name__ == "__main__":
    unittest.main()
