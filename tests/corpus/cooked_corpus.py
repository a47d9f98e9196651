"""What the corpus tests share: a scratch project, and a report that tools/test can count."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from xml.etree import ElementTree

CORPUS = Path(os.environ["CONTENT_CORPUS"]) if os.environ.get("CONTENT_CORPUS") else None
CONTENTCTL = Path("contentctl/contentctl").absolute()


def contentctl(*arguments):
    """Gives the JSON that it printed. Exit code 1, for errors in content, is left to the caller."""
    done = subprocess.run([CONTENTCTL, "--json", *arguments], capture_output=True, text=True)
    assert done.returncode in (0, 1), f"{arguments}: exit {done.returncode}: {done.stderr}"
    return json.loads(done.stdout)


class CookedCorpus(unittest.TestCase):
    """Sources are named relative to `assets`."""

    @classmethod
    def setUpClass(cls):
        if CORPUS is None:
            raise unittest.SkipTest("CONTENT_CORPUS is not set")
        cls.project = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.assets = cls.project / "assets"

    @classmethod
    def cook(cls, settings):
        (cls.project / "content.toml").write_text(
            f'[[rule]]\nmatch = ["*"]\nsettings = {{ {settings} }}\n')
        report = contentctl("--project", cls.project, "--profile", "raw", "cook")
        cls.root = report["root"]
        cls.diagnostics = report["diagnostics"]

    @classmethod
    def extract(cls, sources, extension):
        """Gives the file that each source's main asset became, from the cooked root alone."""
        found = contentctl("--project", cls.project, "--profile", "raw", "resolve",
                           *(f"assets/{source}" for source in sources))
        assert not found["diagnostics"], (found["diagnostics"], cls.diagnostics)

        def extract_one(asset):
            file = cls.project / (asset["key"] + extension)
            report = contentctl("extract", "--from", cls.root, asset["path"], "-o", file)
            assert not report["diagnostics"], (asset, report)
            return file

        with ThreadPoolExecutor(2) as pool:
            return dict(zip(sources, pool.map(extract_one, found["assets"]), strict=True))


def main(*cases):
    tests = [(case, name) for case in cases
             for name in unittest.defaultTestLoader.getTestCaseNames(case)]
    result = unittest.TextTestRunner().run(unittest.TestSuite(case(name) for case, name in tests))
    suite = ElementTree.Element("testsuite", name=cases[0].__name__)
    for _, name in tests:
        element = ElementTree.SubElement(suite, "testcase", name=name)
        for tag, entries in (("failure", result.failures + result.errors),
                             ("skipped", result.skipped)):
            if any(test.id().startswith("setUpClass") or name in test.id() for test, _ in entries):
                ElementTree.SubElement(element, tag)
    if report := os.environ.get("XML_OUTPUT_FILE"):
        ElementTree.ElementTree(suite).write(report)
    sys.exit(not result.wasSuccessful())
