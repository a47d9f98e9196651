#!/usr/bin/python3
"""Made-up images, cooked to blocks and extracted, against Pillow and the astcenc program."""

import io
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
from PIL import Image

PROGRAM = "tests/blocks/cook_and_extract"
SIZES = ((64, 48), (37, 21), (3, 9), (1, 1))


def picture(kind, size):
    """Slow waves in each channel, with a hard edge across them."""
    y, x = np.mgrid[:size[1], :size[0]]
    waves = [np.sin(x / 19), np.cos(y / 17), np.sin((x + y) / 29), np.cos(x / 23 + y / 11)]
    texels = np.dstack(waves) * 90 + 110 + 40 * (x > y + 5)[..., None]
    if kind == "grey":
        texels[..., 1:3] = texels[..., :1]
    if kind == "normal":
        vectors = np.dstack([waves[0], waves[1], np.full(x.shape, 1.5)])
        texels[..., :3] = (vectors / np.linalg.norm(vectors, axis=2, keepdims=True) + 1) * 127.5
    if kind == "holes":
        texels[(x + 2 * y) % 7 == 3] = 0
        texels[..., 3] = 255 * (texels[..., 3] > 0)
    elif kind != "alpha":
        texels[..., 3] = 255
    return texels.round().astype(int)


def read(file):
    with Image.open(file) as image:
        return np.asarray(image.convert("RGBA")).astype(int)


class OtherDecoders(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def cook(self, texels, ending, **settings):
        """The extracted file, and the texels of the extracted PNG."""
        files = [self.folder / name for name in ("source.png", "out" + ending, "out.png")]
        Image.fromarray(texels.astype(np.uint8)).save(files[0])
        subprocess.run([PROGRAM, *(f"{k}={v}" for k, v in settings.items()), *files], check=True)
        return files[1], read(files[2])

    def assert_near(self, actual, expected, deviation):
        self.assertEqual(actual.shape, expected.shape)
        self.assertLessEqual(np.sqrt(np.mean((actual - expected)**2)), deviation)

    def test_pillow_decodes_each_dds_to_the_picture_and_to_our_png(self):
        for kind, settings, name, deviation in (
            ("opaque", {"compression": "bc"}, 99, 2),
            ("opaque", {"compression": "bc", "quality": "fast"}, 99, 3),
            ("alpha", {"compression": "bc", "usage": "linear"}, 98, 3),
            ("grey", {"compression": "bc", "usage": "linear"}, b"ATI1", 1),
            ("normal", {"compression": "bc", "usage": "normal"}, 83, 1),
            ("normal", {"compression": "bc7", "usage": "normal"}, 98, 2),
            ("opaque", {"compression": "bc1"}, b"DXT1", 4),
            ("holes", {"compression": "bc1"}, b"DXT1", 4),
            ("alpha", {"compression": "bc3"}, b"DXT5", 4),
        ):
            for size in SIZES:
                with self.subTest(kind=kind, size=size, **settings):
                    source = picture(kind, size)
                    dds, png = self.cook(source, ".dds", **settings)
                    header = dds.read_bytes()
                    self.assertEqual(header[128] if header[84:88] == b"DX10" else header[84:88],
                                     name)
                    decoded = read(dds)
                    if name == 83:  # Pillow does not rebuild Z.
                        decoded[..., 2] = png[..., 2]
                    np.testing.assert_array_equal(decoded, png)
                    self.assert_near(decoded, source, deviation)

    def test_a_dds_has_every_mip_largest_first(self):
        source = picture("alpha", (64, 48))
        dds = self.cook(source, ".dds", compression="bc", usage="linear")[0].read_bytes()
        at = 148
        for level in range(struct.unpack_from("<I", dds, 28)[0]):
            width, height = max(64 >> level, 1), max(48 >> level, 1)
            mip = dds[:12] + struct.pack("<2I", height, width) + dds[20:148] + dds[at:]
            self.assert_near(read(io.BytesIO(mip)).mean((0, 1)), source.mean((0, 1)), 2)
            at += -(-width // 4) * -(-height // 4) * 16
        self.assertEqual((width, height, at), (1, 1, len(dds)))

    def test_random_blocks_of_every_mode_decode_as_in_pillow(self):
        source = picture("grey", (256, 256))
        blocks = sum(max(64 >> level, 1)**2 for level in range(9))
        payload = self.folder / "payload"
        # Blocks of 8 bytes leave a gap after each of the three mips that have only one.
        for compression, usage, size, channels in (
            ("bc7", "color", blocks * 16, 4), ("bc3", "color", blocks * 16, 4),
            ("bc", "normal", blocks * 16, 2), ("bc1", "color", (blocks + 3) * 8, 4),
            ("bc", "linear", (blocks + 3) * 8, 4),
        ):
            with self.subTest(compression=compression, usage=usage):
                noise = np.random.default_rng(1).integers(256, size=size)
                if compression == "bc7":
                    noise[::16] = (noise[::16] * 2 + 1) << np.arange(blocks) % 8
                payload.write_bytes(noise.astype(np.uint8).tobytes())
                dds, png = self.cook(source, ".dds", compression=compression, usage=usage,
                                     payload=payload)
                self.assertGreater(png[..., 0].std(), 40)
                np.testing.assert_array_equal(read(dds)[..., :channels], png[..., :channels])

    def test_astcenc_decodes_each_astc_to_the_picture_and_to_our_png(self):
        for kind, usage, block, deviation in (
            ("opaque", "color", 4, 2), ("alpha", "color", 6, 5), ("opaque", "color", 8, 6),
            ("normal", "normal", 4, 2), ("grey", "linear", 6, 2), ("alpha", "linear", 8, 7),
        ):
            for size in SIZES:
                with self.subTest(kind=kind, block=block, size=size):
                    source = picture(kind, size)
                    astc, png = self.cook(source, ".astc", compression="astc", usage=usage,
                                          astc_block=block)
                    self.assertEqual(list(astc.read_bytes()[4:7]), [block, block, 1])
                    decoded = self.folder / "decoded.png"
                    subprocess.run(["astcenc", "-ds" if usage == "color" else "-dl", astc, decoded,
                                    "-silent"], check=True)
                    np.testing.assert_array_equal(read(decoded), png)
                    self.assert_near(png, source, deviation)


if __name__ == "__main__":
    unittest.main()
