#!/usr/bin/python3
"""What settings, materials, names and versions make of an image's pixels."""

import io

import numpy as np
from PIL import Image

from opengl import texels
from painter import PainterTest, exr, main, png16, waves

FLAT = np.full((8, 8, 3), (128, 160, 250))


class PixelsTest(PainterTest):
    def stored(self, name, level=0, kind=np.uint8):
        width, height, layers = self.load(name, "raw").mips[level]
        return np.frombuffer(layers[0], kind).reshape(height, width, -1)

    def test_alpha_weights_colour_only_where_it_is_coverage(self):
        self.put("a.png", [[[0, 0, 0, 250], [255, 255, 255, 2]]])
        self.assertLess(self.stored("a.tex", 1)[0, 0, 0], 30)
        for mode, is_data in [("opaque", True), ("blend", False), ("mask", False)]:
            self.author("M.mat", shader="s", alpha_mode=mode, textures={"albedo": "/Content/a.tex"})
            self.assertEqual(self.stored("a.tex", 1)[0, 0, 0] == 188, is_data, mode)
        self.put("a.png", [[[0, 0, 0, 250], [255, 255, 255, 2]]], alpha="data")
        self.assertEqual(self.stored("a.tex", 1)[0, 0, 0], 188)

    def test_bc1_has_no_holes_where_alpha_is_data(self):
        self.put("a.png", np.full((4, 4, 4), (200, 150, 100, 60)), compression="bc1",
                 usage="linear")
        self.assert_near(texels(self.load("a.tex")) * 255, (200, 150, 100, 255), 4)

    def test_transparent_texels_bleed_or_are_premultiplied(self):
        image = [[[255, 255, 255, 0]] * 5 + [[20, 30, 40, 255], [255, 255, 255, 128]]]
        self.put("a.png", image)
        self.put("b.png", image, premultiply=True)
        self.assertEqual(self.stored("a.tex")[0, 0].tolist(), [20, 30, 40, 0])
        self.assertEqual(self.stored("b.tex")[0, [0, 6]].tolist(), [[0] * 4, [188, 188, 188, 128]])
        self.assertEqual([self.load(name).told.is_premultiplied for name in ("a.tex", "b.tex")],
                         [0, 1])

    def test_version_1_keeps_its_formats_and_notes_lost_bits(self):
        self.configure("", version=1)
        self.put("a.png", [[[255, 255, 255, 0], [9, 9, 9, 255]]] * 3)
        self.put("a_height.png", png16(np.arange(30000, 30256).reshape(16, 16)))
        self.put("sky.exr", np.ones((4, 4, 3)))
        self.put("Rock_Normal_OpenGL.png", FLAT)
        self.write("A.texture", "{}")
        self.assertEqual(self.codes(), [("bits-lost", "note")])
        self.assertEqual(self.stored("a.tex")[0, 0].tolist(), [255, 255, 255, 0])
        self.assertEqual(self.load("a.tex").size, (2, 3))
        self.assertEqual([self.load(f"{name}.tex").format
                          for name in ("a_height", "sky", "Rock_Normal_OpenGL")],
                         ["bc4", "rgba16f", "bc7-srgb"])

    def test_sixteen_bits_are_extracted_as_they_came_and_their_loss_is_reported(self):
        heights = np.arange(30000, 30256).reshape(16, 16)
        self.put("a_height.png", png16(heights))
        Image.fromarray(heights.astype(np.uint16)).save(self.assets / "b_height.tif")
        self.cook()
        for name in ("a_height.tex", "b_height.tex"):
            np.testing.assert_array_equal(Image.open(self.extract(name, ".png")), heights)
        self.put("c.png", png16(heights))
        self.assertEqual(self.codes(), [("bits-lost", "warning")])
        self.put("c.png", png16(heights), compression="bc7")
        self.assertEqual(self.codes(), [])

    def test_an_exr_is_premultiplied_fills_its_display_window_and_gives_its_whole_layer(self):
        self.put("glow.exr", np.array([[[8, 8, 8, 0], [0, 0, 0, 1]]]))
        self.assertEqual(self.stored("glow.tex", 1, "<f2").tolist(), [[[4, 4, 4, 0.5]]])
        self.assertEqual(self.load("glow.tex").told.is_premultiplied, 1)
        ones = np.ones((2, 3))
        self.put("window.exr", exr(dict.fromkeys("RGB", ones), (4, 1), (0, 0, 7, 7)))
        self.assertEqual(np.argwhere(self.stored("window.tex", 0, "<f2")[..., 0])[[0, -1]].tolist(),
                         [[1, 4], [2, 6]])
        self.put("layers.exr", exr({f"View.{layer}.{channel}": ones * value for channel in "RGB"
                                    for layer, value in [("AO", 1), ("Combined", 5)]}))
        self.assertEqual(self.stored("layers.tex", 0, "<f2")[0, 0].tolist(), [5, 5, 5, 1])
        self.assertIn(("not-cooked", "note"), self.codes())

    def test_a_normal_map_with_only_x_and_y_keeps_its_slope_in_each_mip(self):
        self.put("a_normal.png", np.full((4, 4, 3), (180, 128, 0)))
        for level in range(3):
            self.assert_near(self.stored("a_normal.tex", level)[0, 0], (180, 128, 244, 255), 1)

    def test_whole_blocks_is_on_for_bc_and_can_be_asked_for(self):
        self.put("a.png", waves(30, 21))
        self.assertEqual([self.load("a.tex", profile).size for profile in ("desktop", "mobile")],
                         [(32, 24), (30, 21)])
        self.put("a.png", waves(30, 21), whole_blocks=True, astc_block=6, max_size=30)
        self.assertEqual([self.load("a.tex", profile).size for profile in ("desktop", "mobile")],
                         [(28, 24), (30, 24)])
        self.put("a.png", waves(30, 21), whole_blocks=False)
        self.assertEqual(self.load("a.tex").size, (30, 21))

    def test_presets_keep_every_texel(self):
        for preset, nearest in [("pixel", 1), ("ui", 0)]:
            self.put("a_mask.png", waves(7, 5), preset=preset)
            texture = self.load("a_mask.tex", "mobile")
            self.assertEqual((texture.format, texture.told.filter), ("rgba8-srgb", nearest))
            self.assertEqual(texture.mips, [(7, 5, [waves(7, 5).tobytes()])])

    def test_names_of_the_usual_tools_are_known(self):
        wanted = {"color": "A_BaseColor T_A_D A_diff_4k Sword_Metal Letter_R A_Emissive",
                  "normal": "A_Normal_OpenGL A_Normal_DirectX T_A_N A_nor_gl_4k A_NormalGL",
                  "linear": "A_Glossiness A_MetallicSmoothness T_A_MRA T_A_R A_Opacity Heightmap "
                            "A_MaskMap A_metal_2k A_arm_1k A_OcclusionRoughnessMetallic"}
        for name in " ".join(wanted.values()).split():
            self.put(f"{name}.png", FLAT)
        self.cook()
        for usage, names in wanted.items():
            for name in names.split():
                self.assertEqual(
                    self.ctl("inspect", f"/Content/{name}.tex")["usage"], usage)
        self.assertEqual([self.stored(f"A_Normal_{api}.tex")[0, 0, 1]
                          for api in ("OpenGL", "DirectX")], [160, 95])

    def test_a_button_is_no_normal_map_whatever_its_name(self):
        self.put("Button_Normal.png", np.full((8, 8, 4), (200, 40, 20, 128)))
        self.assertEqual(self.load("Button_Normal.tex").format, "bc7-srgb")
        self.author("M.mat", shader="s", textures={"image": "/Content/Button_Normal.tex"})
        self.assertEqual(self.load("Button_Normal.tex").format, "bc7-srgb")
        self.assertEqual(self.needs("M.mat"), ["Button_Normal.tex"])

    def test_an_orientation_that_is_not_applied_is_reported(self):
        for kind in ("JPEG", "PNG", "WEBP"):
            for orientation, said in [(1, []), (6, [("unsupported-feature", "warning")])]:
                exif, file = Image.Exif(), io.BytesIO()
                exif[0x112] = orientation
                Image.new("RGB", (8, 4)).save(file, kind, exif=exif.tobytes())
                self.put("a.jpg", file.getvalue())
                self.assertEqual(self.codes(), said, kind)


if __name__ == "__main__":
    main(PixelsTest)
