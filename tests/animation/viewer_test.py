#!/usr/bin/python3
"""examples/viewer on the example project."""

import os
import shutil
import subprocess

import numpy
from PIL import Image
from rigged import RiggedTest, main

VIEWER = os.path.abspath("examples/viewer/viewer")
STAGE = "/Content/scenes/Stage.scene"
ROBOT = "/Content/characters/Robot.model"


def difference(a, b):
    return numpy.abs(a - b).mean()


class ViewerTest(RiggedTest):
    def setUp(self):
        super().setUp()
        shutil.copytree("examples/project", self.root, copy_function=shutil.copyfile,
                        dirs_exist_ok=True)
        self.png = self.scratch / "frame.png"
        os.environ["LIBGL_ALWAYS_SOFTWARE"] = "1"

    def command(self, *arguments):
        return [VIEWER, *arguments, "--size", "320", "180", "--png", self.png]

    def frame(self):
        with Image.open(self.png) as image:
            return numpy.asarray(image, float)

    def draw(self, *arguments):
        done = subprocess.run(self.command(*arguments), capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertNotIn("left out", done.stderr)
        return self.frame()

    def repaint(self):
        Image.new("RGB", (8, 8), "blue").save(self.assets / "textures/Planks.png")

    def test_the_picture_is_the_same_from_a_daemon_a_pak_and_a_patched_stack(self):
        base = self.pack().rename(self.scratch / "base.pak")
        before = self.draw(base, STAGE)
        self.repaint()
        self.game.start()
        self.ctl("pack", self.scratch / "patch.pak", "--base", base)
        served = self.draw(self.root, STAGE)
        self.assertGreater(difference(served, before), 1)
        self.assertEqual(difference(served, self.draw(self.pack(), STAGE)), 0)
        self.assertEqual(
            difference(served, self.draw(base, STAGE, "--layer", self.scratch / "patch.pak")), 0)

    def test_mobile_looks_nearly_the_same(self):
        self.game.start()
        apart = difference(self.draw(self.root, STAGE),
                           self.draw(self.root, STAGE, "--profile", "mobile"))
        self.assertTrue(0 < apart < 1, apart)

    def test_it_draws_again_after_a_save(self):
        self.game.start()
        with subprocess.Popen(self.command(self.root, STAGE, "--reloads", "1"),
                              stdout=subprocess.PIPE) as viewer:
            viewer.stdout.readline()
            before = self.frame()
            self.repaint()
            viewer.communicate()
        self.assertEqual(viewer.returncode, 0)
        self.assertGreater(difference(self.frame(), before), 1)
        self.assertEqual(difference(self.frame(), self.draw(self.root, STAGE)), 0)

    def test_a_clip_a_level_a_sky_and_a_morph_target_each_show(self):
        pak = self.pack()
        rest = self.draw(pak, ROBOT)
        for more in (["--clip", "/Content/characters/Robot@Wave.parts/Wave.clip", "--time", "0.3"],
                     ["--lod", "1"], ["--sky", "/Content/sky/Sky.tex"]):
            self.assertGreater(difference(rest, self.draw(pak, ROBOT, *more)), 0.1, more)
        file = self.assets / "characters/Robot.glb"
        file.write_bytes(file.read_bytes().replace(b'"weights":[0]', b'"weights":[1]'))
        blinking = self.draw(self.pack(), ROBOT)
        self.assertGreater(difference(rest, blinking), 0.02)
        self.set("characters/Robot.glb", quantise=True)
        self.assertLess(difference(blinking, self.draw(self.pack(), ROBOT)), 0.02)

    def test_what_cannot_be_drawn_is_named(self):
        for more, words in ((["/Content/Nothing.scene"], "Nothing.scene"),
                            ([STAGE, "--sky", "/Content/textures/Planks.tex"], "no cube"),
                            ([STAGE, "--clip", ROBOT], "is not a clip")):
            done = subprocess.run(self.command(self.pack(), *more), capture_output=True, text=True)
            self.assertEqual(done.returncode, 1)
            self.assertIn(words, done.stderr)


if __name__ == "__main__":
    main(ViewerTest)
