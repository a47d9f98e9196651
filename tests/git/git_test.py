#!/usr/bin/python3 -B
"""GUIDs survive git, with the daemon running throughout."""

import json
import shutil
import unittest

from checkout import CheckoutTest, errors_of, model

CRATE = "props/Crate.gltf"
PLACEHOLDER = model(Placeholder=1)


class RepositoryTest(CheckoutTest):
    def setUp(self):
        super().setUp()
        self.game = self.project()
        self.game.git("init")
        self.game.start()
        # The first export gives GUIDs that no later content would give by itself.
        self.export(CRATE, Box=8, Lid=9)
        self.export(CRATE, Box=1, Lid=2)
        self.crate = self.game.meta(CRATE)
        self.game.commit()

    def export(self, path, **parts):
        self.game.write(path, model(**parts))
        self.game.guids()

    def git(self, *arguments):
        self.game.git(*arguments)
        self.game.guids()

    def move(self, old, new, suffixes=("", ".meta")):
        for suffix in suffixes:
            (self.game.assets / (old + suffix)).rename(self.game.assets / (new + suffix))
        self.game.guids()

    def remove(self, *paths):
        for path in paths:
            (self.game.assets / path).unlink()
        self.game.guids()


class BranchTest(RepositoryTest):
    def add_door(self):
        self.export("Door.gltf", Placeholder=1)
        return self.game.meta("Door.gltf")["guid"]

    def assert_not_inherited(self, door):
        self.game.write("Tree.gltf", PLACEHOLDER)
        self.game.write("Door.glb", model(Other=3))
        self.game.ctl("cook")
        self.assertNotIn(door, self.game.guids().values())

    def test_what_a_checkout_took_away_has_not_moved(self):
        self.git("switch", "--create", "town")
        door = self.add_door()
        self.game.commit()
        self.git("switch", "main")
        self.assert_not_inherited(door)

    def test_nor_has_it_if_no_daemon_saw_the_checkout(self):
        self.git("switch", "--create", "town")
        door = self.add_door()
        self.game.stop()
        self.game.commit()
        self.game.git("switch", "main")
        self.assert_not_inherited(door)

    def test_nor_has_what_a_stash_took(self):
        door = self.add_door()
        self.git("stash", "--include-untracked")
        self.assert_not_inherited(door)

    def test_a_copy_does_not_take_the_place_of_what_an_aborted_merge_took(self):
        other = self.clone(self.game, "other")
        other.write("Door.gltf", PLACEHOLDER)
        other.ctl("cook")
        other.commit()
        self.git("pull", "--no-ff", "--no-commit", "--no-rebase", str(other.root), "main")
        self.export("Copy.gltf", Placeholder=1)
        self.git("merge", "--abort")
        self.assert_not_inherited(other.meta("Door.gltf")["guid"])

    def test_a_move_that_is_reset_leaves_the_original_its_guids(self):
        self.move(CRATE, "Crate.gltf")
        self.git("reset", "--hard")
        self.assertEqual(errors_of(self.game.ctl("cook")), [])
        self.git("clean", "-fd")
        self.assertEqual(self.game.changes(), [])

    def test_a_move_that_is_stashed_and_popped_keeps_its_guids(self):
        self.move(CRATE, "Crate.gltf")
        self.git("stash")
        self.assertEqual(self.game.meta(CRATE), self.crate)
        self.git("stash", "pop")
        self.assertEqual(self.game.meta("Crate.gltf"), self.crate)

    def test_where_both_sides_moved_it_the_one_that_is_kept_has_the_guids(self):
        self.git("switch", "--create", "other")
        self.move(CRATE, "Theirs.gltf")
        self.game.commit()
        self.git("switch", "main")
        self.move(CRATE, "Ours.gltf")
        self.game.commit()
        self.game.try_git("merge", "other")
        self.game.ctl("cook")
        self.git("rm", "--force", "assets/Ours.gltf", "assets/Ours.gltf.meta")
        self.game.commit()
        self.assertEqual(self.game.changes(), [])
        self.assertEqual(self.game.meta("Theirs.gltf"), self.crate)

    def test_two_committed_metas_with_one_guid_are_an_error_and_neither_is_rewritten(self):
        other = self.clone(self.game, "other")
        shutil.copytree(other.assets / "props", other.assets / "copies")
        other.commit()
        self.git("pull", str(other.root), "main")
        self.assertEqual([code for code, _ in errors_of(self.game.ctl("cook"))],
                         ["duplicate-guid"] * 2)
        self.assertEqual(self.game.changes(), [])

    def test_with_no_catalog_git_tells_which_is_the_copy(self):
        other = self.clone(self.game, "other")
        shutil.copytree(other.assets / "props", other.assets / "a")
        self.assertEqual(errors_of(other.ctl("cook")), [])
        self.assertEqual(other.meta(CRATE), self.crate)

    def test_with_no_catalog_a_lost_meta_gets_the_guids_that_git_has(self):
        other = self.clone(self.game, "other")
        (other.assets / f"{CRATE}.meta").unlink()
        other.ctl("cook")
        self.assertEqual(other.changes(), [])


