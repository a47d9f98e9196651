#!/usr/bin/python3
"""A client made from the public .proto file alone, against a real contentd."""

import importlib
import json
import shutil
import struct
import subprocess
import sys
import tempfile
import threading
import unittest
from pathlib import Path

import grpc

MODEL = "/Content/props/Crate.model"


class DaemonTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        scratch = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        subprocess.run(
            ["protoc", "-Iproto", f"--python_out={scratch}", f"--grpc_out={scratch}",
             f"--plugin=protoc-gen-grpc={shutil.which('grpc_python_plugin')}",
             "content/v1/content.proto"],
            check=True)
        sys.path.insert(0, str(scratch))
        cls.api = importlib.import_module("content.v1.content_pb2")
        cls.services = importlib.import_module("content.v1.content_pb2_grpc")

        cls.project = project = scratch / "game"
        shutil.copytree("examples/project", project)
        daemon = cls.enterClassContext(subprocess.Popen(
            ["server/contentd", "--project", project], stderr=subprocess.PIPE, text=True))
        next(line for line in daemon.stderr if "listening on" in line)
        reader = threading.Thread(target=daemon.stderr.read)
        reader.start()
        cls.addClassCleanup(reader.join)
        cls.addClassCleanup(daemon.terminate)
        cls.channel = cls.enterClassContext(grpc.insecure_channel(
            f"unix:{project}/content/contentd.sock", [("grpc.enable_http_proxy", 0)]))
        cls.stub = cls.services.ContentServiceStub(cls.channel)
        cls.root = Path(cls.stub.Cook(cls.api.CookRequest()).root)


