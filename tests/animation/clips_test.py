#!/usr/bin/python3
"""Shared rigs, and the settings of clips."""

import json

from played import Clip, Model, call
from rigged import TRIANGLE, Gltf, RiggedTest, main

HERO = "/Content/Hero.model"


def bones(prefix="", holder="Armature", head_parent="Hips"):
    made = Gltf().node(holder).node(f"{prefix}Hips", holder, translation=[0, 1, 0])
    return made.node(f"{prefix}Head", prefix + head_parent if head_parent else holder,
                     translation=[0, 1, 0])


def hero():
    made = bones().node("Tail", "Hips")
    return made.node("Body", mesh=made.mesh(TRIANGLE, joint=2),
                     skin=made.skin({"Hips": 1, "Tail": 1, "Head": 2}))


def jump(prefix="rig:", **more):
    made = bones(prefix, "Other", **more).node(f"{prefix}Tail", f"{prefix}Hips")
    return made.move("Jump", f"{prefix}Hips", [[0, 1, 0], [0, 3, 0]])


class SharedRigTest(RiggedTest):
    def setUp(self):
        super().setUp()
        self.configure(f'[[rule]]\nmatch = ["*.gltf"]\nsettings = {{ skeleton = "{HERO}" }}')
        self.save("Hero.gltf", hero())

    def test_a_clip_of_another_file_moves_the_characters_joints_in_each_instance(self):
        moved = jump()
        moved.json["nodes"][2]["translation"] = [0, 1.5, 0]
        self.save("Jump.gltf", moved)
        self.write("Two.scene", json.dumps({"nodes": [
            {"name": "A", "prototype": HERO}, {"name": "B", "prototype": HERO}]}))
        self.cook()
        self.assertEqual(self.needs("Jump.parts/Jump.clip"), ["Hero.parts/Rig.skeleton"])
        pak = self.pack()
        model, clip = Model(pak, "Hero.model"), Clip(pak, "Jump.parts/Jump.clip")
        self.assert_near(model.place("Head", clip, 0.5), [0, 3.5, 0])
        self.assert_near(model.skinning("Body", clip, 1)[2, 3], [0, 2.5, 0, 1])
        scene = Model(pak, "Two.scene")
        self.assert_near(scene.place("Hips", clip, 1, scene.numbers["A"]), [0, 1, 0])
        self.assert_near(scene.place("Hips", clip, 1, scene.numbers["B"]), [0, 3, 0])
        blend = model.pose()
        call("blend_poses", blend, model.pose(clip, 1), 0.25, blend, model.count)
        self.assert_near(model.matrices(blend)[model.numbers["Hips"], 3, 1], 1.5)

    def test_a_skin_of_another_file_takes_the_skeleton_unless_it_was_bound_in_another_pose(self):
        def hat(height):
            made = bones()
            corners = made.mesh(TRIANGLE, joint=0)
            made.json["meshes"][0]["primitives"] += made.json["meshes"][
                made.mesh(TRIANGLE, joint=1)]["primitives"]
            return made.node("Hat", mesh=corners, skin=made.skin({"Head": height, "Hips": 0.5}))

        self.save("Hat.gltf", hat(1.5))
        self.cook()
        nodes = self.inspect("Hat.model")["nodes"]
        skin = self.nodes("Hat.model")["Hat"]["skin"]
        self.assertEqual(skin["skeleton"], "/Content/Hero.parts/Rig.skeleton")
        self.assertEqual([nodes[node]["guid"] for node in skin["joints"]],
                         [joint["node"]
                          for joint in self.inspect("Hero.parts/Rig.skeleton")["joints"]])
        self.assert_near(self.inspect("Hat.parts/Hat.mesh")["bounds"]["min"], [0, 0.5, 0])
        self.save("Hat.gltf", hat(1.7))
        self.assertEqual(list(self.said()), [("other-bind-pose", "note")])
        self.assertEqual(self.needs("Hat.model").count("Hat.parts/Rig.skeleton"), 1)
        self.assertEqual(self.nodes("Hat.model")["Head"]["guid"],
                         self.nodes("Hero.model")["Head"]["guid"])

    def test_a_missing_joint_and_another_hierarchy_are_reported(self):
        self.save("Jump.gltf", jump().node("Wing", "rig:Hips").move("Flap", "Wing", TRIANGLE))
        self.assertIn("lacks Wing", self.said()["missing-joint", "warning"])
        self.save("Jump.gltf", bones().move("Jump", "Hips", TRIANGLE))
        self.assertIn("Tail", self.said()["missing-joint", "note"])
        self.save("Jump.gltf", jump(head_parent=None))
        self.assertIn("rig:Head", self.said()["other-hierarchy", "warning"])
        large = jump()
        large.json["nodes"][0]["scale"] = [7, 7, 7]
        self.save("Jump.gltf", large)
        self.assertIn("another scale", self.said()["other-hierarchy", "warning"])
        tiny = jump()
        for node in tiny.json["nodes"]:
            node["translation"] = [value / 100 for value in node.get("translation", [0, 0, 0])]
        self.save("Jump.gltf", tiny)
        self.assertIn("another scale", self.said()["other-hierarchy", "warning"])
        rolled = jump()
        next(node for node in rolled.json["nodes"]
             if node["name"] == "rig:Head")["rotation"] = [0, 0.7071068, 0, 0.7071068]
        self.save("Jump.gltf", rolled)
        self.assertIn("other axes", self.said()["other-hierarchy", "warning"])

    def test_clips_follow_the_rig_and_not_its_meshes(self):
        self.save("Jump.gltf", jump())
        self.cook()
        changed = hero()
        changed.json["nodes"][-1]["mesh"] = changed.mesh(TRIANGLE[::-1], joint=1)
        self.save("Hero.gltf", changed)
        self.assertEqual(self.cook(), ["Hero.gltf"])
        self.save("Hero.gltf", str(hero()).replace("Tail", "Stub"))
        self.assertIn(("missing-joint", "note"), self.said())
        (self.assets / "Hero.gltf").unlink()
        self.assert_fails("unresolved-reference", "in the setting skeleton")

    def test_mv_keeps_the_setting_true_and_a_circle_is_an_error(self):
        self.configure("")
        self.save("Jump.gltf", jump(), skeleton=HERO)
        self.cook()
        self.ctl("mv", "assets/Hero.gltf", "assets/Star.gltf")
        self.assertEqual(self.game.meta("Jump.gltf")["settings"],
                         {"skeleton": "/Content/Star.model"})
        self.set("Star.gltf", skeleton="/Content/Jump.model")
        self.assertIn("name that one", self.said()["wrong-type", "error"])


