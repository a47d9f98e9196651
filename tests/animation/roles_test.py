#!/usr/bin/python3
"""Colliders, sockets, hidden nodes, levels of detail, and an exporter's root transforms."""

import json
import os
import shutil
import unittest

from played import Model, resource_size
from rigged import TRIANGLE, Gltf, RiggedTest, hills, main

SHAPES = {"UCX_Crate_01": "convex", "ubx_Crate": "box", "USP_Crate": "sphere",
          "ns:UCP_Crate": "capsule", "Wall-colonly.001": "triangles", "Rock-convcolonly": "convex",
          "Floor-col": "triangles"}


def prop():
    made = Gltf()
    made.node("Crate", mesh=made.mesh(hills(2)))
    for name in SHAPES:
        made.node(name, "Crate", mesh=made.mesh(hills(1)))
    made.node("SOCKET_Lid", "Crate")
    made.node("Spare", "Crate", extensions={"KHR_node_visibility": {"visible": False}})
    return made.node("Part", "Spare", mesh=made.mesh(TRIANGLE))


class RolesTest(RiggedTest):
    def test_names_give_roles_which_prototypes_and_scenes_keep(self):
        self.save("Crate.gltf", prop())
        self.write("Red.prototype", '{"inherits": "/Content/Crate.model", "nodes": []}')
        self.write("Yard.scene", json.dumps({"nodes": [
            {"name": "First", "extras": {"$ref": "/Content/Crate.parts/Part.mesh"}},
            {"name": "Second", "prototype": "/Content/Red.model"}]}))
        self.cook()
        for asset in ("Crate.model", "Red.model", "Yard.scene"):
            nodes = self.nodes(asset)
            self.assertEqual({name: node["collider"]["shape"] for name, node in nodes.items()
                              if "collider" in node}, SHAPES)
            for key, names in (("mesh", {"Crate", "Floor-col", "Part"}), ("socket", {"SOCKET_Lid"}),
                               ("hidden", {"Spare", "Part"})):
                self.assertEqual({name for name, node in nodes.items() if key in node}, names)
            self.assertEqual(nodes["ubx_Crate"]["collider"]["mesh"],
                             "/Content/Crate.parts/ubx_Crate.mesh")
        mesh = self.inspect("Crate.parts/Floor-col.collision.mesh")
        submesh = mesh["submeshes"][0]
        self.assertEqual((mesh["collision"], submesh["stride"], submesh["vertex_count"]),
                         ("triangles", 12, 4))
        model = Model(self.pack(), "Yard.scene")
        self.assertEqual([(node.collision, node.is_socket, node.is_hidden) for node in (
            model.nodes[model.numbers[name]] for name in ("USP_Crate", "SOCKET_Lid", "Part"))],
            [(3, 0, 0), (0, 1, 0), (0, 0, 1)])

    def test_version_1_draws_them_all_and_no_guid_changes_with_the_version(self):
        self.configure("", version=1)
        self.save("Crate.gltf", prop())
        self.assertEqual(list(self.said()), [("unsupported-feature", "note")])
        self.assertTrue(all("mesh" in self.nodes("Crate.model")[name] for name in SHAPES))
        before = self.guids()
        self.configure("")
        self.cook()
        self.assertLessEqual(before.items(), self.guids().items())

    def test_a_projects_own_globs_come_first(self):
        made = prop()
        made.node("Crate_low", mesh=made.mesh(hills(1)))
        self.save("Crate.gltf", made,
                  roles={"U*": "none", "USP_*": "Box", "*_low": "lod1", "Nothing*": "socket"})
        self.assertIn("Nothing*", self.said()["no-effect", "warning"])
        nodes = self.nodes("Crate.model")
        self.assertIn("mesh", nodes["UCX_Crate_01"])
        self.assertEqual(nodes["USP_Crate"]["collider"]["shape"], "box")
        self.assertTrue(self.inspect("Crate.parts/Crate.mesh")["authored_lods"])
        self.set("Crate.gltf", roles={"U*": "cube"})
        self.assertIn("one of convex, box", "".join(self.said().values()))

    def test_levels_may_be_empties_or_of_a_collider_and_should_lie_in_one_place(self):
        made = Gltf().node("Car_LOD0").node("Car_LOD1")
        made.node("Body", "Car_LOD0", mesh=made.mesh(hills(8)))
        made.node("BodyLow", "Car_LOD1", mesh=made.mesh(hills(3)))
        made.node("Wall-col", mesh=made.mesh(hills(7)))
        made.node("Wall_LOD1", mesh=made.mesh(hills(2)), translation=[90, 0, 0])
        self.save("Car.gltf", made)
        self.assertRegex(self.said()["unusable-lod", "warning"], "Wall_LOD1.* lies beside")
        self.assertEqual([name for name, node in self.nodes("Car.model").items() if "mesh" in node],
                         ["Body", "Wall-col"])

    def test_levels_join_their_mesh_where_they_stand_and_with_their_materials(self):
        made = Gltf()
        made.node("Tree_LOD0", mesh=made.mesh(hills(8)))
        made.node("Tree_LOD2", mesh=made.mesh(TRIANGLE, "Card"), translation=[0, 0, 5])
        made.node("Tree_LOD1", "Tree_LOD0", mesh=made.mesh(hills(3)))
        self.save("Tree.gltf", made.node("Bush_LOD1", mesh=made.mesh(TRIANGLE)), quantise=True,
                  meshlets=True)
        self.assertIn("Bush_LOD1", str(self.try_cook()["diagnostics"]))
        nodes = self.nodes("Tree.model")
        self.assertEqual([name for name, node in nodes.items() if "mesh" in node],
                         ["Tree_LOD0", "Bush_LOD1"])
        leaves, card = self.inspect("Tree.parts/Tree_LOD0.mesh")["submeshes"]
        self.assertEqual([[part["index_count"] for part in (one, *one["lods"])]
                          for one in (leaves, card)], [[384, 54, 3], [3, 3, 3]])
        self.assertEqual(*[[level["error"] for level in one["lods"]] for one in (leaves, card)])
        self.assertLess(leaves["lods"][0]["error"], 0.05)
        self.assert_near(card["bounds"]["min"], [0, 0, 5], 1e-3)
        self.assertEqual(self.ctl("validate")["exit"], 0)

    @unittest.skipUnless(os.environ.get("CONTENT_CORPUS"), "CONTENT_CORPUS is not set")
    def test_an_fbx_lod_group_is_one_mesh(self):
        shutil.copy(os.environ["CONTENT_CORPUS"] + "/fbx/maya_lod_group_7500_binary.fbx",
                    self.assets / "Group.fbx")
        self.cook()
        drawn = [node for node in self.inspect("Group.model")["nodes"] if "mesh" in node]
        self.assertTrue(drawn)
        for node in drawn:
            self.assertNotIn("hidden", node)
            mesh = self.inspect(node["mesh"]["asset"].removeprefix("/Content/"))
            self.assertEqual(len(mesh["submeshes"][0]["lods"]), 2)

    def test_a_flat_shaded_mesh_gets_levels_and_odd_indices_are_padded(self):
        made = Gltf()
        made.node("Hills", mesh=made.mesh(hills(20))).node("One", mesh=made.mesh(TRIANGLE))
        self.save("Land.gltf", made, lods=3)
        for version, levels, size in ((1, 0, 6), (2, 3, 8)):
            self.configure("", version)
            self.cook()
            lods = self.inspect("Land.parts/Hills.mesh")["submeshes"][0]["lods"]
            self.assertEqual(len(lods), levels)
            self.assertTrue(all(level["error"] < 0.02 for level in lods))
            pak = self.pack()
            self.assertEqual(self.ctl("validate", pak)["exit"], 0)
            self.assertEqual(resource_size(pak, "Land.parts/One.mesh", 1), size)

    def test_a_roots_unit_scale_and_quarter_turn_go_into_what_is_below_it(self):
        made = Gltf().node("Root", scale=[0.01] * 3, rotation=[-0.70710678, 0, 0, 0.70710678])
        made.node("Sail", "Root", mesh=made.mesh([[0, 0, 0], [100, 0, 0], [0, 0, 200]]),
                  translation=[0, 0, 300], scale=[1, 2, 3])
        self.save("Boat.gltf", made.move("Sink", "Sail", [[0, 0, 300], [0, 100, 0]]))
        self.cook()
        nodes = self.nodes("Boat.model")
        self.assert_near(nodes["Root"]["scale"] + nodes["Root"]["rotation"], [1, 1, 1, 0, 0, 0, 1])
        self.assert_near(nodes["Sail"]["position"] + nodes["Sail"]["scale"], [0, 3, 0, 1, 3, 2])
        self.assert_near(self.inspect("Boat.parts/Sail.mesh")["bounds"]["max"], [1, 2, 0])


if __name__ == "__main__":
    main(RolesTest)
