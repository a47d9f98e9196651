#!/usr/bin/python3 -B
"""A project that is a layer of a pak, and has none of its sources."""

import json
import shutil
import unittest

from example import CRATE, LID, PLANKS, YARD, ExampleTest, Project

LAMP = "/Content/prototypes/StreetLamp.model"
SOUND = "/Content/audio/Creak.wav"


class ModTest(ExampleTest):
    def setUp(self):
        super().setUp()
        self.mod = Project(self.scratch / "mod")
        self.mod.write("content.toml", "[[mount]]\npath = '../game.pak'\nbase = true")
        (self.mod.root / "assets").mkdir()

    def release(self):
        self.game.ctl("pack", "../game.pak", "--compress")

    def assert_cooks_as_in_the_game(self, files):
        """But for the GUIDs of nodes, which follow from those of files."""
        self.release()
        for project in self.game, self.mod:
            for path, content in files.items():
                project.write(f"assets/{path}", content)
            self.assertEqual(project.said("cook"), [])
        for path in files:
            got, expected = (project.ctl("inspect", f"assets/{path}")
                             for project in [self.mod, self.game])
            self.assertEqual(got, {**expected, "guid": got["guid"]}, path)

    def test_its_scenes_use_the_bases_models_meshes_and_sounds(self):
        self.assert_cooks_as_in_the_game({"Fair.scene": {"guid": "00000000000000A1", "nodes": [
            {"name": "Lamp", "prototype": "/Content/prototypes/RedLamp.model"},
            {"name": "Crate", "prototype": CRATE, "extras": {"sound": {"$ref": SOUND}}},
            {"name": "Lid", "mesh": {"asset": LID}}]}})

    def test_it_inherits_from_a_prototype_with_instances_and_a_material_with_references(self):
        self.game.write("assets/Pair.prototype", {"nodes": [
            {"name": "Lid", "guid": "00000000000000B1",
             "mesh": {"asset": LID, "materials": "/Content/materials/DarkPlanks.mat"}},
            {"name": "Left", "parent": "00000000000000B1", "prototype": LAMP},
            {"name": "Right", "parent": "00000000000000B1", "prototype": LAMP}]})
        self.game.write("assets/Loud.mat", {
            "shader": "lit", "parameters": {"step": {"$ref": SOUND}, "gain": 1},
            "textures": {"color": PLANKS}, "extras": {"hit": {"$ref": SOUND}}})
        self.assert_cooks_as_in_the_game({
            "Wide.prototype": {"guid": "00000000000000A2", "inherits": "/Content/Pair.model",
                               "nodes": [{"name": "Right", "position": [9, 0, 0]}]},
            "Louder.mat": {"parent": "/Content/Loud.mat", "parameters": {"gain": 2},
                           "extras": {"more": 1}}})

    def test_its_pak_is_a_layer_that_outlives_a_patch(self):
        self.release()
        self.mod.write("assets/Fair.scene", {"nodes": [{"prototype": CRATE}]})
        self.mod.paint("assets/textures/Planks.png", 12)
        self.assertEqual(self.mod.ctl("pack", "../mod.pak")["kind"], "add-on")
        self.assertEqual(self.mod.paths("../mod.pak"), ["/Content/Fair.scene", PLANKS])
        self.assertEqual(self.mod.said("validate", "--strict", "--reproducible"), [])
        self.mod.ctl("export", "out")
        self.assertEqual(self.mod.said("validate", "out"), [])
        self.mod.ctl("pack", "../game.pak", exits=2)

        self.game.write("assets/new.lua", "")
        self.game.ctl("pack", "../patch.pak", "--base", "../game.pak")
        self.assertEqual(self.mod.said("validate", "../game.pak", "../patch.pak", "../mod.pak"), [])

    def test_a_pak_with_nothing_of_its_own_is_warned_of(self):
        self.release()
        self.assert_one(self.mod.said("pack", "../mod.pak"), "adds nothing to its base")

    def test_an_image_is_cooked_for_each_use_that_the_base_makes_of_it(self):
        self.game.paint("assets/Dents.png", 8)
        self.game.write("assets/Tin.mat", {"shader": "lit", "textures": {
            "normalTexture": "/Content/Dents.tex", "roughness": "/Content/Dents.tex"}})
        self.release()
        for project in self.game, self.mod:
            project.paint("assets/Dents.png", 12)
        self.mod.ctl("pack", "../mod.pak")
        self.game.ctl("pack", "../full.pak")
        self.mod.ctl("diff", "--from", "../game.pak", "--from", "../mod.pak", "../full.pak")

    def test_replacing_what_the_base_has_flattened_names_the_copies(self):
        self.release()
        lamp = json.loads((self.game.root / "assets/prototypes/StreetLamp.prototype").read_text())
        self.mod.write("assets/prototypes/StreetLamp.prototype", {"nodes": lamp["nodes"][:1]})
        self.assert_one(self.mod.said("cook"), "warning flattened-in-base", "RedLamp.model", YARD)
        self.mod.write("assets/scenes/Yard.scene", {"nodes": []})
        self.assertNotIn(YARD, self.mod.said("cook")[0])

        shutil.rmtree(self.mod.root / "assets")
        self.mod.write("assets/materials/Planks.mat", {"shader": "other"})
        self.assert_one(self.mod.said("cook"), "flattened-in-base", "DarkPlanks.mat")

    def test_a_replacement_of_another_type_is_refused_and_why_knows_the_base(self):
        self.release()
        self.mod.write("assets/data/Loot.json", {})
        self.mod.append("content.toml", "\n[[rule]]\nmatch = '*.json'\nimporter = 'raw'")
        self.assert_one(self.mod.said("pack", "mod.pak", exits=1), "wrong-type", "is a data")
        self.assertIn("in the base", self.mod.ctl("why", CRATE)["reason"])

    def test_a_base_that_changes_or_goes_is_followed(self):
        self.release()
        self.mod.write("assets/Fair.scene", {"nodes": [{"prototype": "/Content/props/Crat.model"}]})
        self.assert_one(self.mod.said("cook", exits=1), f"did you mean {CRATE}")
        self.game.ctl("mv", "assets/props/Crate.gltf", "assets/props/Crat.gltf")
        self.release()
        self.assertEqual(self.mod.said("cook"), [])
        (self.scratch / "game.pak").unlink()
        self.assertIn("mount-failed", "".join(self.mod.said("pack", "mod.pak", exits=1)))


if __name__ == "__main__":
    unittest.main()
