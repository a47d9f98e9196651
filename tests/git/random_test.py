#!/usr/bin/python3 -B
"""Two people with daemons do at random what people do. CONTENT_SEED and CONTENT_STEPS change it."""

import json
import os
import random
import re
import shutil
import unittest

from checkout import CheckoutTest, errors_of, model

SEED = int(os.environ.get("CONTENT_SEED", 1))
STEPS = int(os.environ.get("CONTENT_STEPS", 150))
# A longer run starts afresh this often, so that its trees stay small and mergeable.
STEPS_OF_A_REPOSITORY = 250
MOST_MODELS = 14
SIZES = {"Body": 1, "Lid": 2, "Axe": 3, "Rope": 4, "Nail": 5}
OPERATIONS = {"rebase": "rebase-merge", "merge": "MERGE_HEAD"}


def asset_of(path):
    """A model's file keeps the number in its name through every move. A copy gets another."""
    return re.search(r"/m(\d+)[-.]", path)[1]


class Person:
    """Each action that leaves git calling the tracked files clean says so by returning True."""

    def __init__(self, test, checkout, name):
        self.test, self.tree, self.name, self.random = test, checkout, name, test.random
        self.other = None
        self.was_clean = True

    def models(self):
        return sorted(path for path in self.tree.assets.rglob("m*.gl*") if path.suffix != ".meta")

    def new_path(self, asset=None):
        number = self.test.next_number()
        folder = self.tree.assets / self.random.choice(["", "props", "props/old", "town"])
        folder.mkdir(parents=True, exist_ok=True)
        return folder / f"m{asset or number}-{number}.gltf"

    def operation(self):
        return next((name for name, marker in OPERATIONS.items()
                     if (self.tree.root / ".git" / marker).exists()), None)

    def branches(self):
        return self.tree.git("branch", "--format=%(refname:short)").split()

    def unmerged(self):
        return self.tree.git("diff", "--name-only", "--diff-filter=U").splitlines()

    def run(self, *arguments):
        """Follows git's advice about metas that are in its way."""
        done = self.tree.try_git(*arguments)
        in_the_way = re.findall(r"^\t(assets/.*)$", done.stderr, re.MULTILINE)
        if "would be overwritten" in done.stderr and all(".meta" in path for path in in_the_way):
            if self.was_clean:
                self.test.assertIn("untracked", done.stderr)
            if "local changes" not in done.stderr:
                for path in in_the_way:
                    (self.tree.root / path).unlink()
                self.tree.guids()
                for path in in_the_way:
                    self.test.assertFalse((self.tree.root / path).exists(), path)
                done = self.tree.try_git(*arguments)
        return done.returncode == 0 and self.was_clean

    def add(self):
        if len(self.models()) < MOST_MODELS:
            self.new_path().write_text(model(Body=self.random.choice([1, 1, 7, 8])))

    def copy(self, path):
        if len(self.models()) < MOST_MODELS:
            new = self.new_path()
            shutil.copyfile(path, new)
            if self.random.random() < 0.5 and os.path.exists(f"{path}.meta"):
                shutil.copyfile(f"{path}.meta", f"{new}.meta")
                # Nothing can tell the copy once both are committed, or the original has gone.
                if self.operation() or errors_of(self.tree.ctl("cook")):
                    os.remove(f"{new}.meta")

    def move(self, path):
        new = self.new_path(asset_of(str(path)))
        how = self.random.choice(["with the meta", "alone", "by mv"])
        if how == "by mv":
            self.tree.ctl("mv", path, new)
            return
        path.rename(new)
        if how == "with the meta" and os.path.exists(f"{path}.meta"):
            os.rename(f"{path}.meta", f"{new}.meta")

    def export(self, path):
        if "<<<<<<<" in path.read_text():
            return
        nodes = json.loads(path.read_text())["nodes"]
        parts = {node["name"]: SIZES[node["name"]] for node in nodes}
        name = self.random.choice(list(SIZES))
        if name == "Body" or parts.pop(name, None) is None:
            parts[name] = SIZES[name]
        path.write_text(model(**{**parts, "Body": self.random.randrange(10, 99)}))

    def refer(self, path):
        name = path.relative_to(self.tree.assets).with_suffix(".model")
        guid = self.tree.guids().get(f"/Content/{name}")
        if guid:
            number = self.test.next_number()
            self.tree.write(f"scenes/s{number}.scene", json.dumps(
                {"guid": f"{number:016X}", "nodes": [{"prototype": guid}]}))

    def commit(self):
        for path in self.unmerged():
            # One side wins, for a source and its meta alike.
            if self.tree.try_git("checkout", "--ours", path).returncode != 0:
                self.tree.git("rm", "--force", path)
        self.tree.guids()
        self.tree.git("add", "--all")
        self.test.note_references(self.tree)
        if self.operation() == "rebase":
            return self.tree.try_git("rebase", "--continue").returncode == 0
        self.tree.commit()
        return True

    def branch(self):
        return self.run("switch", "--create", f"{self.name}{self.test.next_number()}")

    def switch(self):
        if self.random.random() < 0.2:
            return self.run("switch", "--detach", "HEAD~1")
        return self.run("switch", self.random.choice(self.branches()[-4:] + ["main"]))

    def stash(self):
        if self.random.random() < 0.5:
            self.run("stash", "pop")
            return False
        return self.tree.try_git("stash", *self.random.choice([[], ["-u"]])).returncode == 0

    def reset(self):
        target = self.random.choice(["HEAD", "HEAD", "HEAD~1"])
        if self.operation() or self.tree.try_git("reset", "--hard", target).returncode != 0:
            return False
        if self.random.random() < 0.5:
            self.tree.guids()
            self.tree.git("clean", "-fd")
        return True

    def merge(self):
        return self.run("merge", "--no-edit", self.random.choice(self.branches()))

    def rebase(self):
        return self.run("rebase", self.random.choice(self.branches()))

    def abort(self):
        if self.operation() and self.tree.try_git(self.operation(), "--abort").returncode != 0:
            # Only a person's own change may stand in its way.
            self.test.assertTrue(self.has_edited, "git could not abort")
            self.tree.git("reset", "--hard")

    def pull(self):
        return self.run("pull", "--no-edit", self.random.choice(["--rebase", "--no-rebase"]),
                        str(self.other.tree.root), self.random.choice(self.other.branches()[-2:]))

    def act(self):
        edits = [self.copy, self.move, self.move, self.export, self.export, self.refer]
        if self.operation():
            action = self.random.choice([self.abort, self.commit] * 4 + [self.add] + edits)
        else:
            self.has_edited = False
            action = self.random.choice(
                edits + [self.add] * 2 + [self.commit] * 5 + [self.switch] * 2 + [self.pull] * 2
                + [self.branch, self.stash, self.stash, self.reset, self.merge, self.rebase])
        self.has_edited |= action in edits or not self.was_clean
        self.test.history.append(f"{self.name} {action.__name__}")
        if action not in edits:
            return action()
        if self.models():
            path = self.random.choice(self.models())
            self.test.history[-1] += f" {path.name}"
            action(path)
        return False