class WritingTest(RepositoryTest):
    def diverge(self):
        self.git("switch", "--create", "other")
        self.export(CRATE, Box=1, Lid=2, Axe=3)
        self.axe = self.game.meta(CRATE)["parts"]["Axe.mesh"]
        self.game.commit()
        self.git("switch", "main")
        self.export(CRATE, Box=1, Lid=2, Rope=4)
        self.game.commit()

    def test_no_meta_is_written_while_an_operation_is_open(self):
        self.diverge()
        for start, end in [(["merge", "other"], ["merge", "--abort"]),
                           (["rebase", "other"], ["rebase", "--abort"]),
                           (["cherry-pick", "other"], ["cherry-pick", "--abort"]),
                           (["revert", "--no-commit", "HEAD"], ["revert", "--abort"]),
                           (["bisect", "start"], ["bisect", "reset"])]:
            self.game.try_git(*start)
            self.export(f"{start[0]}.gltf", **{start[0]: 5})
            self.game.ctl("cook")
            meta = self.game.assets / f"{start[0]}.gltf.meta"
            self.assertFalse(meta.exists(), start)
            self.git(*end)
            self.assertTrue(meta.exists(), start)
            self.assertEqual([line for line in self.game.changes() if line[:2] != "??"], [])

    def test_on_a_detached_head_only_a_cook_writes(self):
        self.git("switch", "--detach")
        self.export("New.gltf", New=1)
        self.assertEqual(self.game.changes(), ["?? assets/New.gltf"])
        self.game.ctl("cook")
        self.assertIn("guid", self.game.meta("New.gltf"))

    def test_a_part_of_the_side_that_lost_a_merge_keeps_its_guid_and_no_other_gets_it(self):
        self.game.ctl("init", "--git")
        self.game.commit()
        self.diverge()
        self.game.try_git("merge", "other")
        self.git("checkout", "--ours", f"assets/{CRATE}")
        self.game.commit()
        self.assertEqual(self.game.changes(), [])
        self.export(CRATE, Box=1, Lid=2, Rope=4, Nail=6)
        self.assertEqual(self.game.meta(CRATE)["gone"]["parts"], {"Axe.mesh": self.axe})

    def test_a_meta_that_was_removed_on_gits_advice_stays_away(self):
        other = self.clone(self.game, "other")
        other.write("Door.gltf", PLACEHOLDER)
        other.commit()
        self.git("pull", str(other.root), "main")
        other.ctl("cook")
        other.commit()
        self.assertIn("remove them", self.game.try_git("pull", str(other.root), "main").stderr)
        self.remove("Door.gltf.meta")
        self.game.stop()
        self.game.start()
        self.assertEqual(self.game.changes(), [])
        self.git("pull", str(other.root), "main")

    def test_a_meta_that_was_restored_stays_until_the_next_cook(self):
        self.export(CRATE, Box=1, Lid=2, Axe=3)
        with_axe = self.game.meta(CRATE)
        self.git("restore", f"assets/{CRATE}.meta")
        self.assertEqual(self.game.meta(CRATE), self.crate)
        self.game.ctl("cook")
        self.assertEqual(self.game.meta(CRATE), with_axe)

    def test_a_commit_that_moved_a_source_without_its_meta_stays_clean_until_a_cook(self):
        other = self.clone(self.game, "other")
        other.git("mv", f"assets/{CRATE}", "assets/Box.gltf")
        other.commit()
        self.git("pull", str(other.root), "main")
        self.assertEqual(self.game.changes(), [])
        self.assertEqual(self.game.guids()["/Content/Box.model"], self.crate["guid"])
        self.game.ctl("cook")
        self.assertEqual(self.game.meta("Box.gltf"), self.crate)

    def test_the_meta_follows_git_mv(self):
        self.git("mv", f"assets/{CRATE}", "assets/Box.gltf")
        self.assertEqual(self.game.meta("Box.gltf"), self.crate)


