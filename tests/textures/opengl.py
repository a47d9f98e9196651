"""Uploads a texture's bytes as they are to Mesa's llvmpipe, and samples it in a shader."""

import ctypes
import functools
import os
from ctypes import byref, c_char_p, c_int, c_ssize_t, c_uint, c_void_p

import numpy as np

RED, RGB, RGBA = 0x1903, 0x1907, 0x1908
BYTE, SHORT, HALF, SHARED_EXPONENT = 0x1401, 0x1403, 0x140B, 0x8C3E
PLAIN = {"r8": (0x8229, RED, BYTE), "r16": (0x822A, RED, SHORT), "rgba8": (0x8058, RGBA, BYTE),
         "rgba8-srgb": (0x8C43, RGBA, BYTE), "rgba16": (0x805B, RGBA, SHORT),
         "rgba16f": (0x881A, RGBA, HALF), "rgb9e5": (0x8C3D, RGB, SHARED_EXPONENT)}
BLOCKS = {"bc1": 0x83F1, "bc1-srgb": 0x8C4D, "bc2-srgb": 0x8C4E, "bc3-srgb": 0x8C4F, "bc4": 0x8DBB,
          "bc5": 0x8DBD, "bc6h": 0x8E8F, "bc7": 0x8E8C, "bc7-srgb": 0x8E8D, "astc4x4": 0x93B0,
          "astc4x4-srgb": 0x93D0, "astc6x6-srgb": 0x93D4, "astc8x8-srgb": 0x93D7}
SHAPES = {"2d": (0x0DE1, "sampler2D", "xy"), "array": (0x8C1A, "sampler2DArray", "xyz"),
          "cube": (0x8513, "samplerCube", "xyz"), "volume": (0x806F, "sampler3D", "xyz")}
FIRST_FACE, STORAGE = 0x8515, 0x90D2
SHADER = """#version 450
layout(local_size_x = 64) in;
layout(std430, binding = 0) buffer Points {{ vec4 points[]; }};
layout(binding = 0) uniform {} image;
void main() {{
  uint i = gl_GlobalInvocationID.x;
  if (i < points.length()) points[i] = textureLod(image, points[i].{}, points[i].w);
}}"""


@functools.cache
def start():
    os.environ.update(LIBGL_ALWAYS_SOFTWARE="1", GALLIUM_DRIVER="llvmpipe",
                      MESA_SHADER_CACHE_DISABLE="true")
    egl, gl = ctypes.CDLL("libEGL.so.1"), ctypes.CDLL("libOpenGL.so.0")
    egl.eglGetPlatformDisplay.restype = egl.eglCreateContext.restype = c_void_p
    surfaceless, desktop_gl, version_4_5 = 0x31DD, 0x30A2, (0x3098, 4, 0x30FB, 5, 0x3038)
    display = c_void_p(egl.eglGetPlatformDisplay(surfaceless, None, None))
    assert egl.eglInitialize(display, None, None) and egl.eglBindAPI(desktop_gl)
    context = c_void_p(egl.eglCreateContext(display, None, None, (c_int * 5)(*version_4_5)))
    assert egl.eglMakeCurrent(display, None, None, context)
    seamless_cubes, unpack_alignment = 0x884F, 0x0CF5
    gl.glEnable(seamless_cubes)
    gl.glPixelStorei(unpack_alignment, 1)
    return gl


@functools.cache
def program(shape):
    gl, compute = start(), 0x91B9
    source = c_char_p(SHADER.format(*SHAPES[shape][1:]).encode())
    return gl.glCreateShaderProgramv(compute, 1, byref(source))


def upload(gl, texture, target):
    def put(where, level, sides, data):
        call = f"TexImage{len(sides)}D"
        if texture.format in BLOCKS:
            gl["glCompressed" + call](where, level, BLOCKS[texture.format], *sides, 0, len(data),
                                      data)
        else:
            inner, channels, kind = PLAIN[texture.format]
            gl["gl" + call](where, level, inner, *sides, 0, channels, kind, data)

    for level, (width, height, layers) in enumerate(texture.mips):
        if texture.shape in ("array", "volume"):
            put(target, level, (width, height, len(layers)), b"".join(layers))
        for face, data in enumerate(layers if texture.shape in ("2d", "cube") else []):
            put(FIRST_FACE + face if texture.shape == "cube" else target, level, (width, height),
                data)
    nearest, clamp = texture.told.filter == 1, 0x812F
    for name, value in {0x2800: 0x2601 - nearest, 0x2801: 0x2701 - nearest, 0x2802: clamp,
                        0x2803: clamp, 0x8072: clamp, 0x813D: len(texture.mips) - 1}.items():
        gl.glTexParameteri(target, name, value)


def sample(texture, places, level=0):
    """Gives RGBA for each place, which is two or three coordinates."""
    gl, target, name, buffer = start(), SHAPES[texture.shape][0], c_uint(), c_uint()
    gl.glGenTextures(1, byref(name))
    gl.glBindTexture(target, name)
    upload(gl, texture, target)
    places = np.asarray(places)
    points = np.full((*places.shape[:-1], 4), level, np.float32)
    points[..., :places.shape[-1]] = places
    data, size = c_void_p(points.ctypes.data), c_ssize_t(points.nbytes)
    gl.glGenBuffers(1, byref(buffer))
    gl.glBindBufferBase(STORAGE, 0, buffer)
    gl.glBufferData(STORAGE, size, data, 0x88E9)
    gl.glUseProgram(program(texture.shape))
    gl.glDispatchCompute((points.size // 4 + 63) // 64, 1, 1)
    gl.glFinish()
    gl.glGetBufferSubData(STORAGE, c_ssize_t(0), size, data)
    gl.glDeleteBuffers(1, byref(buffer))
    gl.glDeleteTextures(1, byref(name))
    assert gl.glGetError() == 0, texture.format
    return points


def middles(width, height):
    y, x = np.mgrid[:height, :width]
    return np.dstack([(x + 0.5) / width, (y + 0.5) / height])


def texels(texture, level=0):
    return sample(texture, middles(*texture.mips[level][:2]), level)
