#!/usr/bin/python3
"""The installed C API, from C and from Python."""

import ctypes
import json
import re
import shutil
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

CONTENTCTL = Path("contentctl/contentctl").absolute()


def run(*command):
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def parsed(text):
    return json.loads(text, parse_float=lambda digits: struct.unpack(
        "f", struct.pack("f", float(digits)))[0])


class CApiTest(unittest.TestCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls):
        cls.scratch = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.prefix, cls.project = cls.scratch / "prefix", cls.scratch / "game"
        cls.library = cls.prefix / "lib/libcontent.so"
        run("client/package/install", cls.prefix)
        shutil.copytree("examples/project", cls.project, copy_function=shutil.copyfile)
        # For a skeleton, a clip, levels and meshlets.
        shutil.copy("tests/released/6474293/project/assets/rigs/Arm.dae", cls.project / "assets")
        with open(cls.project / "content.toml", "a") as config:
            config.write("[profile.mobile]\nsettings = { lods = 2, meshlets = true }\n")
        cls.pak = cls.scratch / "game.pak"
        cls.ctl("pack", cls.pak, "--compress", "--profile", "mobile")
        for name, source in [("inspect", "examples/inspect.c"), ("play", "examples/game.c"),
                             ("engine", "tests/package/engine.c")]:
            run("gcc", "-std=c99", "-Wall", "-Werror", source, "-o", cls.scratch / name,
                f"-I{cls.prefix}/include", cls.library, f"-Wl,-rpath,{cls.library.parent}")

    @classmethod
    def ctl(cls, *arguments):
        return parsed(run(CONTENTCTL, "--project", cls.project, "--json", *arguments))

    def assert_inspects_alike(self, place, *flags):
        printed = [parsed(line) for line in run(self.scratch / "inspect", place).splitlines()]
        listed = self.ctl("ls", "--recursive", *flags)["assets"]
        self.assertEqual(len({asset["type"] for asset in listed}), 12)
        self.assertEqual(printed, [self.ctl("inspect", asset["path"], *flags) for asset in listed])

    def test_a_c_program_prints_every_field_that_inspect_does(self):
        self.assert_inspects_alike(self.pak, "--from", self.pak)
        with subprocess.Popen(["server/contentd", "--project", self.project],
                              stderr=subprocess.PIPE, text=True) as daemon:
            try:
                next(line for line in daemon.stderr if "listening on" in line)
                self.assert_inspects_alike(self.project)
            finally:
                daemon.terminate()

    def test_the_c_game_loads_a_patch_and_reloads_a_save(self):
        project = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (project / "assets").mkdir()
        play = [self.scratch / "play", "/Content/Yard.scene"]
        paks = [project / "game.pak", project / "patch.pak"]

        def save(nodes):
            (project / "assets/Yard.scene").write_text(json.dumps({"nodes": [{}] * nodes}))

        save(1)
        run(CONTENTCTL, "--project", project, "pack", paks[0])
        save(2)
        run(CONTENTCTL, "--project", project, "pack", paks[1], "--base", paks[0])
        self.assertEqual(run(*play, *paks), "loaded /Content/Yard.scene: 2 nodes\n")

        daemon = self.enterContext(subprocess.Popen(
            ["server/contentd", "--project", project], stderr=subprocess.PIPE, text=True))
        self.addCleanup(daemon.terminate)
        next(line for line in daemon.stderr if "listening on" in line)
        game = self.enterContext(subprocess.Popen(
            [*play, "--daemon", project], stdout=subprocess.PIPE, text=True))
        self.addCleanup(game.terminate)
        self.assertEqual(game.stdout.readline(), "loaded /Content/Yard.scene: 2 nodes\n")
        save(3)
        self.assertEqual(game.stdout.readline(), "reloaded /Content/Yard.scene: 3 nodes\n")

        (project / "assets/Broken.scene").write_text("{")
        refused = subprocess.run([play[0], "/Content/Broken.scene", "--daemon", project],
                                 capture_output=True, text=True)
        self.assertRegex(refused.stderr, "no asset /Content/Broken.scene .*contentctl status")

    def test_an_engine_brings_its_own_reads_and_jobs(self):
        self.assertEqual(run(self.scratch / "engine", self.pak), "all is well\n")

    def test_the_python_example_lists_what_to_draw(self):
        said = run("examples/load.py", self.library, self.pak, "/Content/props/Crate.model")
        self.assertRegex(said, r"Lid: 36 indices, in buffer [0-9a-f]{16}")

    def test_no_call_crashes_on_null_and_each_says_so(self):
        api = ctypes.CDLL(self.library)
        api.content_error.restype = ctypes.c_char_p
        headers = "".join(map(Path.read_text, self.prefix.glob("include/*/client/content*")))
        calls = re.findall(r"^(\S.*?) (content_\w+)\(\s*(?:const )?content_(?:loader|asset)\*",
                           headers, re.M)
        self.assertGreater(len(calls), 50)
        for result, name in calls:
            api.content_key_parse(b"", ctypes.create_string_buffer(16))
            code = getattr(api, name)(*[ctypes.c_void_p()] * 6)
            if not name.endswith(("_destroy", "_release")):
                self.assertIn(b"null", api.content_error(), name)
                self.assertTrue(result != "int" or code == 2, name)

    def test_the_install_has_the_api_and_the_schemas(self):
        share = self.prefix / "share/content"
        run("protoc", f"-I{share}/proto", "-o/dev/null", "content/v1/content.proto")
        self.assertIn("$schema", json.loads((share / "schemas/scene.schema.json").read_text()))


if __name__ == "__main__":
    unittest.main()
