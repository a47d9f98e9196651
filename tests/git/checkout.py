"""A project on disk, with the programs and git to work on it."""

import base64
import json
import os
import shutil
import struct
import subprocess
import tempfile
import threading
import unittest
from pathlib import Path

PROGRAMS = Path(os.environ.get("CONTENT_PROGRAMS", Path.cwd()))
CONTENTCTL = PROGRAMS / "contentctl/contentctl"
CONTENTD = PROGRAMS / "server/contentd"


def model(**parts):
    """A glTF with a node and a triangle of the given size for each part."""
    data = b"".join(struct.pack("<9f", 0, 0, 0, size, 0, 0, 0, 1, 0) for size in parts.values())
    return json.dumps({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": list(range(len(parts)))}],
        "nodes": [{"name": name, "mesh": i} for i, name in enumerate(parts)],
        "meshes": [{"primitives": [{"attributes": {"POSITION": i}}]} for i in range(len(parts))],
        "accessors": [{"bufferView": 0, "byteOffset": 36 * i, "componentType": 5126, "count": 3,
                       "type": "VEC3", "min": [0, 0, 0], "max": [size, 1, 0]}
                      for i, size in enumerate(parts.values())],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "buffers": [{"byteLength": len(data),
                     "uri": "data:application/octet-stream;base64,"
                            + base64.b64encode(data).decode()}],
    })


def errors_of(said):
    return sorted((found["code"], found["source"]) for found in said["diagnostics"]
                  if found["severity"] == "error")


class Checkout:
    def __init__(self, root):
        self.root = root
        self.assets = root / "assets"
        self.daemon = None
        self.log = []

    def start(self):
        self.daemon = subprocess.Popen([CONTENTD, "--project", self.root], stderr=subprocess.PIPE,
                                       text=True)
        next(line for line in self.daemon.stderr if "listening on" in line)
        self.reader = threading.Thread(target=self.log.extend, args=[self.daemon.stderr])
        self.reader.start()

    def stop(self):
        if self.daemon:
            self.daemon.terminate()
            self.daemon.wait()
            self.reader.join()
            self.daemon.stderr.close()
        self.daemon = None

    def write(self, path, text):
        (self.assets / path).parent.mkdir(parents=True, exist_ok=True)
        (self.assets / path).write_text(text)

    def meta(self, path):
        return json.loads((self.assets / f"{path}.meta").read_text())

    def ctl(self, *arguments):
        done = subprocess.run([CONTENTCTL, "--json", *arguments], cwd=self.root,
                              capture_output=True, text=True)
        return {**json.loads(done.stdout), "exit": done.returncode}

    def guids(self):
        """By path, after the barrier. Unlike a cook, this rests on the watcher alone."""
        return {asset["path"]: asset["guid"]
                for asset in self.ctl("ls", "--wait", "--recursive")["assets"]}

    def try_git(self, *arguments):
        return subprocess.run(["git", *arguments], cwd=self.root, capture_output=True, text=True)

    def git(self, *arguments):
        done = self.try_git(*arguments)
        if done.returncode != 0:
            raise AssertionError(f"git {arguments} failed:\n{done.stdout}{done.stderr}")
        return done.stdout

    def commit(self):
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message", "Work")

    def changes(self):
        """What git calls changed, once the daemon has had its say."""
        self.guids()
        return self.git("status", "--porcelain", "--untracked-files").splitlines()

    def cook_a_copy(self, *flags):
        with tempfile.TemporaryDirectory() as folder:
            shutil.copytree(self.assets, Path(folder) / "assets")
            return Checkout(Path(folder)).ctl("cook", *flags)


class CheckoutTest(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        (self.scratch / "gitconfig").write_text(
            "[user]\nname = test\nemail = test@example.invalid\n[gc]\nauto = 0\n"
            "[init]\ndefaultBranch = main\n[core]\neditor = true\n")
        os.environ.update(GIT_CONFIG_GLOBAL=str(self.scratch / "gitconfig"),
                          GIT_CONFIG_NOSYSTEM="1", XDG_CACHE_HOME=str(self.scratch / "cache"),
                          XDG_STATE_HOME=str(self.scratch / "state"))

    def checkout(self, name):
        made = Checkout(self.scratch / name)
        self.addCleanup(made.stop)
        return made

    def project(self, name="game"):
        made = self.checkout(name)
        made.assets.mkdir(parents=True)
        return made

    def clone(self, origin, name):
        made = self.checkout(name)
        origin.git("clone", ".", str(made.root))
        return made