class RandomTest(CheckoutTest):
    def next_number(self):
        self.number += 1
        return self.number

    def note_references(self, tree):
        """Whatever GUID is about to be committed, someone may come to name."""
        for path, guid in tree.guids().items():
            if re.search(r"/m\d+-.*\.(model|mesh)$", path):
                meta = re.sub(r"^/Content(.*?)\.(model|parts/.*)$", r"assets\1.gltf.meta", path)
                if guid in tree.try_git("show", f":{meta}").stdout:
                    self.named.setdefault(guid, self.meaning(path))

    def meaning(self, path):
        return asset_of(path), path.partition(".parts/")[2]

    def check_references(self, tree):
        for path, guid in tree.guids().items():
            if guid in self.named:
                self.assertEqual(self.meaning(path), self.named[guid], f"{guid} is now {path}")

    def check_clean(self, person, made_clean, untracked_before):
        changes = person.tree.changes()
        person.was_clean = all(line.startswith("??") for line in changes)
        if not made_clean:
            return
        self.assertTrue(person.was_clean, changes)
        for line in set(changes) - untracked_before:
            if line.endswith(".meta") and f"?? {line[3:-5]}" not in changes:
                commits = person.tree.git("log", "--oneline", "HEAD", "--", line[3:])
                self.assertEqual(commits, "", line)

    def check_cook(self, person):
        is_idle = not person.operation() and not person.unmerged()
        flags = [] if is_idle and self.random.random() < 0.1 else ["--frozen"]
        kept = person.tree.ctl("cook", *flags)
        fresh = person.tree.cook_a_copy(*flags)
        self.assertEqual(errors_of(kept), errors_of(fresh), flags)
        if not errors_of(fresh):
            self.assertEqual(kept["digest"], fresh["digest"], flags)

    def work_in_one_repository(self, seed, steps):
        self.random, self.number, self.named, self.history = random.Random(seed), 0, {}, []
        first = self.project(f"a{seed}")
        first.git("init")
        (first.root / ".gitattributes").write_text("*.meta merge=contentd-meta\n*.gltf binary\n")
        first.write("readme.txt", "It keeps the folder.")
        first.commit()
        people = [Person(self, first, "a"), Person(self, self.clone(first, f"b{seed}"), "b")]
        for person, other in zip(people, reversed(people)):
            person.other = other
            person.tree.ctl("init", "--git")
            (person.tree.root / "content.toml").unlink()
            person.tree.start()
        for step in range(steps):
            person = self.random.choice(people)
            try:
                before = set(person.tree.changes())
                person.was_clean = all(line.startswith("??") for line in before)
                self.check_clean(person, person.act(), before)
                self.check_references(person.tree)
                self.check_cook(person)
            except AssertionError as failure:
                failure.add_note(f"Seed {seed}, step {step}, after: {self.history[-30:]}")
                raise
        for person in people:
            person.tree.stop()

    def test_guids_and_clean_trees_survive(self):
        for count, done in enumerate(range(0, STEPS, STEPS_OF_A_REPOSITORY)):
            self.work_in_one_repository(SEED + count, min(STEPS - done, STEPS_OF_A_REPOSITORY))


if __name__ == "__main__":
    unittest.main()
