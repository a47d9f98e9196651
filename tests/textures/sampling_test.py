#!/usr/bin/python3
"""Each shape and format, sampled by OpenGL, against the source's colour."""

import numpy as np

from opengl import middles, sample, texels
from painter import PainterTest, light_of, main, png16, waves

RANDOM = np.random.default_rng(1)


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def panorama_directions(height):
    u, v = np.moveaxis(middles(2 * height, height), 2, 0)
    across, down = (u - 0.5) * 2 * np.pi, v * np.pi
    return np.dstack([np.sin(down) * np.cos(across), np.cos(down), np.sin(down) * np.sin(across)])


def cube_texels(side):
    """The direction and the solid angle of each."""
    u, v = np.moveaxis(middles(side, side) * 2 - 1, 2, 0)
    one = np.ones_like(u)
    points = np.array([np.dstack(face) for face in [
        (one, -v, -u), (-one, -v, u), (u, one, v), (u, -one, -v), (u, -v, one), (-u, -v, -one)]])
    angles = np.linalg.norm(points, axis=-1) ** -3
    return unit(points), angles * 4 * np.pi / angles.sum()


class SamplingTest(PainterTest):
    def sky(self, light, profile="desktop", **cube):
        self.put("pano.exr", light)
        self.author("Sky.texture", cube={"panorama": "/Content/pano.tex", **cube})
        return self.load("Sky.tex", profile)

    def test_each_format_of_eight_bits_gives_the_sources_colour(self):
        for name, profile, settings in [
                ("rgba8-srgb", "raw", {}), ("bc7-srgb", "desktop", {}),
                ("bc1-srgb", "desktop", {"compression": "bc1"}),
                ("bc3-srgb", "desktop", {"compression": "bc3"}),
                ("rgba8", "raw", {"usage": "linear"}), ("bc7", "desktop", {"usage": "linear"}),
                ("astc4x4", "mobile", {"usage": "linear"}), ("astc4x4-srgb", "mobile", {}),
                ("astc6x6-srgb", "mobile", {"astc_block": 6}),
                ("astc8x8-srgb", "mobile", {"astc_block": 8})]:
            with self.subTest(name):
                self.put("a.png", waves(), mips=True, **settings)
                texture = self.load("a.tex", profile)
                self.assertEqual(texture.format, name)
                wanted = light_of(waves()) if name.endswith("srgb") else waves() / 255
                self.assert_near(texels(texture), wanted, 0.05)

    def test_grey_and_normals_give_their_values(self):
        self.put("a_rough.png", waves()[..., 0])
        normals = unit(np.dstack([*np.moveaxis(middles(32, 24) - 0.5, 2, 0), np.ones((24, 32))]))
        self.put("a_normal.png", (normals * 127.5 + 128))
        grey, bumps = self.load("a_rough.tex"), self.load("a_normal.tex")
        self.assertEqual((grey.format, bumps.format), ("bc4", "bc5"))
        self.assert_near(texels(grey)[..., 0], waves()[..., 0] / 255, 0.01)
        self.assert_near(texels(bumps)[..., :2] * 2 - 1, normals[..., :2], 0.02)

    def test_sixteen_bits_come_back_whole(self):
        values = RANDOM.integers(0, 65536, (5, 7, 4))
        self.put("a_height.png", png16(values[..., 0]))
        self.put("flow.png", png16(values), compression="none", usage="linear")
        heights, flow = self.load("a_height.tex"), self.load("flow.tex")
        self.assertEqual((heights.format, flow.format), ("r16", "rgba16"))
        self.assert_near(texels(heights)[..., 0] * 65535, values[..., 0], 0.4)
        self.assert_near(texels(flow) * 65535, values, 0.4)

    def test_hdr_gives_its_light_in_each_profile(self):
        light = 2 ** (waves()[..., :3] / 40)
        self.put("a.exr", light)
        for profile, name, miss in [("desktop", "bc6h", 0.07), ("mobile", "rgb9e5", 0.02),
                                    ("raw", "rgba16f", 0.001)]:
            texture = self.load("a.tex", profile)
            self.assertEqual(texture.format, name)
            self.assert_near(texels(texture)[..., :3] / light, 1, miss)

    def test_each_mode_of_bc6h_is_to_a_gpu_what_it_is_to_extract(self):
        blocks = RANDOM.integers(0, 256, (32, 32, 16), np.uint8)
        self.put("a.exr", np.ones((128, 128, 3)), mips=False)
        self.cook()
        header = self.extract("a.tex", ".dds").read_bytes()[:148]
        self.put("b.dds", header + blocks.tobytes())
        on_gpu, decoded = self.load("b.tex"), self.load("b.tex", "raw")
        self.assertEqual((on_gpu.format, decoded.format), ("bc6h", "rgba16f"))
        halves = np.frombuffer(decoded.mips[0][2][0], "<f2").reshape(128, 128, 4)
        np.testing.assert_allclose(texels(on_gpu), halves, rtol=2e-3, atol=1e-4)

    def test_a_panorama_gives_each_direction_its_colour_with_no_seam(self):
        places = RANDOM.normal(size=(3000, 3))
        edges = np.clip(places * 2, -1, 1)
        places = unit(np.concatenate([places, edges]))
        for height, profile, miss in [(16, "raw", 0.05), (256, "raw", 0.02), (64, "desktop", 0.1)]:
            cube = self.sky(2 + panorama_directions(height), profile, side=64)
            self.assertEqual((cube.shape, len(cube.mips)), ("cube", 7))
            for level in (0, 1):
                self.assert_near(sample(cube, places, level)[:, :3], 2 + places, miss * (1 + level))

    def test_six_faces_lie_in_their_directions(self):
        directions, _ = cube_texels(16)
        for number, face in enumerate(directions):
            self.put(f"{number}.png", face * 100 + 128)
        self.author("Box.texture", cube={"faces": [f"/Content/{n}.tex" for n in range(6)]})
        for profile in ("desktop", "mobile"):
            found = sample(self.load("Box.tex", profile), directions)[..., :3]
            self.assert_near(found, light_of(directions * 100 + 128), 0.15)

    def test_a_prefiltered_uniform_sky_stays_uniform(self):
        cube = self.sky(np.full((16, 32, 3), (1, 2, 4.5)), side=64, prefilter="ggx")
        self.assertEqual((cube.told.is_prefiltered, len(cube.mips)), (1, 5))
        for level in range(5):
            self.assert_near(sample(cube, cube_texels(9)[0], level)[..., :3], (1, 2, 4.5), 0.01)
        harmonics = np.reshape(cube.told.irradiance[:27], (9, 3))
        self.assert_near(harmonics[0] * 0.282095 / np.pi, (1, 2, 4.5), 0.01)
        self.assert_near(harmonics[1:], 0, 0.01)

    def test_a_bright_spot_keeps_its_energy_and_its_direction(self):
        for row, column in [(64, 128), (39, 160), (3, 7), (100, 255)]:
            light = np.zeros((128, 256, 3))
            light[row, column] = 20000
            energy = 20000 * np.sin((row + 0.5) / 128 * np.pi) * (np.pi / 128) ** 2
            way = panorama_directions(128)[row, column]
            cube = self.sky(light, side=64, prefilter="ggx")
            for level, (side, _, _) in enumerate(cube.mips):
                directions, angles = cube_texels(side)
                shares = sample(cube, directions, level)[..., 1] * angles
                with self.subTest(row=row, level=level):
                    self.assert_near(shares.sum() / energy, 1, 0.02)
                    self.assert_near(unit(np.einsum("fyx,fyxc->c", shares, directions)), way, 0.03)
            y, z, x = cube.told.irradiance[3:12:3]
            self.assert_near(np.array([x, y, z]) / energy / (0.488603 * 2 * np.pi / 3), way, 0.03)

    def test_a_rough_level_is_the_ggx_integral(self):
        cube = self.sky(np.exp(3 * panorama_directions(64)), "raw", side=32, prefilter="ggx")
        ways, angles = (each.reshape(6 * 48 * 48, -1) for each in cube_texels(48))
        for level in (1, 2, 3):
            normals = cube_texels(32 >> level)[0].reshape(-1, 3)[::7]
            cosines, squared = normals @ ways.T, (level / 3) ** 4
            weights = np.maximum(cosines, 0) / ((1 + cosines) / 2 * (squared - 1) + 1) ** 2
            wanted = weights @ (np.exp(3 * ways) * angles) / (weights @ angles)
            self.assert_near(sample(cube, normals, level)[:, :3] / wanted, 1, 0.06)

    def test_each_layer_of_an_array_has_its_image(self):
        layers = [waves(), waves()[::-1], waves()[:, ::-1]]
        for number, layer in enumerate(layers):
            self.put(f"{number}.png", layer)
        self.author("Set.texture", array=[f"/Content/{n}.tex" for n in range(3)])
        for profile in ("desktop", "mobile", "raw"):
            array = self.load("Set.tex", profile)
            for number, layer in enumerate(layers):
                places = np.dstack([middles(32, 24), np.full((24, 32), number)])
                self.assert_near(sample(array, places), light_of(layer), 0.04)

    def test_a_table_gives_what_it_has_for_each_colour(self):
        blue, green, red = np.mgrid[:4, :4, :4] / 3
        table = np.stack([green, 1 - blue, red], axis=-1)
        self.put("row.png", np.hstack(table * 255).round())
        self.put("column.png", np.vstack(table * 255).round())
        for name in ("row", "column"):
            self.author(f"{name}_lut.texture", volume={"strip": f"/Content/{name}.tex"})
        entries = "".join(f" {r} {g}\t{b} \r\n" for r, g, b in table.reshape(-1, 3))
        self.write("Grade.CUBE", f'\ufeffTITLE "A"\r\n# B\r\nLUT_3D_SIZE 4\r\n\r\n{entries}')
        colors = RANDOM.random((200, 3))
        wanted = np.stack([colors[:, 1], 1 - colors[:, 2], colors[:, 0]], axis=1)
        for name in ("row_lut.tex", "column_lut.tex", "Grade.tex"):
            self.assert_near(sample(self.load(name), (colors * 3 + 0.5) / 4)[:, :3], wanted, 0.01)

    def test_each_sprite_is_where_the_atlas_says_and_no_neighbour_shows_at_its_edge(self):
        images = {}
        for number in range(40):
            image = np.zeros((*RANDOM.integers(8, 40, 2), 4), np.uint8)
            image[number % 3:, number % 4:] = [*RANDOM.integers(0, 256, 3), 255]
            images[f"set/{number}"] = image
            self.put(f"ui/set/{number}.png", image)
        self.author("Ui.sprites", folders=["/Content/ui"], page_size=128, pivot=[0.5, 1],
                    align=True)
        for profile, miss in [("raw", 0.01), ("desktop", 0.03)]:
            atlas = self.load("Ui.sprites", profile)
            self.assertEqual(set(atlas.sprites), set(images))
            self.assertGreater(len(atlas.pages), 1)
            for name, sprite in atlas.sprites.items():
                image, page, number = images[name], atlas.pages[sprite.page_number], int(name[4:])
                self.assertEqual((sprite.original_height, sprite.original_width), image.shape[:2])
                self.assertEqual((sprite.top, sprite.left), (number % 3, number % 4))
                self.assertEqual((sprite.top + sprite.height, sprite.left + sprite.width),
                                 image.shape[:2])
                self.assertEqual(list(sprite.pivot), [0.5, 1])
                shares = np.array([[0.5, 0.5], [0, 0], [1, 1], [0, 1], [1, 0]])
                places = (shares * (sprite.width, sprite.height) + (sprite.x, sprite.y)) / page.size
                found = sample(page, places)
                self.assert_near(found[0], light_of(image[-1, -1]), 0.02)
                self.assert_near(found[:, :3], light_of(image[-1, -1, :3]), miss)


if __name__ == "__main__":
    main(SamplingTest)