class CommittedSourceTest(RepositoryTest):
    """What artists do, to a file that git has."""

    def test_a_copy_takes_the_place_of_its_deleted_original(self):
        self.export("Copy.gltf", Box=1, Lid=2)
        self.remove(CRATE, f"{CRATE}.meta")
        self.assertEqual(self.game.meta("Copy.gltf"), self.crate)

    def test_a_committed_copy_does_not(self):
        self.export("Copy.gltf", Box=1, Lid=2)
        copy = self.game.meta("Copy.gltf")
        self.game.commit()
        self.remove(CRATE)
        self.game.ctl("cook")
        self.assertEqual(self.game.meta("Copy.gltf"), copy)

    def test_another_format_takes_over_in_either_order_with_or_without_the_old_meta(self):
        self.game.write(f"{CRATE}.meta", json.dumps({**self.crate, "settings": {"scale": 2}}))
        self.game.commit()
        for new_first in [True, False]:
            for old in [[CRATE], [CRATE, f"{CRATE}.meta"]]:
                self.git("reset", "--hard")
                self.git("clean", "-fd")
                steps = [lambda: self.remove(*old),
                         lambda: self.export("props/Crate.glb", Box=3, Lid=4)]
                for step in reversed(steps) if new_first else steps:
                    step()
                self.assertEqual(self.game.meta("props/Crate.glb"),
                                 {**self.crate, "settings": {"scale": 2}}, (new_first, old))
                self.assertEqual(self.game.guids()["/Content/props/Crate.model"],
                                 self.crate["guid"])

    def test_a_committed_file_that_is_restored_inherits_from_no_twin(self):
        self.export("Twin.gltf", Box=1, Lid=2)
        twin = self.game.meta("Twin.gltf")["guid"]
        self.game.commit()
        self.move(CRATE, "Moved.gltf")
        self.remove("Twin.gltf")
        self.game.git("checkout", f"assets/{CRATE}")
        self.assertNotIn(twin, self.game.guids().values())

    def test_an_old_file_whose_meta_went_to_another_inherits_from_no_twin(self):
        self.game.write("Pulled.gltf", (self.game.assets / CRATE).read_text())
        self.game.write("Pulled.gltf.meta", '{"guid": "00000000000000AB"}')
        crate = self.game.guids()["/Content/props/Crate.model"]
        self.export("Other.gltf", Rope=4)
        (self.game.assets / "Pulled.gltf.meta").rename(self.game.assets / "Other.gltf.meta")
        self.game.guids()
        self.remove(CRATE)
        self.game.ctl("cook")
        self.assertNotIn(crate, self.game.guids().values())

    def test_a_new_file_inherits_from_no_twin_whose_deletion_was_committed(self):
        self.remove(CRATE)
        self.game.git("checkout", f"assets/{CRATE}.meta")
        self.game.commit()
        self.game.guids()
        self.assertTrue((self.game.assets / f"{CRATE}.meta").exists())
        self.export("New.gltf", Box=1, Lid=2)
        self.assertNotIn(self.crate["guid"], self.game.guids().values())

    def test_a_committed_file_of_another_format_does_not(self):
        self.export("props/Crate.glb", Box=3)
        self.game.commit()
        self.remove(CRATE, f"{CRATE}.meta")
        self.assertEqual(self.game.meta("props/Crate.glb")["suffix"], "_glb")

    def test_a_save_that_stalls_changes_no_meta(self):
        lines = [f"o P{i}\nv 0 0 0\nv {i + 1} 0 0\nv 0 1 0\nf -3 -2 -1\n" for i in range(300)]
        self.game.write("Kit.obj", "".join(lines))
        self.game.guids()
        self.game.commit()
        with open(self.game.assets / "Kit.obj", "w") as file:
            file.write("".join(lines[:5]))
            file.flush()
            self.assertEqual(self.game.changes(), [" M assets/Kit.obj"])
            file.write("".join(lines[5:]))
        self.assertEqual(self.game.changes(), [])

    def test_a_meta_is_written_when_its_source_is_closed(self):
        with open(self.game.assets / "Late.gltf", "w") as file:
            file.write(PLACEHOLDER)
            file.flush()
            self.assertEqual(self.game.changes(), ["?? assets/Late.gltf"])
        self.assertIn("?? assets/Late.gltf.meta", self.game.changes())


