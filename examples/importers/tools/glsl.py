"""Usage: glsl.py SHADER FOLDER DEPFILE SETTINGS. It needs glslc."""

import json
import subprocess
import sys
from pathlib import Path

shader, folder, depfile, settings = sys.argv[1:]
rules = b""
for name, macros in json.loads(Path(settings).read_text())["variants"].items():
    if "/" in name:
        sys.exit(f"the variant {name} has a slash in its name")
    if subprocess.call(["glslc", *(f"-D{macro}" for macro in macros), "-MD", "-MF", "read.d",
                        shader, "-o", f"{folder}/{name}.spv"]):
        sys.exit(f"in the variant {name}")
    rules += Path("read.d").read_bytes()
Path(depfile).write_bytes(rules)
