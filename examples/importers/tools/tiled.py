"""Usage: tiled.py MAP OUTPUT DEPFILE. Writes a .tmx and its .tsx files as one JSON tree."""

import base64
import json
import os
import struct
import sys
import zlib
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, parse

source, output, depfile = map(Path, sys.argv[1:])


def tiles(text: str, encoding: str) -> list[int]:
    if encoding == "csv":
        return [int(tile) for tile in text.split(",")]
    data = base64.b64decode(text)
    if encoding != "base64":
        data = zlib.decompress(data, zlib.MAX_WBITS | 32)
    return [tile for tile, in struct.iter_unpack("<I", data)]


def convert(element: Element, folder: Path, encoding: str = "") -> dict[str, Any]:
    node: dict[str, Any] = dict(element.attrib)
    if element.tag == "image":
        node["$ref"] = os.path.relpath(folder / node.pop("source"), source.parent)
    elif element.tag == "tileset" and "source" in node:
        file = folder / node.pop("source")
        with depfile.open("a") as rules:
            print("map:", str(file).replace(" ", "\\ "), file=rules)
        node |= convert(parse(file).getroot(), file.parent)
    encoding = node.pop("compression", "") or node.get("encoding", encoding)
    if encoding == "zstd":
        sys.exit("save the map's layers as CSV, or with zlib")
    if text := (element.text or "").strip():
        node["tiles" if encoding else "text"] = tiles(text, encoding) if encoding else text
    for child in element:
        node.setdefault(child.tag + "s", []).append(convert(child, folder, encoding))
    return node


output.write_text(json.dumps(convert(parse(source).getroot(), source.parent)))
