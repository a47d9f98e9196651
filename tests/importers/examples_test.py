#!/usr/bin/python3
"""examples/importers, as it is."""

import base64
import shutil
import struct
import subprocess
import zlib

from PIL import Image

from studio import StudioTest, main


class ExamplesTest(StudioTest):
    def setUp(self):
        super().setUp()
        shutil.copytree("examples/importers", self.root, copy_function=shutil.copyfile,
                        dirs_exist_ok=True)
        self.cook()

    def replace(self, name, old, new):
        self.write(name, (self.assets / name).read_text().replace(old, new))

    def test_a_pak_of_the_map_holds_its_tileset_as_a_compressed_texture(self):
        self.ctl("pack", "map.pak", "--only", "/Content/Yard.tmx")
        held = self.ctl("ls", "--recursive", "--from", "map.pak")["assets"]
        self.assertEqual([asset["path"] for asset in held],
                         ["/Content/Ground.tex", "/Content/Yard.tmx"])
        self.assertIn("bc7", str(self.ctl("inspect", "--from", "map.pak", "/Content/Ground.tex")))
        self.assertEqual(self.data("Yard.tmx")["tilesets"][0]["images"][0]["$ref"], held[0]["key"])

    def test_a_map_follows_its_tileset_and_reads_each_encoding(self):
        self.paint("art/my grass.png", "green")
        self.replace("Ground.tsx", "Ground.svg", "art/my grass.png")
        self.cook()
        self.assertEqual(self.needs("Yard.tmx"), ["art/my grass.tex"])
        tiles = self.data("Yard.tmx")["layers"][0]["datas"][0]["tiles"]
        self.assertEqual(tiles, [1, 1, 2, 1, 1, 2, 2, 1])
        self.replace("Yard.tmx", '"csv">\n1,1,2,1,\n1,2,2,1', '"base64" compression="zlib">' +
                     base64.b64encode(zlib.compress(struct.pack("<8I", *tiles))).decode())
        self.cook()
        self.assertEqual(self.data("Yard.tmx")["layers"][0]["datas"][0]["tiles"], tiles)

    def test_changing_one_shader_variant_changes_only_that_one(self):
        foggy = "Lit.frag.parts/foggy.spv"
        self.assertEqual(self.extract(foggy).read_bytes()[:4], b"\x03\x02\x23\x07")
        self.assertEqual(self.needs("Lit.mat"), [foggy])
        self.assertEqual(
            self.changed_by(lambda: self.replace("Lit.frag.meta", "FOG=0.5", "FOG=0.7")), [foggy])
        self.assertEqual(
            self.changed_by(lambda: self.replace("Lit.frag", "gl_FragCoord.z", "lit.a")), [foggy])
        self.replace("Lit.frag", "lit.a", "lit.q.q.nothing")
        self.assertEqual([found["line"] for found in self.try_cook()["diagnostics"]
                          if found["source"] == "assets/Lit.frag"][0], 9)

    def test_a_sound_has_the_bitrate_of_each_profile(self):
        for profile, bitrate in (("desktop", 96), ("mobile", 32)):
            self.cook("--profile", profile)
            file = self.extract("Chime.wav.opus", ".opus", "--profile", profile)
            self.assertIn(f"--bitrate {bitrate}",
                          subprocess.check_output(["opusinfo", file], text=True).replace("=", " "))

    def test_an_svg_is_a_texture(self):
        self.cook("--profile", "raw")
        image = Image.open(self.extract("Ground.tex", ".png", "--profile", "raw"))
        self.assertEqual((image.size, image.getpixel((20, 4))), ((32, 16), (0xA0, 0x80, 0x50, 255)))


if __name__ == "__main__":
    main(ExamplesTest)
