#!/usr/bin/python3
"""Runs the commands of docs/first-project.md, and looks for the output that the page shows."""

import os
import re
import subprocess
import tempfile
from pathlib import Path

BLOCKS = re.findall(r"^```(\w+)\n(.*?)^```", Path("docs/first-project.md").read_text(), re.M | re.S)
assert sum(kind == "text" for kind, _ in BLOCKS) >= 3

script = "".join(text if kind == "sh" else "echo ====\n" for kind, text in BLOCKS)
programs = os.pathsep.join(str(Path(folder).absolute()) for folder in ("server", "contentctl"))
with tempfile.TemporaryDirectory() as project:
    done = subprocess.run(
        ["bash", "-ec", "trap 'kill $(jobs -p) 2>&-; wait' EXIT\n" + script.replace(":7461", ":0")],
        cwd=project, env={**os.environ, "PATH": programs + os.pathsep + os.environ["PATH"]},
        stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)

shown = [text for kind, text in BLOCKS if kind == "text"]
assert done.returncode == 0, done.stdout
for expected, printed in zip(shown, done.stdout.split("====")[:-1], strict=True):
    for line in expected.splitlines():
        assert line in printed, f"{line!r} is not in:\n{printed}"
