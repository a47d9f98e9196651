#!/usr/bin/python3 -B
"""Full disks, overlays, writes that leave no trace, and folders that go while a daemon runs."""

import mmap
import os
import shutil
import subprocess
import sys
import unittest

from checkout import CheckoutTest, errors_of, model

SCENE = '{"guid": "00000000000000AA", "nodes": [{"prototype": "/Content/props/a.model"}]}'
UNSHARE = ["unshare", "--mount", *([] if os.geteuid() == 0 else ["--map-root-user"])]


class FolderTest(CheckoutTest):
    def setUp(self):
        super().setUp()
        self.game = self.project()
        self.game.write("props/a.gltf", model(A=1))

    def test_a_daemon_whose_project_is_moved_stops_and_leaves_nothing_behind(self):
        self.game.start()
        guids = self.game.guids()
        moved = self.checkout("moved")
        self.game.root.rename(moved.root)
        self.game.daemon.wait()
        self.game.stop()
        self.assertIn("was moved or deleted", "".join(self.game.log))
        self.assertNotIn(": 0 assets", "".join(self.game.log))
        self.assertFalse(self.game.root.exists())
        self.assertEqual(moved.guids(), guids)

    def test_a_daemon_makes_nothing_in_a_folder_that_is_being_deleted(self):
        self.game.start()
        digest = self.game.ctl("cook")["digest"]
        content = self.game.root / "content"
        (content / "last").mkdir()
        for number in range(20000):
            (content / "last" / str(number)).touch()
        paths = sorted(content.iterdir(), key=lambda path: path.name == "last")
        subprocess.run(["rm", "-r", *paths],
                       check=True)
        content.rmdir()
        self.assertEqual(self.game.ctl("cook")["digest"], digest)
        self.assertTrue(self.game.ctl("status")["daemon"])

    def test_derived_files_can_be_elsewhere_and_that_folder_is_one_projects_alone(self):
        elsewhere = self.scratch / "disk/cooked"
        other = self.project("other")
        for project in [self.game, other]:
            (project.root / "content.toml").write_text(f"content_folder = '{elsewhere}'\n")
        self.game.start()
        self.assertEqual(self.game.ctl("cook")["root"], f"{elsewhere}/cooked/desktop")
        self.assertEqual(self.game.ctl("validate", "--strict", "--reproducible")["exit"], 0)
        self.assertFalse((self.game.root / "content/catalog.db").exists())
        self.assertIn("another project", other.ctl("cook")["diagnostics"][0]["message"])
        (self.game.root / "content.toml").unlink()
        self.assertIn("restart", self.game.ctl("cook")["diagnostics"][0]["message"])

    def test_a_folder_that_holds_other_files_is_refused(self):
        (self.scratch / "notes/scratch").mkdir(parents=True)
        for folder in [".", "..", "", "assets/props", "../notes"]:
            (self.game.root / "content.toml").write_text(f"content_folder = '{folder}'\n")
            self.assertIn("name a new folder", self.game.ctl("cook")["diagnostics"][0]["message"])
        self.assertEqual(os.listdir(self.scratch / "notes"), ["scratch"])


class ShippingTest(CheckoutTest):
    def test_what_is_shipped_is_what_is_on_the_disk(self):
        game = self.project()
        game.write("a.lua", "0")
        with open(game.assets / "a.lua", "r+b") as file, mmap.mmap(file.fileno(), 0) as mapped:
            # Only the first write to a page changes the file's stamp.
            mapped[:] = b"1"
            os.utime(file.fileno(), (1, 1))
            game.start()
            game.ctl("cook")
            commands = [["pack", "out.pak"], ["export", "out"], ["validate"]]
            for number, command in enumerate(commands):
                mapped[:] = b"%d" % (number + 2)
                self.assertEqual(game.ctl(*command)["exit"], 0)
                place = command[1:] and ["--from", command[1]]
                game.ctl("extract", "/Content/a.lua", "-o", "got", *place)
                self.assertEqual((game.root / "got").read_bytes(), mapped[:], command)
            game.stop()
            mapped[:] = b"9"
            self.assertEqual(errors_of(game.ctl("validate")), [("pending", "assets/a.lua")])


