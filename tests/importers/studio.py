"""What these tests share: a project of version 2 whose commands are allowed."""

import importlib
import json
import shutil
import sys

from PIL import Image

sys.path += ["tests/git", "tests/corpus"]
checkout = importlib.import_module("checkout")
main = importlib.import_module("cooked_corpus").main


class StudioTest(checkout.CheckoutTest):
    def setUp(self):
        super().setUp()
        self.game = self.project()
        self.assets, self.root = self.game.assets, self.game.root
        self.ctl, self.write = self.game.ctl, self.game.write
        self.configure("")

    def configure(self, text, version=2):
        (self.root / "content.toml").write_text(f"version = {version}\n{text}")

    def paint(self, name, color):
        (self.assets / name).parent.mkdir(parents=True, exist_ok=True)
        Image.new("RGB", (8, 8), color).save(self.assets / name)

    def try_cook(self, *flags):
        return self.ctl(*flags, "cook", "--allow-commands")

    def cook(self, *flags):
        """Gives the sources that were imported."""
        said = self.try_cook(*flags)
        self.assertEqual(said["diagnostics"], [])
        return [source.removeprefix("assets/") for source in said["imported"]]

    def assert_fails(self, code, words=""):
        errors = [found for found in self.try_cook()["diagnostics"] if found["severity"] == "error"]
        self.assertEqual([found["code"] for found in errors], [code], errors)
        self.assertIn(words, errors[0]["message"])

    def guids(self):
        return {path.removeprefix("/Content/"): guid for path, guid in self.game.guids().items()}

    def needs(self, name):
        found = self.ctl("deps", f"/Content/{name}")["assets"]
        return sorted({asset["path"].removeprefix("/Content/") for asset in found} - {name})

    def extract(self, name, extension=".bin", *flags):
        file = self.scratch / f"extracted{extension}"
        said = self.ctl(*flags, "extract", f"/Content/{name}", "-o", file)
        self.assertEqual(said["exit"], 0, said)
        return file

    def data(self, name):
        return json.loads(self.extract(name, ".json").read_text())

    def changed_by(self, edit):
        """The assets that an edit gives other content."""
        before = self.scratch / "before"
        shutil.rmtree(before, ignore_errors=True)
        self.ctl("export", before)
        edit()
        self.cook()
        found = self.ctl("diff", before, "content/cooked/desktop")
        return sorted(asset["path"].removeprefix("/Content/")
                      for side in ("added", "removed", "changed") for asset in found[side])
