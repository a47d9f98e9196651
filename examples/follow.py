#!/usr/bin/python3
"""Reads an asset's closure from contentd, and again when any of it changes.

It uses only proto/content/v1/content.proto. From the project's folder:

    follow.py /Content/scenes/Yard.scene [RELOADS]
"""

import importlib
import itertools
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any


def generate_stubs() -> tuple[Any, Any]:
    protos = Path(__file__).absolute().parent.parent / "proto"
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(
            ["protoc", f"-I{protos}", f"--python_out={folder}", f"--grpc_out={folder}",
             f"--plugin=protoc-gen-grpc={shutil.which('grpc_python_plugin')}",
             "content/v1/content.proto"],
            check=True)
        sys.path.insert(0, folder)
        return (importlib.import_module("content.v1.content_pb2"),
                importlib.import_module("content.v1.content_pb2_grpc"))


def main(name: str, reloads: int | None) -> None:
    api, services = generate_stubs()
    channel = services.grpc.insecure_channel(
        "unix:content/contentd.sock", [("grpc.enable_http_proxy", 0)])
    stub = services.ContentServiceStub(channel)
    hashes: set[int] = set()
    for done in itertools.count():
        request = api.ReadClosureRequest(
            name=name, have_hashes=hashes, view=api.View(wait=api.WAIT_NAMED))
        chunks = list(stub.ReadClosure(request))
        keys = {chunk.asset.key for chunk in chunks if chunk.HasField("asset")}
        hashes = {chunk.resource.hash for chunk in chunks if chunk.HasField("resource")}
        received = sum(len(chunk.data) for chunk in chunks)
        print(f"read {len(keys)} assets and {len(hashes)} payloads: {received} bytes", flush=True)
        if done == reloads:
            return
        for notice in stub.Subscribe(api.SubscribeRequest(after=chunks[0].generation)):
            if notice.start_afresh or keys & {asset.key for asset in notice.changed}:
                break


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(sys.argv[1], int(sys.argv[2]) if len(sys.argv) == 3 else None)
