"""Times the cooking of large scenes, and the refusal of one that is too large."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

RUNS = 3


def large_scene(count: int) -> dict[str, object]:
    """Nodes in trees of eight children, of which one in four draws a mesh."""
    nodes: list[dict[str, object]] = []
    for i in range(count):
        nodes.append({"name": f"n{i}", "guid": f"{i + 1:016X}", "position": [i, 0.5, 0]})
        if i > 0:
            nodes[-1]["parent"] = f"{(i - 1) // 8 + 1:016X}"
        if i % 4 == 0:
            nodes[-1]["mesh"] = {"asset": "/Content/props/Crate.parts/Lid.mesh"}
    return {"Large.scene": {"nodes": nodes[::-1]}}


def billion_nodes() -> dict[str, object]:
    """Nine levels of prototypes, each with ten instances of the one below."""
    files: dict[str, object] = {"P0.prototype": {"nodes": []}}
    for level in range(1, 10):
        instance = {"prototype": f"/Content/P{level - 1}.model"}
        files[f"P{level}.prototype"] = {"nodes": [instance] * 10}
    return files


def cook(contentctl: str, files: dict[str, object], exit_code: int) -> tuple[float, float]:
    """Adds the files to the cooked example project. Gives the cook's seconds and peak MB."""
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree("examples/project", folder, dirs_exist_ok=True)
        command = [contentctl, "--project", folder, "cook"]
        subprocess.run(command, check=True, capture_output=True)
        for name, document in files.items():
            Path(folder, "assets", name).write_text(json.dumps(document))
        os.sync()
        start = time.perf_counter()
        timed = subprocess.run(["time", "-f", "%M", *command], capture_output=True, text=True)
        seconds = time.perf_counter() - start
        if timed.returncode != exit_code:
            sys.exit(timed.stderr)
        return seconds, int(timed.stderr.split()[-1]) / 1024


def main(contentctl: str) -> None:
    print("| `contentctl cook` of | Seconds | Peak MB |\n| --- | --- | --- |")
    cases: list[tuple[str, dict[str, object], int]] = [
        ("Nothing new", {}, 0),
        ("A scene of 10,000 nodes", large_scene(10_000), 0),
        ("A scene of 100,000 nodes", large_scene(100_000), 0),
        ("Prototypes that would expand to a billion nodes", billion_nodes(), 1),
    ]
    for title, files, exit_code in cases:
        seconds, megabytes = zip(*(cook(contentctl, files, exit_code) for _ in range(RUNS)))
        print(f"| {title} | {statistics.median(seconds):.2f} | {max(megabytes):.0f} |")


if __name__ == "__main__":
    main(sys.argv[1])