class PythonClientTest(DaemonTest):
    def descriptor_in_root(self, asset):
        return (self.root / "assets" / asset.path.removeprefix("/Content/")).read_bytes()

    def payload_in_root(self, resource):
        is_buffer = resource.id.kind == self.api.RESOURCE_KIND_BUFFER
        name, size = ("buffers", 32) if is_buffer else ("textures", 40)
        table = (self.root / f"resources/{name}.table").read_bytes()
        row = table[resource.id.row * size:][:size]
        self.assertEqual(row, resource.row)
        offset, length = struct.unpack_from("<QI", row)
        return (self.root / f"resources/{name}.data").read_bytes()[offset:offset + length]

    def read_closure(self, **fields):
        return list(self.stub.ReadClosure(self.api.ReadClosureRequest(name=MODEL, **fields)))

    def test_an_unsaved_scene_is_flattened_without_being_cooked(self):
        text = b"""{"nodes": [{"guid": "00000000000000A1", "prototype": "694614B789123D38"},
            {"name": "Lost", "mesh": {"asset": "/Content/props/Crate.parts/lid.mesh"}}]}"""
        flat = self.stub.FlattenScene(self.api.FlattenSceneRequest(text=text, source="a.scene"))
        self.assertEqual([(node.name, node.parent) for node in flat.nodes],
                         [("", -1), ("Crate", 0), ("Lid", 1), ("Lost", -1)])
        self.assertEqual(list(flat.nodes[2].guids), ["00000000000000A1", "F5C4B9B0DED762AE"])
        paths = {asset.key: asset.path for asset in flat.closure}
        self.assertEqual(paths[flat.nodes[2].mesh.key], "/Content/props/Crate.parts/Lid.mesh")
        self.assertIn("/Content/textures/Planks.tex", paths.values())
        [error] = flat.diagnostics
        self.assertEqual((error.source, error.line), ("a.scene", 2))
        self.assertIn("did you mean /Content/props/Crate.parts/Lid.mesh", error.message)
        self.assertEqual(self.stub.Cook(self.api.CookRequest()).generation, flat.generation)

    def test_a_closure_has_the_bytes_of_the_root(self):
        resolved = self.stub.Resolve(self.api.ResolveRequest(names=[MODEL, "/Content/None"]))
        model, missing = resolved.assets
        self.assertEqual((model.type, missing.path), (self.api.ASSET_TYPE_MODEL, ""))
        view = self.api.View(generation=resolved.generation)
        closure = self.stub.GetClosure(self.api.GetClosureRequest(view=view, name=model.guid))

        chunks = self.read_closure(view=view)
        self.assertEqual([chunk.asset for chunk in chunks if chunk.HasField("asset")],
                         [model, *closure.assets])
        self.assertEqual({chunk.resource.id.kind for chunk in chunks}, {0, 1, 2})
        for chunk in chunks:
            self.assertEqual(chunk.generation, resolved.generation)
            self.assertEqual(chunk.data, self.descriptor_in_root(chunk.asset)
                             if chunk.HasField("asset") else self.payload_in_root(chunk.resource))

    def test_a_closure_can_be_read_a_page_at_a_time(self):
        whole = self.stub.GetClosure(self.api.GetClosureRequest(name=MODEL))
        request = self.api.GetClosureRequest(name=MODEL, page_size=2)
        pages = [self.stub.GetClosure(request)]
        while pages[-1].next_page_token:
            request.page_token = pages[-1].next_page_token
            pages.append(self.stub.GetClosure(request))
        self.assertEqual(len(pages), (len(whole.assets) + 1) // 2)
        self.assertEqual([asset for page in pages for asset in page.assets], list(whole.assets))

    def test_keepalive_pings_do_not_end_a_subscription(self):
        options = [("grpc.enable_http_proxy", 0), ("grpc.keepalive_time_ms", 1000),
                   ("grpc.http2.max_pings_without_data", 0)]
        address = f"unix:{self.project}/content/contentd.sock"
        with grpc.insecure_channel(address, options) as pinging:
            # By default gRPC hangs up at the third ping that it did not want.
            notices = self.services.ContentServiceStub(pinging).Subscribe(
                self.api.SubscribeRequest(), timeout=6)
            with self.assertRaises(grpc.RpcError) as raised:
                list(notices)
        self.assertEqual(raised.exception.code(), grpc.StatusCode.DEADLINE_EXCEEDED)

    def test_payloads_that_the_client_has_are_skipped(self):
        had = self.read_closure()[-1].resource
        skipped = [chunk for chunk in self.read_closure(have_hashes=[had.hash]) if chunk.skipped]
        self.assertEqual([(chunk.resource, chunk.data) for chunk in skipped], [(had, b"")])

    def test_a_range_is_read_and_one_past_the_end_is_refused(self):
        resource = self.read_closure()[-1].resource
        request = self.api.ReadRequest(resource=resource.id, offset=5, length=100)
        self.assertEqual(b"".join(chunk.data for chunk in self.stub.Read(request)),
                         self.payload_in_root(resource)[5:105])
        request.offset = resource.size + 1
        with self.assertRaises(grpc.RpcError) as raised:
            list(self.stub.Read(request))
        self.assertEqual(raised.exception.code(), grpc.StatusCode.OUT_OF_RANGE)

    def test_health_and_reflection_answer(self):
        serving, list_services = b"\x08\x01", b"\x3a\x00"
        self.assertEqual(self.channel.unary_unary("/grpc.health.v1.Health/Check")(b""), serving)
        reflect = self.channel.stream_stream(
            "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo")
        self.assertIn(b"content.v1.ContentService", b"".join(reflect(iter([list_services]))))


class LargeReplyTest(DaemonTest):
    def test_a_reply_past_4_mb_has_errors_first_and_totals_and_the_rest_in_pages(self):
        for number in range(24):
            node = {"prototype": f"/Content/{'x' * 200}.model"} if number >= 20 else {
                "prototype": MODEL, "rotation": [0, 0, 0, 2]}
            folder = self.project / "assets" / ("a" * 200) / ("b" * 200)
            folder.mkdir(parents=True, exist_ok=True)
            (folder / f"{number:02}.scene").write_text(json.dumps({"nodes": [node] * 500}))
        for call, request in [(self.stub.Cook, self.api.CookRequest()),
                              (self.stub.GetStatus, self.api.GetStatusRequest())]:
            pages = [call(request)]
            while pages[-1].next_page_token:
                request.page_token = pages[-1].next_page_token
                pages.append(call(request))
            totals = pages[0].totals
            self.assertEqual((totals.errors, totals.warnings), (2000, 10000))
            self.assertLess(len(pages[0].diagnostics), totals.diagnostics)
            severities = [found.severity for page in pages for found in page.diagnostics]
            self.assertEqual(severities, sorted(severities, reverse=True))
            self.assertEqual(len(severities), totals.diagnostics)
        self.assertEqual(sum(len(page.failing) for page in pages), totals.failing)
        with self.assertRaises(grpc.RpcError) as raised:
            self.stub.Cook(self.api.CookRequest(page_token=request.page_token))
        self.assertEqual(raised.exception.code(), grpc.StatusCode.FAILED_PRECONDITION)

        said = subprocess.run(
            ["contentctl/contentctl", "--project", self.project, "--json", "cook"],
            capture_output=True).stdout
        sources = [found["source"] for found in json.loads(said)["diagnostics"]]
        self.assertEqual((len(sources), sources), (totals.diagnostics, sorted(sources)))


if __name__ == "__main__":
    unittest.main()
