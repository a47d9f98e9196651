"""Models and clips as a game plays them from a pak, through the C API."""

import ctypes
from ctypes import byref, c_char_p, c_float, c_int32, c_size_t, c_uint32, c_uint64, c_void_p

import numpy

API = ctypes.CDLL("client/libcontent.so")
API.content_error.restype = c_char_p
API.content_loader_create.restype = c_void_p


class Key(ctypes.Structure):
    _fields_ = [("bytes", ctypes.c_uint8 * 16)]


class SceneView(ctypes.Structure):
    _fields_ = [("size", c_uint32), ("node_count", c_uint32)]


class NodeView(ctypes.Structure):
    _fields_ = [("size", c_uint32), ("parent", c_int32), ("name", c_char_p), ("extras", c_char_p),
                ("guid", c_uint64), ("instance", c_int32), ("transform", c_float * 10),
                ("prototype", Key), ("mesh", Key), ("counts", c_uint32 * 4), ("skeleton", Key),
                ("joint_count", c_uint32), ("pointers", c_void_p * 2), ("weight_count", c_uint32),
                ("collision", c_uint32), ("collision_mesh", Key), ("is_socket", c_uint32),
                ("is_hidden", c_uint32)]


class ClipView(ctypes.Structure):
    _fields_ = [("size", c_uint32), ("channel_count", c_uint32), ("name", c_char_p),
                ("duration", c_float), ("loops", c_uint32), ("event_count", c_uint32),
                ("has_root_motion", c_uint32)]


class EventView(ctypes.Structure):
    _fields_ = [("size", c_uint32), ("time", c_float), ("name", c_char_p)]


def call(function, *arguments):
    def convert(value):
        if isinstance(value, numpy.ndarray):
            return c_void_p(value.ctypes.data)
        return {int: c_size_t, float: c_float}.get(type(value), lambda same: same)(value)

    assert getattr(API, f"content_{function}")(*map(convert, arguments)) == 0, API.content_error()


def view(kind, function, *arguments):
    value = kind(size=ctypes.sizeof(kind))
    call(function, *arguments, byref(value))
    return value


def load(pak, path):
    """The asset is never released."""
    loader, key, asset = c_void_p(API.content_loader_create()), Key(), c_void_p()
    call("loader_add_pak", loader, bytes(pak), None)
    call("loader_resolve", loader, f"/Content/{path}".encode(), byref(key))
    call("loader_load_now", loader, key, byref(asset))
    API.content_loader_destroy(loader)
    return asset


def resource_size(pak, path, index):
    class Bytes(ctypes.Structure):
        _fields_ = [("data", c_void_p), ("size", c_size_t)]

    API.content_asset_resource.restype = Bytes
    return API.content_asset_resource(load(pak, path), c_size_t(index), None).size


class Clip:
    def __init__(self, pak, path):
        self.asset = load(pak, path)
        self.told = view(ClipView, "get_clip", self.asset)
        events = [view(EventView, "get_event", self.asset, i) for i in range(self.told.event_count)]
        self.events = [(event.name.decode(), round(event.time, 4)) for event in events]

    def root_motion(self, time):
        moved = numpy.zeros(10, "f4")
        call("sample_root_motion", self.asset, float(time), moved)
        return moved


class Model:
    def __init__(self, pak, path):
        self.asset = load(pak, path)
        self.count = view(SceneView, "get_scene", self.asset).node_count
        self.nodes = [view(NodeView, "get_node", self.asset, i) for i in range(self.count)]
        self.numbers = {node.name.decode(): i for i, node in enumerate(self.nodes)}

    def bind(self, clip, instance=-1):
        targets = numpy.zeros(clip.told.channel_count, "i4")
        call("bind_clip", clip.asset, self.asset, c_int32(instance), targets, len(targets))
        return targets

    def pose(self, clip=None, time=0, instance=-1):
        pose = numpy.zeros((self.count, 10), "f4")
        call("get_rest_pose", self.asset, pose, self.count)
        if clip:
            targets = self.bind(clip, instance)
            call("sample_clip", clip.asset, float(time), targets, len(targets), pose, self.count)
        return pose

    def matrices(self, pose):
        matrices = numpy.zeros((self.count, 4, 4), "f4")
        call("pose_to_matrices", self.asset, pose, matrices, self.count)
        return matrices

    def place(self, name, *playing):
        return self.matrices(self.pose(*playing))[self.numbers[name], 3, :3]

    def skinning(self, name, *playing):
        node = self.numbers[name]
        joints = numpy.zeros((self.nodes[node].joint_count, 4, 4), "f4")
        call("skinning_matrices", self.asset, node, self.matrices(self.pose(*playing)), self.count,
             joints, len(joints))
        return joints
