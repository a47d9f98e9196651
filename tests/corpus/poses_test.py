#!/usr/bin/python3
"""Real FBX files against the poses that ufbx gave, by the judge that comes with the corpus."""

import importlib
import sys
import unittest

from cooked_corpus import CONTENTCTL, CORPUS, main


@unittest.skipIf(CORPUS is None, "CONTENT_CORPUS is not set")
class PosesTest(unittest.TestCase):
    def verdicts(self, folder):
        sys.dont_write_bytecode = True
        sys.path.append(str(CORPUS.parent / "tools"))
        rows = importlib.import_module("check_poses").check(CONTENTCTL, folder)
        return {name: verdict for name, verdict, _ in rows}

    def test_nearly_all_are_right_and_the_others_say_so(self):
        verdicts = self.verdicts(CORPUS / "fbx-poses")
        self.assertEqual({name: verdict for name, verdict in verdicts.items()
                          if verdict in ("wrong", "refused")}, {})
        self.assertGreater(list(verdicts.values()).count("right"), 0.93 * len(verdicts))

    def test_each_case_is_right_but_the_dual_quaternion(self):
        verdicts = self.verdicts(CORPUS.parent / "cases/fbx")
        self.assertEqual(verdicts.pop("dual-quaternion.fbx"), "told")
        self.assertEqual(set(verdicts.values()), {"right"}, verdicts)


if __name__ == "__main__":
    main(PosesTest)
