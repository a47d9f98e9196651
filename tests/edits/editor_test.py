#!/usr/bin/python3
"""content.v1.EditorService, from Python, on the project's socket and on a port."""

import hashlib
import importlib
import json
import re
import subprocess
import sys
from pathlib import Path

sys.path += ["tests/importers", "examples"]
studio = importlib.import_module("studio")
api, services = importlib.import_module("follow").generate_stubs()
grpc = services.grpc
Code = grpc.StatusCode
SCENE = "assets/S.scene"


class EditorTest(studio.StudioTest):
    def setUp(self):
        super().setUp()
        self.write("A.gltf", studio.checkout.model(Body=1))
        self.write("B.gltf", studio.checkout.model(Body=2))
        self.write("S.scene", '{"nodes": [{"prototype": "/Content/A.model"}]}')
        self.cook()

    def connect(self, address):
        channel = self.enterContext(grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)]))
        return services.EditorServiceStub(channel)

    def start(self):
        self.game.start()
        self.guids()
        return self.connect(f"unix:{self.root}/content/contentd.sock")

    def assert_code(self, code, call, request, **more):
        with self.assertRaises(grpc.RpcError) as caught:
            call(request, **more)
        self.assertEqual(caught.exception.code(), code, caught.exception.details())

    def test_a_save_is_refused_once_the_file_has_changed(self):
        editor = self.start()
        read = editor.ReadSource(api.ReadSourceRequest(path=SCENE))
        self.assertEqual(read.hash, hashlib.sha256(read.data).hexdigest())
        saved = editor.SaveSource(api.SaveSourceRequest(path=SCENE, data=b"{}", hash=read.hash))
        for stale in (read.hash, ""):
            self.assert_code(Code.ABORTED, editor.SaveSource,
                             api.SaveSourceRequest(path=SCENE, data=b"[]", hash=stale))
        self.assertEqual((self.root / SCENE).read_text(), "{}")
        (self.scratch / "new").write_text('{"nodes": []}')
        self.assertEqual(self.ctl("save", self.scratch / "new", SCENE, "--hash",
                                  saved.hash)["rewritten"], [SCENE])
        editor.SaveSource(api.SaveSourceRequest(path="assets/new/N.scene", data=b'{"nodes": []}'))
        self.assertIn("new/N.scene", self.guids())

    def test_each_edit_is_one_generation_and_its_diagnostics_are_streamed(self):
        editor = self.start()
        for call, request in (
                (editor.Move, api.MoveRequest(paths=["assets/A.gltf", "assets/B.gltf"],
                                              to="assets/x/")),
                (editor.SetSettings, api.SetSettingsRequest(
                    names=["assets/x/A.gltf", "assets/x/B.gltf"], settings={"scale": "2"})),
                (editor.Replace, api.ReplaceRequest(old_name="/Content/x/A.model",
                                                    new_name="/Content/x/B.model")),
                (editor.Remove, api.RemoveRequest(names=["assets/x/A.gltf"]))):
            before = self.ctl("cook")["generation"]
            call(request)
            self.assertEqual(self.ctl("cook")["generation"], before + 1)
        stream = editor.SubscribeToStatus(api.SubscribeToStatusRequest())
        self.assertEqual(next(stream).totals.errors, 0)
        editor.Remove(api.RemoveRequest(names=["assets/x"], force=True))
        status = next(status for status in stream if status.totals.errors)
        self.assertEqual((status.diagnostics[0].code, status.diagnostics[0].source),
                         ("unresolved-reference", SCENE))
        stream.cancel()

    def writes(self, editor, path):
        return [(editor.ReadSource, api.ReadSourceRequest(path=path)),
                (editor.SaveSource, api.SaveSourceRequest(path=path, data=b"x")),
                (editor.Move, api.MoveRequest(paths=[path], to="assets/moved.gltf")),
                (editor.Move, api.MoveRequest(paths=["assets/B.gltf"], to=path + ".gltf")),
                (editor.Remove, api.RemoveRequest(names=[path], force=True)),
                (editor.SetSettings, api.SetSettingsRequest(names=[path], settings={"lods": "1"}))]

    def test_nothing_outside_the_source_folders_is_touched(self):
        outside = self.scratch / "outside"
        outside.mkdir()
        (outside / "C.gltf").write_text(studio.checkout.model(Body=3))
        (outside / "T.scene").write_text((self.root / SCENE).read_text())
        (self.assets / "linked").symlink_to(outside)
        (self.assets / "dangling.gltf").symlink_to(outside / "none")
        editor = self.start()
        before = {path: path.read_bytes() for path in outside.iterdir()}
        for call, request in self.writes(editor, "assets/linked/C.gltf"):
            self.assert_code(Code.PERMISSION_DENIED, call, request)
        self.assert_code(Code.PERMISSION_DENIED, editor.Replace, api.ReplaceRequest(
            old_name="/Content/A.model", new_name="/Content/B.model"))
        for path in ("content.toml", "assets/../content.toml", str(outside / "C.gltf"),
                     "assets/dangling.gltf", "assets/.gitattributes"):
            for call, request in self.writes(editor, path)[:2]:
                self.assert_code(Code.PERMISSION_DENIED, call, request)
        for call, request in self.writes(editor, "../outside/C.gltf"):
            self.assertRaises(grpc.RpcError, call, request)
        self.assertEqual({path: path.read_bytes() for path in outside.iterdir()}, before)
        self.assertIn("A.model", (self.root / SCENE).read_text())

    def test_a_port_needs_an_edit_token_and_a_cook_token_keeps_mv(self):
        daemon = self.enterContext(subprocess.Popen(
            [studio.checkout.CONTENTD, "--project", self.root, "--listen", "127.0.0.1:0"],
            stderr=subprocess.PIPE, text=True))
        self.addCleanup(daemon.terminate)
        address = next(found for line in daemon.stderr
                       if (found := re.search(r"127\.0\.0\.1:\d+", line)))[0]
        editor = self.connect(address)
        calls = [*self.writes(editor, "assets/A.gltf"), (editor.Replace, api.ReplaceRequest())]
        for call, request in calls:
            self.assert_code(Code.PERMISSION_DENIED, call, request)
        tokens = {role: self.ctl("token", "create", "--role", role, role)["token"]
                  for role in ("read", "cook", "edit")}
        as_role = {role: [("authorization", f"Bearer {token}")] for role, token in tokens.items()}
        for call, request in calls:
            self.assert_code(Code.PERMISSION_DENIED, call, request, metadata=as_role["cook"])
        self.assertEqual(editor.Explain(api.ExplainRequest(name=SCENE),
                                        metadata=as_role["read"]).state, "cooked")
        editor.Remove(api.RemoveRequest(names=["assets/B.gltf"]), metadata=as_role["edit"])
        subprocess.run([studio.checkout.CONTENTCTL, "--server", address, "mv", "assets/A.gltf",
                        "assets/C.gltf"], env={"CONTENT_TOKEN": tokens["cook"]}, check=True)
        self.assertEqual([path.name for path in self.assets.glob("*.gltf")], ["C.gltf"])

    def test_a_pin_can_end_with_its_process(self):
        self.start()
        address = f"unix:{self.root}/content/contentd.sock"
        pin = ("import follow, sys; api, services = follow.generate_stubs(); "
               "stub = services.ContentServiceStub(services.grpc.insecure_channel(sys.argv[1])); "
               "print(*(stub.Pin(api.PinRequest(while_running=it)).pin for it in (True, False)))")
        said = subprocess.check_output([sys.executable, "-B", "-c", pin, address], cwd="examples")
        ending, lasting = map(int, said.split())
        stub = services.ContentServiceStub(self.enterContext(grpc.insecure_channel(address)))
        with self.assertRaises(grpc.RpcError) as caught:
            while True:
                stub.Pin(api.PinRequest(pin=ending))
        self.assertEqual(caught.exception.code(), Code.FAILED_PRECONDITION)
        self.assertEqual(stub.Pin(api.PinRequest(pin=lasting)).pin, lasting)

    def test_the_example_edits_a_scene(self):
        self.start()
        said = subprocess.check_output([Path("examples/edit_scene.py").absolute(), SCENE,
                                        "/Content/B.model"], cwd=self.root, text=True)
        self.assertEqual(said, f"{SCENE} is cooked\n")
        self.assertEqual(len(json.loads((self.root / SCENE).read_text())["nodes"]), 2)
        self.assertIn("B.model", self.needs("S.scene"))


if __name__ == "__main__":
    studio.main(EditorTest)
