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
    if element.tag == "image" and node.get("source"):
        node["$ref"] = os.path.relpath(folder / node.pop("source"), source.parent)
    elif other := node.pop({"tileset": "source", "object": "template"}.get(element.tag, ""), ""):
        file = folder / other
        with depfile.open("a") as rules:
            print("map:", str(file).replace(" ", "\\ "), file=rules)
        if not file.is_file():
            sys.exit(f"{other} is missing")
        node |= convert(parse(file).getroot(), file.parent)
    encoding = node.pop("compression", "") or node.get("encoding", encoding)
    if encoding == "zstd":
        sys.exit("save the map's layers as CSV, or with zlib")
    if text := (element.text or "").strip():
        node["tiles" if encoding else "text"] = tiles(text, encoding) if encoding else text
    for child in element:
        key = {"property": "items", "properties": "properties"}.get(child.tag, child.tag + "s")
        node.setdefault(key, []).append(convert(child, folder, encoding))
    return node


output.write_text(json.dumps(convert(parse(source).getroot(), source.parent)))