class ClipSettingsTest(RiggedTest):
    def takes(self, **settings):
        made = hero().move("Armature|All", "Hips", [[0, 1, 0], [2, 2, 0], [2, 1, 4], [0, 1, 0]])
        self.save("Hero.gltf", made.move("Idle", "Head", TRIANGLE).move("Test", "Tail", TRIANGLE),
                  **settings)

    def test_takes_are_skipped_renamed_and_cut(self):
        self.takes()
        self.cook()
        idle = self.guids()["Hero.parts/Idle.clip"]
        self.takes(clips={"*": {"loop": True}, "T*": {"skip": True},
                          "Idle": {"rename": "Stand", "loop": False},
                          "All": {"fps": 10, "events": {"step": [2, 12]}, "cuts": {
                              "Run": {"from": 5, "to": 20, "events": {"land": 10}},
                              "Back": {"from": 20}}}})
        self.cook()
        self.assertEqual(self.parts(".clip"), ["Back", "Run", "Stand"])
        self.assertEqual(self.guids()["Hero.parts/Stand.clip"], idle)
        pak = self.pack()
        model, run = Model(pak, "Hero.model"), Clip(pak, "Hero.parts/Run.clip")
        self.assertEqual((run.told.duration, run.told.loops, run.events),
                         (1.5, 1, [("land", 0.5), ("step", 0.7)]))
        for time in (1, 2.5, -0.5):
            self.assert_near(model.place("Hips", run, time), [2, 1.5, 2])
        self.assert_near(model.place("Head", Clip(pak, "Hero.parts/Stand.clip"), 9), [0, 2, 0])

    def test_a_named_take_is_not_skipped_and_keeps_its_name_from_a_renamed_one(self):
        self.takes()
        self.cook()
        idle = self.guids()["Hero.parts/Idle.clip"]
        self.takes(clips={"*": {"skip": True}, "Idle": {"loop": True}, "All": {"rename": "Idle"}})
        self.assertIn("Idle_2", self.said()["name-taken", "warning"])
        self.assertEqual(self.parts(".clip"), ["Idle", "Idle_2"])
        self.assertEqual(self.guids()["Hero.parts/Idle.clip"], idle)

    def test_root_motion_is_a_track_of_its_own_in_either_type_of_clip(self):
        for compressed, kind in ((True, "compressed-clip"), (False, "clip")):
            self.takes(compress_clips=compressed, clips={"All": {"root_motion": True}})
            self.cook()
            self.assertEqual(self.inspect("Hero.parts/Armature_All.clip")["type"], kind)
            pak = self.pack()
            clip = Clip(pak, "Hero.parts/Armature_All.clip")
            self.assert_near(Model(pak, "Hero.model").place("Hips", clip, 1.5), [0, 1.5, 0])
            self.assert_near(clip.root_motion(1.5), [2, 0, 2, 0, 0, 0, 1, 1, 1, 1])

    def test_mistakes_are_named(self):
        for entry, words in (({"lop": True}, "did you mean loop"), ({"loop": 1}, "true or false"),
                             ({"cuts": {"A": {"from": 2, "to": 1}}}, "in the cut A"),
                             ({"from": 7}, "its take ends at 3"), ({"events": [1]}, "events must"),
                             ({"root_motion": True, "root": "Hip"}, "did you mean Hips")):
            self.takes(clips={"All": entry})
            self.assertIn(words, "".join(self.said().values()))
            self.assertEqual(self.try_cook()["exit"], 1)
        self.takes(clips={"Idel": {"loop": True}, "All": {"events": {"late": 8}}})
        self.assertIn("did you mean Idle", self.said()["no-effect", "warning"])
        self.assertIn("late", self.said()["setting-not-applied", "warning"])

    def test_a_take_that_was_written_twice_is_cooked_once(self):
        made = hero()
        for name in ("Armature|Run", "Run", "Run_Armature", "Walk"):
            made.move(name, "Hips", TRIANGLE)
        self.save("Hero.gltf", made.move("Run.001", "Hips", TRIANGLE[:2]))
        self.assertEqual(list(self.said()), [("duplicate-clip", "note")])
        self.assertEqual(self.parts(".clip"), ["Run", "Run.001", "Walk"])
        self.configure("", version=1)
        self.cook()
        self.assertEqual(len(self.parts(".clip")), 5)

    def test_a_scene_ships_the_clips_that_it_names_and_extract_has_them_all(self):
        self.takes()
        self.write("One.scene", json.dumps({"nodes": [
            {"prototype": HERO, "extras": {"$ref": "/Content/Hero.parts/Idle.clip"}}]}))
        for version, count in ((1, 3), (2, 1)):
            self.configure("", version)
            self.cook()
            self.assertEqual(sum(name.endswith(".clip") for name in self.needs("One.scene")), count)
        self.extract("Hero.model", ".glb").rename(self.assets / "Again.glb")
        self.cook()
        pak = self.pack()
        clip = Clip(pak, "Again.parts/Armature_All.clip")
        self.assert_near(Model(pak, "Again.model").place("Hips", clip, 2), [2, 1, 4])


if __name__ == "__main__":
    main(SharedRigTest, ClipSettingsTest)
