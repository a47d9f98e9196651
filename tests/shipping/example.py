"""A copy of the example project, and contentctl to run in it."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from PIL import Image

PROGRAMS = Path(os.environ.get("CONTENT_PROGRAMS", Path.cwd()))
CRATE = "/Content/props/Crate.model"
LID = "/Content/props/Crate.parts/Lid.mesh"
PLANKS = "/Content/textures/Planks.tex"
YARD = "/Content/scenes/Yard.scene"


class Project:
    def __init__(self, root):
        self.root = root

    def write(self, path, content):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(content if isinstance(content, str) else json.dumps(content))

    def append(self, path, text):
        self.write(path, (self.root / path).read_text() + text)

    def paint(self, path, side):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        Image.linear_gradient("L").resize((side, side)).convert("RGB").save(self.root / path)

    def ctl(self, *arguments, exits=0, folder="."):
        done = subprocess.run([PROGRAMS / "contentctl/contentctl", "--json", *arguments],
                              cwd=self.root / folder, capture_output=True, text=True)
        if done.returncode != exits:
            raise AssertionError(f"{arguments} exited with {done.returncode}:\n{done.stdout}")
        return json.loads(done.stdout)

    def said(self, *arguments, exits=0):
        return [f"{found['severity']} {found['code']} {found['source']}: {found['message']}"
                for found in self.ctl(*arguments, exits=exits)["diagnostics"]]

    def paths(self, *stack):
        flags = [word for pak in stack for word in ["--from", pak]]
        return [asset["path"] for asset in self.ctl("ls", "--recursive", *flags)["assets"]]


class ExampleTest(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.game = Project(self.scratch / "game")
        shutil.copytree("examples/project", self.game.root, copy_function=shutil.copyfile)

    def assert_one(self, lines, *pieces):
        self.assertEqual(len(lines), 1, lines)
        for piece in pieces:
            self.assertIn(piece, lines[0])
