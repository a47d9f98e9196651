#!/usr/bin/python3
""".texture and .sprites files, and pack_maps, as people work with them."""

import json
import shutil

import numpy as np

from opengl import texels
from painter import PainterTest, main

SQUARE = "mtllib Box.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl Paint\nf 1/1 2/1 3/1\n"
FED = '[[rule]]\nmatch = "*.art"\ncommand = ["cp", "{input}", "{output}"]\nimporter = "image"\n'


class AuthoredTest(PainterTest):
    def values(self, name):
        return (texels(self.load(name, "raw"))[0, 0] * 255).round().tolist()

    def sprites(self, name="Ui.sprites"):
        self.cook()
        return [
            each["name"] for each in self.ctl("inspect", f"/Content/{name}")["sprites"]
        ]

    def pack_channels(self):
        self.put("ao.png", np.full((8, 8), 10))
        self.put("mask.png", np.full((8, 8, 4), (1, 2, 3, 55)))
        self.put("other.png", np.full((8, 8), 7))
        self.cook()
        self.author("Rock.texture", channels={
            "r": self.guids()["ao.tex"], "g": "/Content/mask.tex", "a": "/Content/ao.tex",
            "b": {"image": "/Content/mask.tex", "channel": "a", "invert": True}})

    def test_channels_come_from_the_sources_pixels(self):
        self.pack_channels()
        self.assertEqual(self.values("Rock.tex"), [10, 2, 200, 10])

    def test_editing_an_input_cooks_only_what_uses_it_and_the_input_is_not_shipped(self):
        self.pack_channels()
        self.author("Ui.sprites", images=["/Content/other.tex"])
        self.cook()
        self.put("ao.png", np.full((8, 8), 20))
        self.assertEqual(self.cook(), ["Rock.texture", "ao.png"])
        self.put("other.png", np.full((8, 8), 20))
        self.assertEqual(self.cook(), ["Ui.sprites", "other.png"])
        self.assertEqual(self.values("Rock.tex")[0], 20)
        self.assertEqual(self.needs("Rock.tex"), [])
        self.assertEqual(self.needs("Ui.sprites"), ["Ui.sprites.parts/Page0.tex"])

    def test_new_writes_files_that_cook_and_need_no_meta(self):
        for kind, name in [("texture", "A.tex"), ("sprites", "A.sprites")]:
            self.ctl("new", kind, "A")
            self.cook()
            written = json.loads((self.assets / f"A.{kind}").read_text())
            self.assertEqual(self.guids()[name], written["guid"])
        self.assertEqual(list(self.assets.glob("*.meta")), [])

    def test_settings_in_the_file_lie_below_the_metas(self):
        self.author("A.texture", channels={}, settings={"compression": "none", "usage": "color"})
        self.assertEqual(self.load("A.tex").format, "rgba8-srgb")
        self.write("A.texture.meta", '{"settings": {"usage": "linear"}}')
        self.assertEqual(self.load("A.tex").format, "rgba8")

    def test_mistakes_are_named(self):
        self.put("a.png", np.zeros((8, 8)))
        self.put("b.png", np.zeros((8, 12)))
        a, b = "/Content/a.tex", "/Content/b.tex"
        for members, code, words in [
                ({}, "missing-key", "channels, cube, array, volume"),
                ({"array": [a], "channels": {}}, "invalid-value", "exactly one"),
                ({"array": ["a.png"]}, "invalid-value", "virtual path"),
                ({"array": ["/Content/c.tex"]}, "unresolved-reference", "/Content/c.tex"),
                ({"array": ["/Content/X.tex"]}, "wrong-type", "no pixels"),
                ({"array": [a, b]}, "invalid-image", "b.png is 12 by 8"),
                ({"cube": {"faces": [a] * 5}}, "invalid-value", "a list of 6"),
                ({"cube": {"faces": [b] * 6}}, "invalid-image", "square"),
                ({"cube": {"panorama": a, "side": 1 << 20}}, "invalid-value", "4096"),
                ({"cube": {"panorma": a, "faces": [a] * 6}}, "unknown-key", "panorama"),
                ({"volume": {"strip": b}}, "invalid-image", "squares"),
                ({"channels": {"r": 255}}, "invalid-value", "0 to 1"),
                ({"array": [a], "settings": {"mip": False}}, "invalid-setting", "mips")]:
            with self.subTest(members):
                self.author("X.texture", **members)
                self.assert_fails(code, words)

    def test_an_atlas_follows_its_folder_under_a_daemon(self):
        self.paint("ui/a.png", "red")
        self.author("Ui.sprites", folders=["/Content/ui/"])
        self.game.start()
        self.assertEqual(self.sprites(), ["a"])
        self.paint("ui/deep/b.tga", "red")
        self.paint("ui2/c.png", "red")
        self.assertEqual(self.sprites(), ["a", "deep/b"])
        (self.assets / "ui/a.png").unlink()
        self.assertEqual(self.sprites(), ["deep/b"])

    def test_premultiplied_inputs_are_not_multiplied_again(self):
        self.put("a.png", np.full((8, 8, 4), (200, 100, 50, 128)), premultiply=True)
        self.cook("--profile", "raw")
        self.put("b.dds", self.extract("a.tex", ".dds", "--profile", "raw").read_bytes())
        self.author("Ui.sprites", images=["/Content/b.tex", "/Content/a.tex"], padding=0)
        self.author("c.texture", channels=dict.fromkeys("rgba", "/Content/b.tex"),
                    settings={"usage": "color", "premultiply": True})
        wanted = self.values("a.tex")
        self.assertEqual(self.values("c.tex"), wanted)
        atlas = self.load("Ui.sprites", "raw")
        self.assertEqual(atlas.pages[0].told.is_premultiplied, 1)
        self.assert_near(texels(atlas.pages[0]) * 255, wanted, 0.5)

    def test_each_layer_of_normals_follows_its_own_name(self):
        for name in ("a_nor_dx", "b_nor_gl"):
            self.put(f"{name}.png", np.full((4, 4, 3), (128, 160, 250)))
        self.author("Set.texture", array=["/Content/a_nor_dx.tex", "/Content/b_nor_gl.tex"])
        self.assertEqual([layer[1] for layer in self.load("Set.tex", "raw").mips[0][2]], [95, 160])

    def test_mv_keeps_images_and_folders_named(self):
        self.paint("art/ui/a.png", "red")
        self.paint("art/b.png", "red")
        self.author("Ui.sprites", folders=["/Content/art/ui"],
                    images=[{"image": "/Content/art/b.tex", "name": "Bee"}])
        self.author("B.texture", channels={"r": "/Content/art/b.tex"})
        self.cook()
        self.assertEqual(self.ctl("mv", "assets/art", "assets/pictures")["exit"], 0)
        self.assertEqual(self.sprites(), ["Bee", "a"])
        self.assertIn('"/Content/pictures/ui"', (self.assets / "Ui.sprites").read_text())

    def test_an_atlas_says_what_it_cannot_hold(self):
        self.paint("a/x.png", "red")
        self.paint("b/x.png", "red")
        self.author("Ui.sprites", folders=["/Content/a", "/Content/b"])
        self.assert_fails("name-conflict", "the sprite x")
        self.author("Ui.sprites", folders=["/Content/a"], page_size=16, padding=10)
        self.assert_fails("limit-exceeded", "does not fit")
        self.author("Ui.sprites", folders=["/Content/c"])
        self.assertEqual(self.codes(), [("no-effect", "warning")])

    def test_what_a_command_wrote_is_an_input_even_after_the_store_is_lost(self):
        self.configure(FED)
        self.put("a.png", np.full((8, 8), 30))
        (self.assets / "a.png").rename(self.assets / "a.art")
        self.author("A_orm.texture", channels={"r": "/Content/a.tex"})
        self.cook("--profile", "raw")
        self.assertEqual(self.values("A_orm.tex"), [30, 0, 0, 255])
        shutil.rmtree(self.root / "content/store")
        self.author("A_orm.texture", channels={"g": "/Content/a.tex"})
        self.assertEqual(self.values("A_orm.tex"), [0, 30, 0, 255])

    def test_pack_maps_gives_a_model_one_texture_as_gltf_has_it(self):
        self.configure('[[rule]]\nmatch = "*.obj"\nsettings.pack_maps = true')
        self.write("Box.obj", SQUARE)
        self.write("Box.mtl", "newmtl Paint\nmap_Pr r.png\nmap_Pm m.png\nmap_Kd c.png\n")
        for name, value in {"r": 60, "m": 220, "c": 9}.items():
            self.put(f"{name}.png", np.full((8, 8), value))
        self.assertEqual(self.values("Box.parts/Paint.orm.tex"), [255, 60, 220, 255])
        self.cook()
        self.assertEqual(self.needs("Box.parts/Paint.mat"), ["Box.parts/Paint.orm.tex", "c.tex"])
        self.assertEqual(self.changed_by(lambda: self.put("r.png", np.full((8, 8), 61))),
                         ["Box.parts/Paint.orm.tex", "r.tex"])
        (self.assets / "m.png").unlink()
        self.assertEqual(self.codes(), [("missing-texture", "warning")])


if __name__ == "__main__":
    main(AuthoredTest)
