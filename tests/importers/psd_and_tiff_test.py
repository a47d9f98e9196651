#!/usr/bin/python3
"""PSD and TIFF files, cooked uncompressed and extracted, against Pillow's decoding."""

import itertools
import struct
import subprocess

import numpy as np
from PIL import Image

from studio import StudioTest, main

TEXELS = np.random.default_rng(1).integers(1, 256, (21, 37, 4), np.uint8)
TEXELS[3:9, 5:30] = (10, 20, 30, 40)


def section(data):
    return struct.pack(">I", len(data)) + data


def packed(row):
    runs = [(value, len(list(run))) for value, run in itertools.groupby(row)]
    return b"".join(bytes([(1 - count) % 256, value]) for value, count in runs)


def psd(texels, mode=3, is_packed=True, palette=b"", resources=b"", layers=b""):
    height, width, channels = texels.shape
    rows = [row.tobytes() for plane in texels.transpose(2, 0, 1) for row in plane]
    if is_packed:
        rows = [packed(row) for row in rows]
        rows.insert(0, b"".join(struct.pack(">H", len(row)) for row in rows))
    return (b"8BPS"
            + struct.pack(">H6xHIIHH", 1, channels, height, width, texels.itemsize * 8, mode)
            + section(palette) + section(resources) + section(layers)
            + struct.pack(">H", is_packed) + b"".join(rows))


class PsdAndTiffTest(StudioTest):
    def cooked(self, name):
        self.cook("--profile", "raw")
        file = self.extract(name.rsplit(".", 1)[0] + ".tex", ".png", "--profile", "raw")
        return np.asarray(Image.open(file).convert("RGBA"))

    def assert_as_pillow(self, name):
        with self.subTest(name):
            np.testing.assert_array_equal(self.cooked(name),
                                          Image.open(self.assets / name).convert("RGBA"))

    def test_a_psd_equals_pillows_decoding(self):
        for name, data in {
                "rgb": psd(TEXELS[..., :3]),
                "rgba": psd(TEXELS),
                "plain": psd(TEXELS, is_packed=False),
                "grey": psd(TEXELS[..., :1], 1),
                "indexed": psd(TEXELS[..., :1], 2, palette=TEXELS.tobytes()[:768])
        }.items():
            (self.assets / f"{name}.psd").write_bytes(data)
            self.assert_as_pillow(f"{name}.psd")

    def test_a_psd_of_16_bits_equals_its_twin_of_8(self):
        for is_packed in (False, True):
            (self.assets / "a.psd").write_bytes(
                psd((TEXELS.astype(int) * 256 + 9).astype(">u2"), 3, is_packed))
            np.testing.assert_array_equal(self.cooked("a.psd"), TEXELS)

    def test_transparent_layers_lose_the_white_that_they_were_laid_over(self):
        over_white = np.array([[[255, 127, 127, 128]]], np.uint8)
        (self.assets / "a.psd").write_bytes(psd(over_white, layers=section(struct.pack(">h", -1))))
        self.assertEqual(self.cooked("a.psd").tolist(), [[[255, 0, 0, 128]]])

    def test_a_tiff_equals_pillows_decoding(self):
        image = Image.fromarray(TEXELS)
        for mode, compression in [("RGBA", "raw"), ("RGBA", "tiff_lzw"),
                                  ("RGB", "tiff_adobe_deflate"), ("LA", "packbits"), ("L", "raw"),
                                  ("1", "group4")]:
            image.convert(mode).save(self.assets / f"{mode}_{compression}.tif",
                                     compression=compression)
            self.assert_as_pillow(f"{mode}_{compression}.tif")
        image.convert("RGB").quantize().save(self.assets / "palette.TIFF")
        self.assert_as_pillow("palette.TIFF")

    def test_tiles_planes_and_byte_order_change_nothing(self):
        Image.fromarray(TEXELS).save(self.scratch / "a.tif")
        for flags in ("-t -w 16 -l 16", "-p separate -r 4", "-B -8 -c zip:2"):
            subprocess.run(
                ["tiffcp", *flags.split(), self.scratch / "a.tif", self.assets / "a.tif"],
                check=True)
            np.testing.assert_array_equal(self.cooked("a.tif"), TEXELS, flags)

    def test_a_tiff_of_16_bits_keeps_its_high_bytes(self):
        (self.scratch / "a.raw").write_bytes(
            (TEXELS[..., :3].astype(int) * 256 + 200).astype("<u2").tobytes())
        subprocess.run([
            "raw2tiff", "-M", "-w", "37", "-l", "21", "-b", "3", "-d", "short", "-p", "rgb", "-c",
            "lzw", self.scratch / "a.raw", self.assets / "a.tif"
        ], check=True, capture_output=True)
        self.assert_as_pillow("a.tif")
        np.testing.assert_array_equal(self.cooked("a.tif")[..., :3], TEXELS[..., :3])

    def test_a_tiff_is_turned_as_its_orientation_says(self):
        turns = [
            None, "FLIP_LEFT_RIGHT", "ROTATE_180", "FLIP_TOP_BOTTOM", "TRANSPOSE", "ROTATE_270",
            "TRANSVERSE", "ROTATE_90"
        ]
        for mode, (orientation, turn) in itertools.product(("RGB", "1"), enumerate(turns, 1)):
            image = Image.fromarray(TEXELS).convert(mode)
            image.save(self.assets / "a.tif", tiffinfo={274: orientation})
            expected = image.transpose(Image.Transpose[turn]) if turn else image
            np.testing.assert_array_equal(self.cooked("a.tif"), expected.convert("RGBA"),
                                          f"{mode} {turn}")

    def test_what_is_not_read_says_how_to_save_it(self):
        no_merged = b"8BIM" + struct.pack(">Hxx", 1057) + section(bytes([0, 0, 0, 1, 0, 0]))
        for data, code, words in [(psd(TEXELS, 4), "unsupported-image", "as RGB"),
                                  (psd(TEXELS, resources=no_merged), "unsupported-image",
                                   "Maximize Compatibility"),
                                  (psd(TEXELS)[:-9], "truncated-file", "PSD")]:
            (self.assets / "a.psd").write_bytes(data)
            self.assert_fails(code, words)
        Image.new("F", (4, 4)).save(self.assets / "a.psd", "TIFF")
        self.assert_fails("unsupported-image", "as EXR")
        Image.fromarray(TEXELS).save(self.assets / "a.psd", "TIFF")
        (self.assets / "a.psd").write_bytes((self.assets / "a.psd").read_bytes()[:-99])
        self.assert_fails("truncated-file", "TIFF")


if __name__ == "__main__":
    main(PsdAndTiffTest)
