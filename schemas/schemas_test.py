#!/usr/bin/python3
"""The schemas take the example project's files, and refuse the usual mistakes."""

import json
import subprocess
import unittest
from pathlib import Path

import jsonschema

KINDS = {".scene": "scene", ".prototype": "prototype", ".mat": "material", ".meta": "meta"}


def is_valid(kind, document):
    path = Path(f"schemas/{kind}.schema.json").absolute()
    schema = json.loads(path.read_text())
    jsonschema.Draft7Validator.check_schema(schema)
    resolver = jsonschema.RefResolver(path.as_uri(), schema)
    return jsonschema.Draft7Validator(schema, resolver=resolver).is_valid(document)


class SchemasTest(unittest.TestCase):
    def test_every_example_is_valid(self):
        seen = set()
        for path in Path("examples/project/assets").rglob("*"):
            if kind := KINDS.get(path.suffix):
                self.assertTrue(is_valid(kind, json.loads(path.read_text())), path)
                seen.add(kind)
        self.assertEqual(seen, set(KINDS.values()))

    def test_textures_and_atlases_are_valid(self):
        image = "/Content/A.tex"
        for kind, document in [
            ("texture", {
                "channels": {
                    "r": image,
                    "b": {
                        "image": image,
                        "invert": True
                    },
                    "a": 1
                }
            }),
            ("texture", {
                "cube": {
                    "panorama": image,
                    "side": 512,
                    "prefilter": "ggx"
                }
            }),
            ("texture", {
                "volume": {
                    "strip": image
                },
                "settings": {
                    "filter": "nearest"
                }
            }),
            ("sprites", {
                "folders": ["/Content/ui"],
                "images": [{
                    "image": image,
                    "pivot": [0, 1]
                }]
            }),
        ]:
            self.assertTrue(is_valid(kind, document), document)

    def test_the_settings_are_as_their_rows_have_them(self):
        made = subprocess.check_output("schemas/settings_schema", text=True)
        self.assertEqual(Path("schemas/settings.schema.json").read_text(), made,
                         "run: bazel run //schemas:settings_schema > schemas/settings.schema.json")

    def test_mistakes_are_refused(self):
        for kind, document in [
            ("scene", {"inherits": "/Content/A.model"}),
            ("scene", {"nodes": [{"positon": [0, 0, 0]}]}),
            ("scene", {"nodes": [{"camera": {}, "prototype": "/Content/A.model"}]}),
            ("prototype", {"environment": {}}),
            ("prototype", {"nodes": [{"guid": "12"}]}),
            ("material", {}),
            ("material", {"shader": "s", "parameters": {"sound": {"$ref": "Step.ogg"}}}),
            ("texture", {"array": ["/Content/A.tex"], "channels": {}}),
            ("texture", {"cube": {"faces": ["/Content/A.tex"]}}),
            ("texture", {"channels": {"r": 255}}),
            ("sprites", {"folders": ["ui"]}),
            ("meta", {"settings": {"scale": "big"}}),
        ]:
            self.assertFalse(is_valid(kind, document), document)


if __name__ == "__main__":
    unittest.main()
