"""Usage: opus.py SOUND OUTPUT SETTINGS. It needs opusenc, from opus-tools."""

import json
import os
import sys
from pathlib import Path

sound, output, settings = sys.argv[1:]
bitrate = json.loads(Path(settings).read_text())["bitrate"]
# With no serial number of ours, each run would give other bytes.
os.execvp("opusenc", ["opusenc", "--quiet", "--serial=1", f"--bitrate={bitrate}", sound, output])
