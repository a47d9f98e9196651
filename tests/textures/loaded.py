"""Textures and atlases as a game gets them from a pak, through the C API."""

import ctypes
from ctypes import POINTER, byref, c_char_p, c_float, c_size_t, c_uint32, c_void_p

API = ctypes.CDLL("client/libcontent.so")
API.content_error.restype = API.content_format_name.restype = c_char_p
API.content_loader_create.restype = API.content_asset_dependency.restype = c_void_p


def numbers(names):
    return [(name, c_uint32) for name in names.split()]


class Key(ctypes.Structure):
    _fields_ = [("bytes", ctypes.c_uint8 * 16)]


class TextureView(ctypes.Structure):
    _fields_ = [*numbers("size width height format usage mip_count first_mip block_side shape "
                         "layer_count filter is_premultiplied is_prefiltered"),
                ("irradiance", POINTER(c_float))]


class MipView(ctypes.Structure):
    _fields_ = [*numbers("size width height row_bytes"), ("data", c_void_p), ("count", c_size_t)]


class Sprite(ctypes.Structure):
    _fields_ = [*numbers("size page_number"), ("name", c_char_p), ("page", Key),
                *numbers("x y width height left top original_width original_height"),
                ("pivot", c_float * 2)]


def view(kind, call, *arguments):
    value = kind(size=ctypes.sizeof(kind))
    return value if call(*arguments, byref(value)) == 0 else None


class Texture:
    def __init__(self, asset):
        self.told = view(TextureView, API.content_get_texture, asset)
        self.format = API.content_format_name(self.told.format).decode()
        self.shape = ("2d", "array", "cube", "volume")[self.told.shape]
        self.size = self.told.width, self.told.height
        self.mips = []  # Each has its width, its height, and the bytes of each layer.
        for level in map(c_size_t, range(self.told.mip_count)):
            layers = []
            while part := view(MipView, API.content_get_layer, asset, level, c_size_t(len(layers))):
                layers.append(ctypes.string_at(part.data, part.count))
            whole = view(MipView, API.content_get_mip, asset, level)
            assert ctypes.string_at(whole.data, whole.count) == b"".join(layers)
            self.mips.append((whole.width, whole.height, layers))


class Atlas:
    def __init__(self, asset):
        self.sprites, self.pages = {}, {}
        while sprite := view(Sprite, API.content_get_sprite, asset, c_size_t(len(self.sprites))):
            assert view(Sprite, API.content_find_sprite, asset, sprite.name).x == sprite.x
            self.sprites[sprite.name.decode()] = sprite
            if sprite.page_number not in self.pages:
                page = c_void_p(API.content_asset_dependency(asset, sprite.page))
                self.pages[sprite.page_number] = Texture(page)
        assert view(Sprite, API.content_find_sprite, asset, b"\x7f") is None


def load(pak, path):
    """The asset is never released, since its views point into it."""
    loader, key, asset = c_void_p(API.content_loader_create()), Key(), c_void_p()
    failed = (API.content_loader_add_pak(loader, bytes(pak), None)
              or API.content_loader_resolve(loader, path.encode(), byref(key))
              or API.content_loader_load_now_with(loader, key, None, byref(asset)))
    assert not failed, API.content_error()
    API.content_loader_destroy(loader)
    return (Atlas if path.endswith(".sprites") else Texture)(asset)
