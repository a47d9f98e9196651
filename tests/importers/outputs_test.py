#!/usr/bin/python3
"""Commands that feed importers, that write many files, and that have settings of their own."""

import json
import os
import shutil
from unittest import mock

from PIL import Image

from studio import StudioTest, checkout, main

TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl Paint\nf 1/1 2/1 3/1\n"


def rule(match, script, more=""):
    """In the script, $1 is the input, and the rest are those of the placeholders that it uses."""
    words = {"$OUT": "{output}", "$DIR": "{output_dir}", "$DEP": "{depfile}", "$SET": "{settings}"}
    command = ["sh", "-c", "", "sh", "{input}"]
    for word, placeholder in words.items():
        if word in script:
            command.append(placeholder)
            script = script.replace(word, f"${len(command) - 4}")
    command[2] = script
    return f"[[rule]]\nmatch = '{match}'\ncommand = {json.dumps(command)}\n{more}\n"


def copying(match, importer, more=""):
    return rule(match, 'cp "$1" "$OUT"', f"importer = '{importer}'\n{more}")


# The source is itself a script, which is run in the folder of the outputs.
SCRIPTS = rule("*.make", 'cd "$DIR" && HERE="${1%/*}" sh "$1"')


class OutputsTest(StudioTest):
    def make(self, files, name="A.make"):
        self.write(name, "".join(
            f"mkdir -p \"$(dirname '{file}')\"; " +
            (f"cp \"$HERE/../{text.name}\" '{file}'\n" if hasattr(text, "name")
             else f"cat >'{file}' <<'END'\n{text}\nEND\n") for file, text in files.items()))

    def picture(self, color):
        Image.new("RGB", (8, 8), color).save(self.root / f"{color}.png")
        return self.root / f"{color}.png"

    def test_an_output_is_what_the_source_would_have_been_in_that_format(self):
        def fill(extension):
            self.write("Crate" + (extension or ".gltf"), checkout.model(Box=1, Lid=2))
            self.write("Row" + (extension or ".prototype"),
                       '{"nodes": [{"name": "A", "prototype": "/Content/Crate.model"}]}')
            self.write("Yard.scene", '{"nodes": [{"prototype": "/Content/Row.model"}]}')
            self.write("M.mat", '{"shader": "s", "textures": {"normal": "/Content/Rock.tex"}}')
            shutil.copy(self.picture("blue"), self.assets / f"Rock{extension or '.png'}")
        fill("")
        self.cook()
        guids = self.guids()

        def swap():
            self.configure(copying("Crate.x", "gltf") + copying("Rock.x", "image") +
                           copying("Row.x", "prototype"))
            for old in ("Crate.gltf", "Row.prototype", "Rock.png"):
                for suffix in ("", ".meta"):
                    (self.assets / (old + suffix)).rename(self.assets /
                                                          (old.split(".")[0] + ".x" + suffix))
        self.assertEqual(self.changed_by(swap), [])
        self.assertEqual(self.guids(), guids)
        self.assertEqual(self.changed_by(lambda: self.write("Row.x", '{"nodes": []}')),
                         ["Row.model", "Row.model.nodes", "Yard.scene"])

    def test_each_step_is_cached_by_itself(self):
        runs = self.scratch / "runs"
        self.configure(
            rule("*.pack", f'echo >>{runs}; cp {self.picture("red")} "$OUT"', "importer = 'image'"))
        self.write("Rock.pack", "one")
        self.cook()
        self.assertEqual(self.changed_by(lambda: self.write("Rock.pack", "two")), [])
        count = len(runs.read_text())
        self.assertEqual(
            self.changed_by(lambda: self.write("Rock.pack.meta", '{"settings": {"mips": false}}')),
            ["Rock.tex"])
        self.assertEqual(len(runs.read_text()), count)

    def test_a_fed_model_reads_files_beside_its_source_and_beside_its_output(self):
        self.configure(
            rule(
                "*.x",
                'cp "$1" "$OUT"; echo "newmtl Paint\nmap_Kd Wood.png" >"$(dirname "$OUT")/own.mtl"',
                "importer = 'assimp'\nextension = '.obj'"))
        self.paint("Wood.png", "red")
        self.paint("Oak.png", "blue")
        self.write("near.mtl", "newmtl Paint\nmap_Kd Wood.png")
        self.write("A.x", "mtllib own.mtl\n" + TRIANGLE)
        self.write("B.x", "mtllib near.mtl\n" + TRIANGLE)
        self.cook()
        self.write("near.mtl", "newmtl Paint\nmap_Kd Oak.png")
        self.assertEqual(self.cook(), ["B.x"])
        self.assertEqual(self.needs("A.parts/Paint.mat"), ["Wood.tex"])
        self.assertEqual(self.needs("B.parts/Paint.mat"), ["Oak.tex"])

    def test_parts_name_each_other_by_relative_path_and_other_assets_by_ref(self):
        self.configure(SCRIPTS)
        self.write("Hum.ogg", "sound")
        self.make({"door.obj": "mtllib door.mtl\n" + TRIANGLE,
                   "door.mtl": "newmtl Paint\nnorm maps/bumps.png",
                   "maps/bumps.png": self.picture("blue"),
                   "a.mat": '{"parent": "b.mat"}',
                   "b.mat": '{"shader": "s", "textures": {"albedo": "maps/bumps.png"}}',
                   "hall.scene": '{"nodes": [{"prototype": "door.obj"}]}',
                   "list.json": '[{"$ref": "a.mat"}, {"$ref": "/Content/Hum.ogg"}]'})
        self.write("Own.mat", '{"parent": "/Content/A.make.parts/a.mat"}')
        self.cook()
        parts = "A.make.parts/"
        self.assertEqual(self.needs(parts + "list.json"),
                         [parts + "a.mat", parts + "b.mat", parts + "maps/bumps.tex", "Hum.ogg"])
        self.assertIn(parts + "maps/bumps.normal.tex", self.needs(parts + "hall.scene"))
        self.assertIn(parts + "b.mat", self.needs("Own.mat"))
        self.assertEqual(
            sorted(self.data("A.make")),
            ["a.mat", "b.mat", "door.model", "hall.scene", "list.json", "maps/bumps.tex"])
        self.assertEqual(self.game.meta("A.make")["parts"]["./door.model/Paint.mat"],
                         self.guids()[parts + "door.parts/Paint.mat"])
        self.assertEqual(self.cook(), [])
        self.assertEqual(self.ctl("validate", "--strict")["exit"], 0)

    def test_a_part_that_is_no_longer_written_goes_and_returns_with_its_guid(self):
        self.configure(SCRIPTS)
        self.make({"a.bin": "1", "b.bin": "2"})
        self.cook()
        first = self.guids()
        self.make({"a.bin": "3", "c.bin": "2"})
        self.cook()
        self.assertNotIn("A.make.parts/b.bin", self.guids())
        self.assertNotIn(self.guids()["A.make.parts/c.bin"], first.values())
        shutil.rmtree(self.root / "content")
        self.make({"a.bin": "1", "b.bin": "2"})
        self.cook()
        self.assertEqual(self.guids(), first)

    def test_rules_apply_to_outputs_even_those_with_a_command(self):
        self.configure(SCRIPTS + rule("*.low", 'tr a-z A-Z <"$1" >"$OUT"') +
                       "[[rule]]\nmatch = '*.make.parts/*.png'\nsettings = { max_size = 2 }\n")
        self.make({"word.low": "quiet", "icon.png": self.picture("red")})
        self.cook()
        self.assertEqual(self.extract("A.make.parts/word.low").read_text(), "QUIET\n")
        self.assertEqual(Image.open(self.extract("A.make.parts/icon.tex", ".png")).size, (2, 2))
        self.write("A.make.meta", '{"settings": {"max_size": 4}}')
        self.cook()
        self.assertEqual(Image.open(self.extract("A.make.parts/icon.tex", ".png")).size, (4, 4))

    def test_rules_that_feed_each_other_end(self):
        self.configure(rule("*.a", 'cp "$1" "$DIR/x.b"') + rule("*.b", 'cp "$1" "$DIR/x.a"'))
        self.write("One.a", "x")
        self.assert_fails("limit-exceeded", "4 commands")

    def test_what_cannot_be_a_part_is_an_error_and_the_last_good_parts_stay(self):
        self.configure(SCRIPTS)
        self.make({"good.bin": "1"})
        self.cook()
        for script, code, words in [
            ("echo >../out.bin", "invalid-output", "outside"),
            ('ln -s "$HERE/A.make" link.bin', "invalid-output", "is a link"),
            ("mkfifo pipe", "invalid-output", "neither"),
            ("echo >'..\\up.bin'", "invalid-output", "cannot name"),
            ("seq 10001 | xargs touch", "limit-exceeded", "10000 files"),
            ("truncate -s 3G large.bin", "limit-exceeded", "2 GiB"),
            ("touch a.png a.tga", "name-conflict", "a.tex"),
            ("echo no picture >a.png", "unknown-image-format", "in its output a.png"),
            ("echo '[{\"$ref\": \"gone.png\"}]' >good.bin.json; echo 1 >good.bin",
             "unresolved-reference", "gone.png"),
            ("echo '[{\"$ref\": \"a.json\"}]' >a.json; echo 1 >good.bin", "reference-cycle",
             "a.json")
        ]:
            with self.subTest(script):
                self.write("A.make", script)
                self.assert_fails(code, words)
                self.assertIn("A.make.parts/good.bin", self.guids())

    def test_a_lost_store_is_made_again(self):
        self.configure(SCRIPTS)
        self.write("Hum.ogg", "sound")
        self.make({"list.json": '{"$ref": "/Content/Hum.ogg"}', "a.bin": "1"})
        self.cook()
        for file in (self.root / "content/store").glob("*/*"):
            if file.stat().st_size < 40:
                file.write_text("damaged")
        self.write("A.make.meta", '{"settings": {"mips": false}}')
        self.assertEqual(self.cook(), ["A.make"])

    def test_profiles_rules_and_metas_override_a_declared_setting(self):
        self.configure(rule("*.x", 'cp "$SET" "$OUT"', "declare = { quality = 5, tags = ['a'] }") +
                       "[[rule]]\nmatch = 'B.x'\nsettings = { tags = [] }\n"
                       "[profile.mobile]\nsettings = { quality = 2 }\n")
        for name in "ABC":
            self.write(f"{name}.x", "")
        self.write("C.x.meta", '{"settings": {"quality": 0.5}}')

        def given(name, *flags):
            self.cook(*flags)
            return json.loads(self.extract(name, ".bin", *flags).read_text())
        self.assertEqual(given("A.x"), {"quality": 5, "tags": ["a"]})
        self.assertEqual(given("B.x", "--profile", "mobile"), {"quality": 2, "tags": []})
        self.assertEqual(given("C.x", "--profile", "mobile")["quality"], 0.5)
        self.assertIn("guid", self.game.meta("C.x"))
        self.write("C.x.meta", '{"settings": {"tags": "b"}}')
        self.assert_fails("invalid-meta", "must be a list")

    def test_listed_variables_count_in_the_key_and_version_2_hides_the_rest(self):
        text = rule("*.x", 'echo "$SDK/$SECRET" >"$OUT"', "environment = ['SDK']")
        self.write("A.x", "")
        for version, sdk, expected in [(2, "1", "1/\n"), (2, "2", "2/\n"), (1, "2", "2/s\n")]:
            self.configure(text, version)
            with mock.patch.dict(os.environ, SDK=sdk, SECRET="s"):
                self.assertEqual(self.cook(), ["A.x"])
                self.assertEqual(self.extract("A.x").read_text(), expected)

    def test_a_failure_is_kept_until_an_input_changes_or_with_no_depfile_any_source(self):
        self.configure(
            rule(
                "*.x", 'echo >>"$1.runs.tmp"; [ -s "$1" ] && echo "x: ${1%/*}/needed.h" >"$DEP"; '
                'cp "${1%/*}/needed.h" "$OUT"'))
        self.write("lists.x", "yes")
        self.write("silent.x", "")
        self.try_cook()
        self.game.start()

        def ran_after(action):
            self.guids()
            for file in self.assets.glob("*.runs.tmp"):
                file.unlink()
            action()
            self.guids()
            return sorted(file.name.split(".")[0] for file in self.assets.glob("*.runs.tmp"))
        self.assertEqual(ran_after(lambda: self.write("Hum.ogg", "sound")), ["silent"])
        self.assertEqual(ran_after(self.try_cook), ["lists", "silent"])
        self.assertEqual(ran_after(lambda: self.write("needed.h", "")), ["lists", "silent"])
        self.assertIn("lists.x", self.guids())

    def test_more_extensions_are_sources_under_version_2_or_by_a_key(self):
        for name in ("a.vs", "b.CSV", "c.po", "d.blend1"):
            self.write(name, "text")
        for version, text, expected in [(1, "", []),
                                        (1, "more_extensions = true", ["a.vs", "b.CSV", "c.po"]),
                                        (2, "", ["a.vs", "b.CSV", "c.po"]),
                                        (2, "more_extensions = false", [])]:
            self.configure(text, version)
            self.assertEqual(sorted(self.guids()), expected)

    def test_a_shader_may_be_a_ref_which_an_instance_has_too_and_mv_follows(self):
        self.write("Lit.fs", "shader")
        self.write("A.mat", '{"shader": {"$ref": "/Content/Lit.fs"}}')
        self.write("B.mat", '{"parent": "/Content/A.mat"}')
        self.cook()
        self.ctl("mv", "assets/Lit.fs", "assets/Dim.fs")
        self.cook()
        self.assertEqual(self.needs("B.mat"), ["A.mat", "Dim.fs"])
        key = self.ctl("resolve", "/Content/Dim.fs")["assets"][0]["key"]
        self.assertIn(f'"shader": "{key}"', json.dumps(self.ctl("inspect", "/Content/B.mat")))
        self.write("A.mat", '{"shader": {"$ref": "/Content/Gone.fs"}}')
        self.assertIn(("unresolved-reference", "assets/A.mat"), checkout.errors_of(self.try_cook()))


if __name__ == "__main__":
    main(OutputsTest)
