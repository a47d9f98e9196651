#!/usr/bin/python3
"""Adds an instance of a model to a scene, as an editor would, and prints what is wrong with it.

From the project's folder, with contentd running:

    edit_scene.py assets/scenes/Yard.scene /Content/props/Crate.model
"""

import json
import secrets
import sys

from follow import generate_stubs


def main(path: str, model: str) -> None:
    api, services = generate_stubs()
    channel = services.grpc.insecure_channel(
        "unix:content/contentd.sock", [("grpc.enable_http_proxy", 0)])
    editor = services.EditorServiceStub(channel)

    source = editor.ReadSource(api.ReadSourceRequest(path=path))
    scene = json.loads(source.data)
    scene["nodes"].append({"guid": secrets.token_hex(8).upper(), "name": "Added",
                           "prototype": model, "position": [0, 0, 2]})
    # This fails with ABORTED if someone else has saved the scene since it was read.
    editor.SaveSource(api.SaveSourceRequest(
        path=path, data=json.dumps(scene, indent=2).encode() + b"\n", hash=source.hash))

    services.ContentServiceStub(channel).Resolve(
        api.ResolveRequest(names=[path], view=api.View(wait=api.WAIT_NAMED)))
    why = editor.Explain(api.ExplainRequest(name=path))
    print(f"{path} is {why.state}")
    for found in why.diagnostics:
        print(f"line {found.line}: {found.message}")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(sys.argv[1], sys.argv[2])
