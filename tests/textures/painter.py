"""What these tests share: a project, and ways to paint its images and to load what they become."""

import importlib
import json
import struct
import sys
import zlib

import numpy as np
from PIL import Image

import loaded

sys.path.append("tests/importers")
studio = importlib.import_module("studio")
main = studio.main


def light_of(srgb):
    value = np.asarray(srgb) / 255
    return np.where(value <= 0.04045, value / 12.92, ((value + 0.055) / 1.055) ** 2.4)


def waves(width=32, height=24):
    y, x = np.mgrid[:height, :width]
    return np.dstack([40 + 4 * x, 200 - 3 * x - y, 90 + x + y, 255 + 0 * x]).astype(np.uint8)


def png16(texels):
    def chunk(data):
        return struct.pack(">I", len(data) - 4) + data + struct.pack(">I", zlib.crc32(data))

    height, width = texels.shape[:2]
    rows = b"".join(b"\0" + row.astype(">u2").tobytes() for row in texels)
    header = struct.pack(">IIBB3x", width, height, 16, 0 if texels.ndim == 2 else 6)
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        map(chunk, [b"IHDR" + header, b"IDAT" + zlib.compress(rows), b"IEND"]))


def exr(planes, corner=(0, 0), display=None):
    """Takes each channel's floats by its name."""
    def attribute(name, kind, value):
        return f"{name}\0{kind}\0".encode() + struct.pack("<i", len(value)) + value

    names = sorted(planes)
    height, width = planes[names[0]].shape
    window = (*corner, corner[0] + width - 1, corner[1] + height - 1)
    channels = b"".join(name.encode() + struct.pack("<xiiii", 2, 0, 1, 1) for name in names)
    header = b"v/1\x01\2\0\0\0" + b"".join(attribute(*each) for each in [
        ("channels", "chlist", channels + b"\0"), ("compression", "compression", b"\0"),
        ("dataWindow", "box2i", struct.pack("<4i", *window)),
        ("displayWindow", "box2i", struct.pack("<4i", *(display or window))),
        ("lineOrder", "lineOrder", b"\0"), ("pixelAspectRatio", "float", struct.pack("<f", 1)),
        ("screenWindowCenter", "v2f", bytes(8)),
        ("screenWindowWidth", "float", struct.pack("<f", 1))]) + b"\0"
    lines = [struct.pack("<ii", corner[1] + y, 4 * width * len(names))
             + b"".join(planes[name][y].astype("<f4").tobytes() for name in names)
             for y in range(height)]
    offsets = len(header) + 8 * height + len(lines[0]) * np.arange(height)
    return header + offsets.astype("<u8").tobytes() + b"".join(lines)


class PainterTest(studio.StudioTest):
    def put(self, name, texels, **settings):
        file = self.assets / name
        file.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(texels, bytes):
            file.write_bytes(texels)
        elif name.endswith(".exr"):
            file.write_bytes(exr(dict(zip("RGBA", np.moveaxis(texels, 2, 0)))))
        else:
            Image.fromarray(np.asarray(texels, np.uint8)).save(file)
        if settings:
            self.write(name + ".meta", json.dumps({"settings": settings}))

    def author(self, name, **members):
        self.write(name, json.dumps(members))

    def codes(self, *flags):
        return sorted((found["code"], found["severity"])
                      for found in self.try_cook(*flags)["diagnostics"])

    def load(self, name, profile="desktop"):
        pak = self.scratch / f"{len(list(self.scratch.iterdir()))}.pak"
        said = self.ctl("--profile", profile, "pack", pak, "--only", f"/Content/{name}")
        self.assertEqual(said["exit"], 0, said)
        return loaded.load(pak, f"/Content/{name}")

    def assert_near(self, found, wanted, miss):
        wanted = np.broadcast_to(wanted, np.shape(found))
        np.testing.assert_allclose(found, wanted, rtol=0, atol=miss)
