#!/usr/bin/python3
"""Every glTF of the corpus, cooked and extracted, against its source and the corpus's facts."""

import csv
import importlib
import json
import os
import shutil
import subprocess
import sys

import numpy as np

from cooked_corpus import CORPUS, CookedCorpus, main

REFUSED = ("generator/Negative/", "Compatibility_04", "Compatibility_05")
BOX = ("min_x", "min_y", "min_z", "max_x", "max_y", "max_z")


def scene_nodes(model):
    scenes = model.items("scenes")
    nodes = list(scenes[model.doc.get("scene", 0)].get("nodes", [])) if scenes else []
    for node in nodes:
        nodes.extend(model.doc["nodes"][node].get("children", []))
    return set(nodes)


def is_compressed(model):
    return any("compression" in name for name in model.items("extensionsUsed"))


# Each of these yields what must be kept: a shape, and a function that reads its numbers.
def skins(model):
    for node, _ in model.mesh_nodes():
        if "skin" in node:
            skin = model.doc["skins"][node["skin"]]
            count = len(skin["joints"])
            yield (count,), lambda skin=skin, count=count: (
                model.accessor(skin["inverseBindMatrices"])[:count]
                if "inverseBindMatrices" in skin else np.tile(np.eye(4).ravel(), (count, 1)))


def morph_targets(model):
    for node, _ in model.mesh_nodes():
        for primitive in model.primitives_of(node):
            for index, target in enumerate(primitive.get("targets", [])):
                def moves(target=target):
                    if "POSITION" not in target:
                        return np.zeros(3)
                    # Welding and reordering change the vertices, but not how far they can move.
                    return np.abs(model.accessor(target["POSITION"])).max(axis=0)
                yield (index,), moves


def channels(model):
    nodes = scene_nodes(model)
    for animation in model.items("animations"):
        kept = [each for each in animation["channels"] if each["target"].get("node") in nodes]
        for channel in kept:
            sampler = animation["samplers"][channel["sampler"]]
            shape = (len(kept), channel["target"]["path"], sampler.get("interpolation", "LINEAR"),
                     model.count(sampler["input"]), model.count(sampler["output"]))
            yield shape, lambda sampler=sampler: np.concatenate(
                [model.accessor(sampler[side]).ravel() for side in ("input", "output")])


def summary(items, with_numbers):
    """The shapes in order, and for each a sum that depends on its numbers and their places."""
    def checksum(numbers):
        numbers = np.ravel(numbers).astype(float)
        return np.abs(numbers + 1) @ np.linspace(1, 2, len(numbers))

    rows = sorted((shape, checksum(read()) if with_numbers else 0) for shape, read in items)
    return [shape for shape, _ in rows], [number for _, number in rows]


def validator_errors(files):
    return json.loads(subprocess.check_output(
        ["node", "tests/corpus/validator_errors.js", os.environ["CONTENT_GLTF_VALIDATOR"], *files]))


class GltfTest(CookedCorpus):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        sys.dont_write_bytecode = True
        sys.path.append(str(CORPUS.parent / "tools"))
        reader = importlib.import_module("gltf_facts")
        reader.WIDTHS["MAT4"] = 16
        cls.columns = reader.COLUMNS[1:]
        with open(CORPUS / "facts.tsv", encoding="utf-8") as table:
            cls.facts = {row["path"]: row for row in csv.DictReader(table, delimiter="\t")}
        shutil.copytree(CORPUS, cls.assets, copy_function=shutil.copyfile,
                        ignore=shutil.ignore_patterns("*.fbx", "*.obj", "fbx", "pngsuite", "photo"))
        # Texels are the other test's business.
        cls.cook("max_size = 64")
        cls.refused = [name for name in cls.facts if any(part in name for part in REFUSED)]
        cls.files = cls.extract([name for name in cls.facts if name not in cls.refused], ".glb")
        cls.models = {name: (reader.Model(CORPUS / name), reader.Model(file))
                      for name, file in cls.files.items()}
        print(len(cls.files), "models")

    def test_only_the_invalid_files_have_errors(self):
        def sources(*severities):
            return {each["source"].removeprefix("assets/") for each in self.diagnostics
                    if each["severity"] in severities}
        self.assertEqual(sources("error") - set(self.refused), set())
        self.assertEqual(set(self.refused) - sources("error", "warning"), set())

    def test_triangles_and_boxes_are_those_of_the_facts(self):
        for name, (_, model) in self.models.items():
            with self.subTest(name):
                expected, found = self.facts[name], dict(zip(self.columns, model.facts()))
                self.assertEqual(found["instanced_triangles"], int(expected["instanced_triangles"]))
                if expected["min_x"]:
                    box = np.array([float(expected[side]) for side in BOX])
                    np.testing.assert_allclose([float(found[side]) for side in BOX], box,
                                               rtol=0, atol=1e-5 * np.abs(box).max())

    def assert_kept(self, items_of):
        count = 0
        for name, (source, model) in self.models.items():
            with self.subTest(name):
                with_numbers = not is_compressed(source)
                expected = summary(items_of(source), with_numbers)
                found = summary(items_of(model), with_numbers)
                self.assertEqual(found[0], expected[0])
                np.testing.assert_allclose(found[1], expected[1], rtol=1e-3)
                count += len(found[0])
        print(count, items_of.__name__)
        self.assertGreater(count, 0)

    def test_skins_are_kept(self):
        self.assert_kept(skins)

    def test_morph_targets_are_kept(self):
        self.assert_kept(morph_targets)

    def test_animations_are_kept(self):
        self.assert_kept(channels)

    def test_the_validator_finds_no_error_that_the_source_did_not_have(self):
        if not os.environ.get("CONTENT_GLTF_VALIDATOR"):
            self.skipTest("CONTENT_GLTF_VALIDATOR does not name the folder of npm's gltf-validator")
        found = {name: errors for name, errors
                 in zip(self.files, validator_errors(self.files.values()), strict=True) if errors}
        for name, had in zip(found, validator_errors(CORPUS / name for name in found)):
            with self.subTest(name):
                codes = {error["code"] for error in had}
                new = [error for error in found[name] if error["code"] not in codes]
                self.assertEqual(new[:3], [])


if __name__ == "__main__":
    main(GltfTest)
