#!/usr/bin/python3
"""Fails if a program or a library needs a later version of a symbol than those given.

Usage: symbol_versions.py GLIBC_2.34 ... -- FILE...
"""

import os
import re
import subprocess
import sys


def numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version.partition("_")[2])]


def needed_by(file: str) -> list[str]:
    listed = subprocess.run(["readelf", "--version-info", "--wide", file], check=True, text=True,
                            stdout=subprocess.PIPE, env={**os.environ, "LC_ALL": "C"}).stdout
    return re.findall(r"Name: (\S+)", listed.partition("Version needs section")[2])


def main() -> int:
    middle = sys.argv.index("--")
    newest = {version.partition("_")[0]: version for version in sys.argv[1:middle]}
    status = 0
    for file in sys.argv[middle + 1:]:
        for version in needed_by(file):
            limit = newest.get(version.partition("_")[0])
            # One with no number, such as GLIBC_ABI_DT_RELR, is either later or private.
            if limit and (not numbers(version) or numbers(version) > numbers(limit)):
                print(f"{os.path.basename(file)} needs {version}, past {limit}", file=sys.stderr)
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
