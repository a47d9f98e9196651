"""What these tests share: a small glTF writer, and ways to look at what was cooked."""

import base64
import importlib
import json
import sys

import numpy

sys.path.append("tests/importers")
studio = importlib.import_module("studio")
main = studio.main


class Gltf:
    def __init__(self):
        self.json = {"asset": {"version": "2.0"}}
        self.data = b""
        self.numbers = {}

    def add(self, kind, item):
        self.json.setdefault(kind, []).append(item)
        return len(self.json[kind]) - 1

    def accessor(self, rows, kind="f4"):
        array = numpy.array(rows, kind).reshape(len(rows), -1)
        view = self.add("bufferViews",
                        {"buffer": 0, "byteOffset": len(self.data), "byteLength": array.nbytes})
        self.data += array.tobytes()
        width = array.shape[1]
        return self.add("accessors", {
            "bufferView": view, "count": len(rows), "componentType": {"f4": 5126, "u2": 5123}[kind],
            "type": {1: "SCALAR", 16: "MAT4"}.get(width, f"VEC{width}")})

    def node(self, name, parent=None, **fields):
        self.numbers[name] = self.add("nodes", {"name": name, **fields})
        if parent:
            self.json["nodes"][self.numbers[parent]].setdefault("children", []).append(
                self.numbers[name])
        return self

    def mesh(self, corners, material=None, joint=None):
        primitive = {"attributes": {"POSITION": self.accessor(corners)}}
        if joint is not None:
            primitive["attributes"] |= {
                "JOINTS_0": self.accessor([[joint, 0, 0, 0]] * len(corners), "u2"),
                "WEIGHTS_0": self.accessor([[1, 0, 0, 0]] * len(corners))}
        if material:
            primitive["material"] = self.add("materials", {"name": material})
        return self.add("meshes", {"primitives": [primitive]})

    def skin(self, heights):
        binds = [[1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -up, 0, 1] for up in heights.values()]
        return self.add("skins", {"name": "Rig", "inverseBindMatrices": self.accessor(binds),
                                  "joints": [self.numbers[name] for name in heights]})

    def move(self, name, node, places):
        """It has a key each second."""
        self.add("animations", {
            "name": name,
            "samplers": [{"input": self.accessor(range(len(places))),
                          "output": self.accessor(places)}],
            "channels": [{"sampler": 0,
                          "target": {"node": self.numbers[node], "path": "translation"}}]})
        return self

    def __str__(self):
        uri = "data:application/octet-stream;base64," + base64.b64encode(self.data).decode()
        return json.dumps({**self.json, "buffers": [{"byteLength": len(self.data), "uri": uri}]})


TRIANGLE = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]


def hills(side):
    """A bumpy square of flat triangles."""
    def at(x, z):
        return [x / side, 0.1 * numpy.sin(3 * x / side) * numpy.cos(4 * z / side), z / side]

    return [at(x + dx, z + dz) for x in range(side) for z in range(side)
            for dx, dz in ((0, 0), (0, 1), (1, 0), (1, 0), (0, 1), (1, 1))]


class RiggedTest(studio.StudioTest):
    def save(self, name, model, **settings):
        self.write(name, str(model))
        if settings:
            self.set(name, **settings)

    def set(self, name, **settings):
        meta = self.assets / f"{name}.meta"
        known = json.loads(meta.read_text()) if meta.exists() else {"version": 1}
        meta.write_text(json.dumps({**known, "settings": settings}))

    def inspect(self, name):
        said = self.ctl("inspect", f"/Content/{name}")
        self.assertEqual(said["exit"], 0, said)
        return said

    def nodes(self, name):
        return {node["name"]: node for node in self.inspect(name)["nodes"]}

    def parts(self, ending):
        return sorted(path.split("/")[-1].removesuffix(ending)
                      for path in self.guids() if path.endswith(ending))

    def said(self):
        return {(found["code"], found["severity"]): found["message"]
                for found in self.try_cook()["diagnostics"]}

    def pack(self):
        said = self.ctl("pack", self.scratch / "game.pak")
        self.assertEqual(said["exit"], 0, said)
        return self.scratch / "game.pak"

    def assert_near(self, found, wanted, within=2e-4):
        numpy.testing.assert_allclose(found, wanted, rtol=0, atol=within)