class InitTest(CheckoutTest):
    def attributes(self, game, path):
        lines = game.git("check-attr", "--all", path).splitlines()
        return dict(line.split(": ")[1:] for line in lines)

    def test_it_sets_up_lfs_line_ends_and_the_driver_and_keeps_what_is_there(self):
        game = self.project("it's 100% a game")
        game.git("init")
        (game.root / ".gitattributes").write_text("*.wav -filter\r\n")
        self.assertIn(".gitattributes", game.ctl("init")["created"])
        self.assertEqual(self.attributes(game, "assets/a/B.Glb")["filter"], "lfs")
        self.assertEqual(self.attributes(game, "assets/a.png")["text"], "unset")
        self.assertEqual(self.attributes(game, "assets/a.wav")["filter"], "unset")
        self.assertEqual(self.attributes(game, "assets/a.glb.meta"),
                         {"text": "auto", "eol": "lf", "merge": "contentd-meta"})
        for extension in ["scene", "prototype", "mat", "texture", "sprites", "gltf", "lua"]:
            self.assertEqual(self.attributes(game, f"assets/a.{extension}"),
                             {"text": "auto", "eol": "lf"})
        self.assertEqual(self.attributes(game, "docs/a.png"), {})
        again = game.ctl("init")
        self.assertEqual((again["created"], again["merge_driver_set"]), ([], False))
        game.commit()
        self.assertTrue(self.clone(game, "other").ctl("init")["merge_driver_set"])

    def test_under_version_1_only_the_flag_does_that(self):
        game = self.project()
        (game.root / "content.toml").write_text("version = 1\n")
        self.assertEqual(game.ctl("init")["created"], [])
        self.assertEqual(game.ctl("init", "--git")["created"], [".gitattributes"])

    def with_settings_on_branches(self):
        game = self.project()
        game.git("init")
        game.ctl("init")
        for branch, settings in [("base", {}), ("a", {"scale": 2}), ("b", {"lods": 1}),
                                 ("c", {"scale": 3})]:
            game.git("switch", "--create", branch, *([] if branch == "base" else ["base"]))
            game.write("a.glb.meta", json.dumps({"settings": settings}))
            game.commit()
        return game

    def test_where_git_cannot_run_contentctl_both_sides_are_kept(self):
        game = self.with_settings_on_branches()
        key = "merge.contentd-meta.driver"
        driver = game.git("config", key).strip()
        game.git("config", key, "./uninstalled" + driver[driver.index(" merge-meta"):])
        game.try_git("merge", "b")
        self.assertEqual(game.git("status", "--porcelain"), "UU assets/a.glb.meta\n")
        self.assertRegex((game.root / "assets/a.glb.meta").read_text(),
                         r"<<<<<<< ours\n.*scale.*\n=======\n.*lods")

    def test_git_merges_neighbouring_keys_and_stops_at_a_real_conflict(self):
        game = self.with_settings_on_branches()
        game.git("merge", "b")
        self.assertEqual(game.meta("a.glb")["settings"], {"scale": 3, "lods": 1})
        self.assertIn("settings.scale", game.try_git("merge", "a").stdout)
        self.assertEqual(game.git("status", "--porcelain"), "UU assets/a.glb.meta\n")


if __name__ == "__main__":
    unittest.main()
