#!/usr/bin/python3
"""Loads a model or a scene through the C API with ctypes, and lists what a renderer would draw.

Usage: load.py LIBCONTENT PAK ASSET
"""

import ctypes
import sys
from ctypes import byref, c_char_p, c_float, c_int32, c_size_t, c_uint32, c_uint64, c_void_p
from typing import Any


class Key(ctypes.Structure):
    _fields_ = [("bytes", ctypes.c_uint8 * 16)]


class Sized(ctypes.Structure):
    """The library fills no more than the size, so a binding may stop at the last field it uses."""

    _fields_: Any = [("size", c_uint32)]

    def __init__(self, **fields: int) -> None:
        super().__init__(size=ctypes.sizeof(self), **fields)


class LoadOptions(Sized):
    _fields_ = [("priority", c_int32), ("largest_mip_side", c_uint32)]


class Node(Sized):
    _fields_ = [("parent", c_int32), ("name", c_char_p), ("extras", c_char_p), ("guid", c_uint64),
                ("instance", c_int32), ("transform", c_float * 10), ("prototype", Key),
                ("mesh", Key), ("material_count", c_uint32)]


class Lod(Sized):
    _fields_ = [("index_count", c_uint32), ("resource", c_uint32)]


class Resource(Sized):
    _fields_ = [("is_texture", c_uint32), ("hash", c_uint64)]


def main(library: str, pak: str, path: str) -> None:
    api = ctypes.CDLL(library)
    api.content_error.restype = c_char_p
    api.content_loader_create.restype = c_void_p
    api.content_asset_dependency.restype = c_void_p

    def check(code: int) -> None:
        if code != 0:
            sys.exit(api.content_error().decode())

    loader = c_void_p(api.content_loader_create())
    key, asset = Key(), c_void_p()
    check(api.content_loader_add_pak(loader, pak.encode(), None))
    check(api.content_loader_resolve(loader, path.encode(), byref(key)))
    check(api.content_loader_load_now_with(loader, key, byref(LoadOptions(largest_mip_side=64)),
                                           byref(asset)))
    node, lod, indices, number = Node(), Lod(), Resource(), 0
    while api.content_get_node(asset, c_size_t(number), byref(node)) == 0:
        mesh = c_void_p(api.content_asset_dependency(asset, node.mesh))
        for submesh in range(node.material_count):
            check(api.content_get_lod(mesh, c_size_t(submesh), c_size_t(0), byref(lod)))
            check(api.content_asset_get_resource(mesh, c_size_t(lod.resource), byref(indices)))
            print(f"{node.name.decode()}: {lod.index_count} indices, in buffer {indices.hash:016x}")
        api.content_asset_release(mesh)
        number += 1
    api.content_asset_release(asset)
    api.content_loader_destroy(loader)


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
