#!/usr/bin/python3
"""What users stored with a release still opens, and what they wrote against it still runs."""

import json
import os
import platform
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

TOP = Path.cwd()
RELEASE = TOP / "tests/released/6474293"
CONTENTCTL = TOP / "contentctl/contentctl"
CONTENTD = TOP / "server/contentd"
PROFILES = ["desktop", "mobile", "raw", "handheld"]
# The release's bytes were made with Debian 12's libraries, and another astcenc gives other blocks.
SYSTEM = platform.freedesktop_os_release()
HAS_RELEASED_LIBRARIES = (SYSTEM["ID"], SYSTEM.get("VERSION_ID")) == ("debian", "12")
ASTC_PROFILES = ["mobile", "handheld"]


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    if done.returncode != 0:
        raise AssertionError(f"{command} ended with {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


def files_of(folder):
    return {path.relative_to(folder): path.read_bytes()
            for path in folder.rglob("*") if path.is_file()}


def cut_to(said, now):
    """`now` without the fields that were added since `said`."""
    if isinstance(said, dict) and isinstance(now, dict):
        return {key: cut_to(said[key], now[key]) for key in said if key in now}
    if isinstance(said, list) and isinstance(now, list) and len(said) == len(now):
        return [cut_to(*pair) for pair in zip(said, now)]
    return now


def without_new_notes(now):
    if "diagnostics" in now:
        now["diagnostics"] = [found for found in now["diagnostics"]
                              if (found["severity"], found["code"]) != ("note", "no-effect")]
    return now


class ReleasedProject(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.project = self.scratch / "game"
        shutil.copytree(RELEASE / "project", self.project, copy_function=shutil.copyfile)
        for name in ["export", "paks"]:
            shutil.copytree(RELEASE / name, self.scratch / name)
        run("tar", "--no-same-owner", "-xzf", RELEASE / "derived.tar.gz", "-C", self.project)
        os.environ["XDG_CACHE_HOME"] = str(self.scratch / "cache")

    def ctl(self, *arguments):
        text = run(CONTENTCTL, "--json", *arguments, cwd=self.project)
        return json.loads(text.replace(str(self.project), "PROJECT"))

    def assert_same_content(self, place, profile):
        done = subprocess.run([CONTENTCTL, "--json", "diff", f"../paks/{profile}.pak", place],
                              cwd=self.project, capture_output=True)
        found = json.loads(done.stdout)
        is_exact = HAS_RELEASED_LIBRARIES or profile not in ASTC_PROFILES
        may_change = set() if is_exact else {"texture"}
        self.assertEqual(found["added"] + found["removed"], [], profile)
        self.assertLessEqual({asset["type"] for asset in found["changed"]}, may_change, profile)

    def assert_same_paks(self):
        for profile in PROFILES:
            self.ctl("--profile", profile, "pack", "../new.pak")
            self.assert_same_content("../new.pak", profile)
            if HAS_RELEASED_LIBRARIES or profile not in ASTC_PROFILES:
                self.assertEqual((self.scratch / "new.pak").read_bytes(),
                                 (RELEASE / f"paks/{profile}.pak").read_bytes(), profile)


class StoredDataTest(ReleasedProject):
    @unittest.skipUnless(HAS_RELEASED_LIBRARIES, "other libraries make every source pending")
    def test_the_commands_say_what_they_said(self):
        lines = (RELEASE / "said/commands.txt").read_text().splitlines()
        # Until a cook, what the older importers made is not valid.
        cook = next(i for i, line in enumerate(lines) if line.split()[1] == "cook")
        checks = [line for line in lines[:cook] if line.split()[1:] == ["validate", "--strict"]]
        lines[:cook + 1] = [line for line in lines[:cook + 1] if line not in checks] + checks
        for line in lines:
            name, *arguments = line.split()
            said = json.loads((RELEASE / f"said/{name}.json").read_text())
            now = without_new_notes(self.ctl(*arguments))
            if name == "status":
                # The importers are newer, so the sources wait for a cook.
                self.assertGreater(len(now.pop("pending")), len(said.pop("pending")))
            if name == "why":
                said.update(state="pending", reason="contentd was upgraded")
            if "imported" in said:
                # The first cook after the upgrade checks every source again, and the next none.
                now["imported"] = self.ctl(*arguments)["imported"]
            if "freed_bytes" in said:
                # That cook also left the release's results unused.
                self.assertGreater(now.pop("freed_bytes"), said.pop("freed_bytes"))
            self.assertEqual(cut_to(said, now), said, line)

    def test_commands_that_only_read_leave_the_catalog_to_the_release(self):
        catalog = self.project / "content/catalog.db"
        before = catalog.read_bytes()
        self.assertNotEqual(self.ctl("ls", "--recursive")["assets"], [])
        self.ctl("status")
        self.assertEqual(catalog.read_bytes(), before)

    def test_it_ships_the_same_bytes_and_changes_no_source(self):
        self.assert_same_paks()
        self.ctl("export", "../new")
        self.assertEqual(files_of(self.scratch / "new"), files_of(RELEASE / "export"))
        self.assertEqual(files_of(self.project / "assets"), files_of(RELEASE / "project/assets"))

    def test_a_clean_cook_ships_the_same_bytes(self):
        shutil.rmtree(self.project / "content")
        self.assert_same_paks()

    def test_an_edit_on_the_old_catalog_gives_what_a_clean_cook_does(self):
        for name in ["scenes/Yard.scene", "materials/Bumpy.mat"]:
            with open(self.project / "assets" / name, "a") as file:
                file.write("\n")
        self.assert_same_paks()
        (self.project / "assets/textures/Planks.png.meta").write_text(
            '{"settings": {"usage": "normal"}}')
        self.ctl("cook")
        self.ctl("validate", "--reproducible")

    def test_a_guid_that_only_the_catalog_remembers_comes_back(self):
        [said] = json.loads((RELEASE / "departed/resolve.json").read_text())["assets"]
        self.assertFalse(any(said["guid"].encode() in text
                             for text in files_of(self.project / "assets").values()))
        shutil.copyfile(RELEASE / "departed/Retired.ply", self.project / said["source"])
        [now] = self.ctl("resolve", "--wait", said["source"])["assets"]
        self.assertEqual(cut_to(said, now), said)

    def test_the_last_right_configuration_stays_in_force(self):
        right = (self.project / "content.toml").read_text()
        (self.project / "content.toml").write_text("[[broken")
        for path in (self.project / "assets").rglob("*.meta"):
            path.write_text(path.read_text() + "\n")
        for profile in ["desktop", "mobile"]:
            subprocess.run([CONTENTCTL, "--profile", profile, "cook"], cwd=self.project,
                           capture_output=True)
            self.assert_same_content(f"content/cooked/{profile}", profile)
        (self.project / "content.toml").write_text(right)
        self.assert_same_paks()


class ProgramsTest(ReleasedProject):
    @classmethod
    def setUpClass(cls):
        cls.built = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.prefix = cls.built / "prefix"
        run(TOP / "client/package/install", cls.prefix)

    def start_daemon(self):
        daemon = self.enterContext(subprocess.Popen(
            [CONTENTD, "--project", self.project, "--listen", "127.0.0.1:0"],
            stderr=subprocess.PIPE, text=True))
        self.addCleanup(daemon.terminate)
        return next(line for line in daemon.stderr if "serving on" in line).split()[-1]

    def said(self, name):
        return (RELEASE / f"programs/{name}.txt").read_text()

    def test_every_installed_header_is_listed_and_none_has_gone(self):
        listed = (RELEASE / "headers.txt").read_text().split()
        listed += (RELEASE.parent / "added_headers.txt").read_text().split()
        installed = map(str, files_of(self.prefix / "include"))
        self.assertEqual(sorted(installed), sorted(listed))

    def test_the_cpp_program(self):
        shutil.copytree(RELEASE / "programs", self.built / "source")
        run("cmake", "-S", "source", "-B", ".", f"-DCMAKE_PREFIX_PATH={self.prefix}",
            cwd=self.built)
        run("cmake", "--build", self.built)
        for place in ["paks/desktop.pak", "export", "game/content/cooked/desktop"]:
            self.assertEqual(run(self.built / "game", self.scratch / place), self.said("game"))
        self.assertEqual(run(self.built / "game", RELEASE / "paks/handheld.pak"),
                         self.said("game-handheld"))
        self.start_daemon()
        self.assertEqual(run(self.built / "game", self.project), self.said("game"))

    def test_the_c_program(self):
        program = self.built / "engine"
        run("gcc", "-std=c99", "-Wall", "-Werror", RELEASE / "programs/engine.c", "-o", program,
            f"-I{self.prefix}/include", f"-L{self.prefix}/lib", "-lcontent",
            f"-Wl,-rpath,{self.prefix}/lib")
        self.start_daemon()
        for how, place in [("pak", "paks/desktop.pak"), ("root", "export"), ("daemon", "game")]:
            self.assertEqual(run(program, how, self.scratch / place), self.said("engine"))

    def test_the_python_program_with_the_old_token(self):
        run("protoc", f"-I{RELEASE}/proto", f"--python_out={self.built}",
            f"--grpc_out={self.built}",
            f"--plugin=protoc-gen-grpc={shutil.which('grpc_python_plugin')}",
            "content/v1/content.proto")
        token = (RELEASE / "token.txt").read_text().strip()
        self.assertEqual(run(sys.executable, RELEASE / "programs/editor.py", self.built,
                             self.start_daemon(), token), self.said("editor"))


if __name__ == "__main__":
    unittest.main()