@unittest.skipUnless(os.environ.get("HAS_OWN_MOUNTS"), "no mount namespace can be made")
class MountTest(CheckoutTest):
    def mount(self, name, kind, options):
        folder = self.scratch / name
        folder.mkdir()
        if subprocess.run(["mount", "-t", kind, "-o", options, kind, folder]).returncode != 0:
            self.skipTest(f"{kind} cannot be mounted")
        self.addCleanup(subprocess.run, ["umount", "--lazy", folder])
        return folder

    def small_project(self):
        self.disk = self.mount("disk", "tmpfs", "size=12m")
        game = self.project("disk/game")
        game.write("props/a.gltf", model(A=1))
        game.write("S.scene", SCENE)
        return game

    def fill(self):
        with open(self.disk / "filler", "ab", 0) as filler, self.assertRaises(OSError):
            while True:
                filler.write(bytes(4096))

    def test_clean_frees_a_full_disk_with_or_without_a_daemon(self):
        game = self.small_project()
        for with_daemon in [False, True]:
            if with_daemon:
                game.start()
            for version in "ab":
                game.write("a.wav", version * (1 << 20))
                game.ctl("cook")
            self.fill()
            game.write("S.scene", SCENE.replace("AA", "BB") if with_daemon else SCENE)
            self.assertIn("contentctl clean", game.ctl("cook")["diagnostics"][0]["message"])
            self.assertGreater(game.ctl("clean")["freed_bytes"], 1 << 20)
            self.assertEqual(game.ctl("cook")["exit"], 0)
            (self.disk / "filler").unlink()

    def test_mv_on_a_full_disk_moves_nothing(self):
        game = self.small_project()
        game.start()
        guids = game.guids()
        self.fill()
        said = game.ctl("mv", "assets/props/a.gltf", "assets/b.gltf")
        self.assertIn("nothing was changed", said["diagnostics"][0]["message"])
        (self.disk / "filler").unlink()
        self.assertEqual(game.ctl("cook")["exit"], 0)
        self.assertEqual(game.guids(), guids)

    def test_mv_moves_a_folder_of_an_overlays_lower_layer(self):
        game = self.small_project()
        game.ctl("cook")
        shutil.rmtree(game.root / "content")
        for name in ["upper", "work"]:
            (self.disk / name).mkdir()
        self.mount("overlay", "overlay",
                   f"lowerdir={game.root},upperdir={self.disk}/upper,workdir={self.disk}/work")
        above = self.checkout("overlay")
        self.assertEqual(above.ctl("mv", "assets/props", "assets/things")["rewritten"],
                         ["assets/S.scene"])
        self.assertEqual(above.meta("things/a.gltf"), game.meta("props/a.gltf"))
        self.assertFalse((above.assets / "props").exists())

    def test_a_pack_sees_what_is_mounted_over_a_source_folder(self):
        game = self.project()
        game.start()
        (game.assets / "mounted").mkdir()
        game.ctl("cook")
        subprocess.run(["mount", "-t", "tmpfs", "tmpfs", game.assets / "mounted"], check=True)
        self.addCleanup(subprocess.run, ["umount", "--lazy", game.assets / "mounted"])
        game.write("mounted/a.lua", "1")
        game.ctl("pack", "out.pak")
        said = game.ctl("resolve", "/Content/mounted/a.lua", "--from", "out.pak")
        self.assertEqual(said["exit"], 0)
        self.assertIn("guid", game.meta("mounted/a.lua"))


if __name__ == "__main__":
    # Mounts are made in a namespace of the test's own, so none can outlast it.
    if "HAS_OWN_MOUNTS" not in os.environ and subprocess.run([*UNSHARE, "true"]).returncode == 0:
        os.execvpe("unshare", [*UNSHARE, sys.executable, "-B", *sys.argv],
                   {**os.environ, "HAS_OWN_MOUNTS": "1"})
    unittest.main()
