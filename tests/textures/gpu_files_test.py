#!/usr/bin/python3
"""DDS and KTX2 files, as sources and from extract."""

import struct
import zlib

import numpy as np
from PIL import Image

from opengl import texels
from painter import PainterTest, light_of, main, waves


def ktx2(vulkan_format, width, height, data, scheme=0):
    stored = zlib.compress(data) if scheme == 3 else data
    return b"\xabKTX 20\xbb\r\n\x1a\n" + struct.pack(
        "<9I32x3Q", vulkan_format, 1, width, height, 0, 0, 1, 1, scheme, 104, len(stored),
        len(data)) + stored


class GpuFilesTest(PainterTest):
    def test_each_shape_comes_back_the_same_from_either_file(self):
        self.put("a.png", waves(16, 16))
        self.put("b.png", waves(16, 16)[::-1])
        self.put("strip.png", waves(16, 4))
        self.put("pano.exr", waves(32, 16)[..., :3] / 50)
        self.author("array.texture", array=["/Content/a.tex", "/Content/b.tex"])
        self.author("cube.texture", cube={"panorama": "/Content/pano.tex"})
        self.author("volume.texture", volume={"strip": "/Content/strip.tex"})
        for profile, extension in [("desktop", ".dds"), ("desktop", ".ktx2"), ("mobile", ".ktx2"),
                                   ("raw", ".dds")]:
            for name in ("a", "array", "cube", "volume"):
                with self.subTest(name + extension, profile=profile):
                    cooked = self.load(f"{name}.tex", profile)
                    file = self.extract(f"{name}.tex", extension, "--profile", profile)
                    self.put("again.dds", file.read_bytes())
                    again = self.load("again.tex", profile)
                    self.assertEqual((again.shape, again.format, again.mips),
                                     (cooked.shape, cooked.format, cooked.mips))
        self.assertEqual(Image.open(self.extract("array.tex", ".png")).size, (16, 32))

    def test_blocks_that_a_profile_cannot_sample_are_encoded_again(self):
        self.put("a.png", waves(), compression="bc1", astc_block=6)
        for made_for, extension, other, name in [("desktop", ".dds", "mobile", "astc4x4-srgb"),
                                                 ("mobile", ".ktx2", "desktop", "bc7-srgb")]:
            self.try_cook("--profile", made_for)
            self.put("b.dds", self.extract("a.tex", extension, "--profile", made_for).read_bytes())
            self.assertEqual(self.codes("--profile", other), [("encoded-again", "note")])
            texture = self.load("b.tex", other)
            self.assertEqual((texture.format, len(texture.mips)), (name, 6))
            self.assert_near(texels(texture), light_of(waves()), 0.05)

    def test_a_setting_that_changes_texels_holds_in_every_profile(self):
        self.put("a_normal.png", np.full((8, 8, 3), (128, 160, 250)))
        self.cook()
        self.put("b_nor_dx.dds", self.extract("a_normal.tex", ".dds").read_bytes())
        for profile in ("desktop", "mobile"):
            self.assert_near(texels(self.load("b_nor_dx.tex", profile))[..., 1] * 255, 95, 2)
        self.put("c.ktx2", ktx2(43, 32, 24, waves().tobytes()), max_size=16)
        self.assertEqual(self.load("c.tex").size, (16, 12))

    def test_plain_texels_in_any_order_become_rgba(self):
        Image.fromarray(waves()).save(self.assets / "a.dds")
        Image.fromarray(waves()[..., :3]).save(self.assets / "b.dds")
        self.put("c.ktx2", ktx2(50, 32, 24, waves()[..., [2, 1, 0, 3]].tobytes(), scheme=3))
        for name in "abc":
            texture = self.load(f"{name}.tex")
            self.assertEqual((texture.format, texture.mips),
                             ("rgba8-srgb", [(32, 24, [waves().tobytes()])]))

    def test_bc2_is_to_a_gpu_what_it_is_when_decoded(self):
        self.put("a.ktx2", ktx2(136, 8, 8, np.random.default_rng(1).bytes(64)), bleed=False)
        self.assertEqual(self.load("a.tex").format, "bc2-srgb")
        self.assert_near(texels(self.load("a.tex")), texels(self.load("a.tex", "raw")), 0.02)

    def test_what_stays_a_whole_file_says_so(self):
        self.put("a.ktx2", ktx2(0, 4, 4, bytes(16)))
        self.assertEqual(self.codes(), [("needs-transcoding", "warning")])
        self.put("a.ktx2", ktx2(147, 4, 4, bytes(8)))
        self.assertEqual(self.codes(), [("setting-not-applied", "note"),
                                        ("unsupported-gpu-format", "warning")])
        self.assertEqual(self.load("a.tex").format, "ktx2")
        self.put("a.ktx2", ktx2(145, 8, 8, bytes(16)))
        self.assert_fails("invalid-image", "wrong size")
        self.configure("", version=1)
        self.assertEqual(self.load("a.tex").format, "ktx2")


if __name__ == "__main__":
    main(GpuFilesTest)
