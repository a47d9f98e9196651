"""Usage: editor.py STUBS ADDRESS TOKEN

Makes every call of content.v1, through stubs of the release's own .proto, and prints the answers.
"""

import importlib
import sys
import zlib

import grpc

stubs, address, token = sys.argv[1:]
sys.path.insert(0, stubs)
api = importlib.import_module("content.v1.content_pb2")
services = importlib.import_module("content.v1.content_pb2_grpc")
stub = services.ContentServiceStub(grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)]))
SCENE = "/Content/scenes/Yard.scene"


def call(method, request):
    return method(request, metadata=[("authorization", f"Bearer {token}")], timeout=120)


def show(label, assets):
    for asset in assets:
        print(label, asset.path, asset.key, asset.guid, asset.type, asset.source)


def refusal(action):
    try:
        action()
    except grpc.RpcError as error:
        return error.code().name
    return "accepted"


pin = call(stub.Pin, api.PinRequest(view=api.View(wait=api.WAIT_EVERYTHING)))
view = api.View(generation=pin.generation)
show("resolve", call(stub.Resolve, api.ResolveRequest(view=view, names=[SCENE, "/No"])).assets)
show("list", call(stub.List, api.ListRequest(view=view, prefix="/", recursive=True)).assets)
show("closure", call(stub.GetClosure, api.GetClosureRequest(view=view, name=SCENE)).assets)
chunks = call(stub.Read, api.ReadRequest(view=view, name=SCENE))
print("read", zlib.crc32(b"".join(chunk.data for chunk in chunks)))
chunks = call(stub.ReadClosure, api.ReadClosureRequest(view=view, name=SCENE))
print("payloads", sorted(zlib.crc32(c.data) for c in chunks if c.HasField("resource")))
call(stub.Unpin, api.UnpinRequest(pin=pin.pin))

text = b'{"nodes": [{"name": "A", "prototype": "/Content/props/Crate.model"}, {"scale": 1}]}'
flat = call(stub.FlattenScene, api.FlattenSceneRequest(text=text, source="assets/New.scene"))
print("flatten", [(node.name, node.parent) for node in flat.nodes])
print("problems", [(found.code, found.line, found.column) for found in flat.diagnostics])
status = call(stub.GetStatus, api.GetStatusRequest(after_catching_up=True))
print("status", status.digest, status.asset_count, list(status.pending), list(status.failing))
notices = call(stub.Subscribe, api.SubscribeRequest())
print("subscribe", next(notices).generation == status.generation)
notices.cancel()
print("cook with a read token", refusal(lambda: call(stub.Cook, api.CookRequest())))
print("no token", refusal(lambda: stub.List(api.ListRequest(), timeout=120)))
