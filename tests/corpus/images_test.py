#!/usr/bin/python3
"""Every image of the corpus, cooked uncompressed and extracted, against another decoder."""

import shutil

import numpy as np
from PIL import Image

from cooked_corpus import CORPUS, CookedCorpus, main

READ_BY_PILLOW = (".png", ".jpg", ".jpeg", ".tga", ".bmp", ".webp")
DDS_HEADER_SIZE = 148


def png_samples(path, depth):
    """The samples of a grey or RGB PNG, as the file has them."""
    image = Image.open(path)
    samples = np.atleast_3d(np.asarray(image.convert("L") if depth < 16 and image.mode != "RGB"
                                       else image)).astype(int)
    if depth < 8:
        return samples * (2**depth - 1) // 255
    if depth == 16 and image.mode == "RGB":
        # Pillow keeps the high bytes. Told that they are in the other order, it keeps the low.
        low = Image.open(path)
        low.tile = [(*low.tile[0][:3], "RGB;16L")]
        return samples * 256 + np.asarray(low)
    return samples


def expected_texels(path):
    """RGBA, and how far from it a right decoder may be."""
    image = Image.open(path)
    texels = np.asarray(image.convert("RGBA"))
    if image.format != "PNG":
        return texels, 2 if image.format == "JPEG" else 0
    data = path.read_bytes()
    depth, color_type = data[24:26]
    has_key = "transparency" in image.info
    if color_type in (0, 2) and (has_key or depth == 16):
        # Pillow clips 16-bit grey, and compares a colour key with samples that it has rescaled.
        samples = png_samples(path, depth)
        texels = np.full(texels.shape, 255)
        texels[..., :3] = np.rint(samples * 255 / (2**depth - 1))
        if has_key:
            key = np.frombuffer(data, ">u2", samples.shape[2], data.index(b"tRNS") + 4)
            texels[(samples == key).all(axis=2), 3] = 0
    return texels, 1 if depth == 16 else 0


def radiance_texels(path):
    """RGB of a file whose rows run downwards and have run lengths."""
    size, data = path.read_bytes().split(b"\n\n", 1)[1].split(b"\n", 1)
    height, width = map(int, size.split()[1::2])
    planes, at = bytearray(), 0
    while len(planes) < 4 * width * height:
        at += 4 if len(planes) % (4 * width) == 0 else 0
        length, repeats = (1, data[at] - 128) if data[at] > 128 else (data[at], 1)
        planes += data[at + 1:at + 1 + length] * repeats
        at += 1 + length
    rgbe = np.frombuffer(planes, np.uint8).reshape(height, 4, width).transpose(0, 2, 1).astype(int)
    return np.ldexp(rgbe[..., :3].astype(float), rgbe[..., 3:] - 136)


class ImagesTest(CookedCorpus):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.sources = []
        seen = set()
        for path in sorted(CORPUS.rglob("*")):
            if path.suffix.lower() in (*READ_BY_PILLOW, ".hdr", ".ktx2", ".dds"):
                if (content := hash(path.read_bytes())) not in seen:
                    seen.add(content)
                    shutil.copyfile(path, cls.add_source(path.relative_to(CORPUS)))
        # The corpus has no BMP, no lossy WebP with alpha, and no misnamed file.
        noise = Image.fromarray(np.random.default_rng(1).integers(0, 256, (21, 37, 4), np.uint8))
        for mode in ("1", "L", "P", "RGB", "RGBA"):
            noise.convert(mode).save(cls.add_source(f"made/{mode}.BMP"))
        noise.save(cls.add_source("made/lossy.WebP"))
        noise.save(cls.add_source("made/misnamed.jpg"), "TGA")
        cls.cook("mips = false")

    @classmethod
    def add_source(cls, name):
        cls.sources.append(str(name))
        (cls.assets / name).parent.mkdir(parents=True, exist_ok=True)
        return cls.assets / name

    def extracted(self, suffixes, extension):
        sources = [source for source in self.sources if source.lower().endswith(suffixes)]
        self.assertTrue(sources)
        print(len(sources), "of", suffixes, "as", extension)
        files = self.extract(sources, extension)
        return [(self.assets / source, files[source]) for source in sources]

    def assert_decodes_alike(self, pairs):
        for source, file in pairs:
            with self.subTest(source.name):
                expected, tolerance = expected_texels(source)
                texels = np.asarray(Image.open(file), np.int16)
                self.assertEqual(texels.shape, expected.shape)
                self.assertLessEqual(np.abs(texels - expected).max(), tolerance)

    def test_every_image_cooks_without_a_warning(self):
        self.assertEqual([each for each in self.diagnostics if each["severity"] != "note"], [])

    def test_texels_are_those_that_pillow_decodes(self):
        self.assert_decodes_alike(self.extracted(READ_BY_PILLOW, ".png"))

    def test_pillow_reads_the_same_from_a_dds(self):
        self.assert_decodes_alike(self.extracted((".tga", ".bmp"), ".dds"))

    def test_hdr_values_are_the_nearest_half_floats(self):
        for source, file in self.extracted(".hdr", ".dds"):
            expected = np.minimum(radiance_texels(source), 65504).astype(np.float16)
            texels = np.fromfile(file, "<f2", offset=DDS_HEADER_SIZE).reshape(-1, 4)
            np.testing.assert_array_equal(texels[:, :3], expected.reshape(-1, 3))
            np.testing.assert_array_equal(texels[:, 3], 1)

    def test_ktx2_files_pass_through_untouched(self):
        for source, file in self.extracted(".ktx2", ".ktx2"):
            self.assertTrue(file.read_bytes() == source.read_bytes(), source)


if __name__ == "__main__":
    main(ImagesTest)
