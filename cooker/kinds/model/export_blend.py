"""Run by Blender: writes a .blend as glTF that names its image files, and holds no copy of them.

The arguments after "--" are the .blend, the .gltf to write, and the depfile.

Each image file is exported as a small stand-in, whose channels spell out whose they are. So the
result says which file each of a material's maps came from, whatever the exporter's version. Only
a map that the exporter mixes from several channels needs the real files, in a second export.
"""

import base64
import ctypes
import gzip
import hashlib
import importlib
import json
import os
import re
import sys
from pathlib import Path
from typing import Any, Iterable, Iterator, NoReturn, Optional
from urllib.parse import quote, unquote

bpy: Any = importlib.import_module("bpy")
SOURCE, OUTPUT, DEPFILE = map(Path, sys.argv[sys.argv.index("--") + 1:][:3])
WIDTH, HEIGHT = 8, 8
RED, GREEN, BLUE, ALPHA = range(4)
WHITE = "1" * (WIDTH * HEIGHT)

Json = dict[str, Any]
Origin = Optional[tuple[int, int]]  # An image and one of its channels.


def say(severity: str, text: str) -> None:
    print(f"{SOURCE}:0: {severity}: {text}", file=sys.stderr, flush=True)


def fail(text: str) -> NoReturn:
    say("error", text)
    sys.exit(1)


def depend_on(path: str) -> None:
    with DEPFILE.open("a", encoding="utf-8", errors="surrogateescape") as depfile:
        depfile.write("x: " + re.sub("([ #:])", r"\\\1", path).replace("$", "$$") + "\n")


def start_of(path: str) -> bytes:
    """The first bytes of a .blend, which may be compressed."""
    with open(path, "rb") as file:
        start = file.read(1 << 22)
    if start.startswith(b"\x1f\x8b"):
        with gzip.open(path) as unpacked:
            return unpacked.read(32)
    if not start.startswith(b"\x28\xb5\x2f\xfd"):
        return start
    zstd, size, room = ctypes.CDLL("libzstd.so.1"), ctypes.c_size_t, ctypes.create_string_buffer(
        1 << 24)
    frame = max(zstd.ZSTD_findFrameCompressedSize(start, size(len(start))), 0)
    zstd.ZSTD_decompress(room, size(len(room)), start, size(frame))
    return room.raw[:32]


def check_version(path: str, subject: str) -> None:
    header = re.match(rb"BLENDER(?:\d\d)?[-_](?:\d\d)?[vV](\d{1,2})(\d\d)", start_of(path))
    if header is None:
        fail(f"{subject} is damaged, or is no .blend; save it again")
    saved = int(header[1]), int(header[2])
    if saved > tuple(bpy.app.version[:2]):
        fail(f"{subject} was saved by Blender {saved[0]}.{saved[1]}, and is too new for Blender "
             f"{bpy.app.version_string}; install a newer one")


def whole_path(block: Any) -> str:
    return os.path.normpath(
        str(bpy.path.abspath(block.filepath.replace("\\", "/"), library=block.library)))


def check_library(library: Any) -> None:
    path, subject = whole_path(library), f"its linked library {library.filepath}"
    if not os.path.isfile(path):
        fail(f"{subject} is missing; put it back, or relocate it in Blender")
    check_version(path, subject)
    with bpy.data.libraries.load(path) as (held, _):
        names = {kind: set(getattr(held, kind)) for kind in dir(held)}
    for kind, present in names.items():
        for block in getattr(bpy.data, kind, []):
            if block.library == library and block.name not in present:
                fail(f"{subject} no longer has {block.name}; put that back, or unlink it")


def open_file() -> None:
    depend_on(str(SOURCE))
    check_version(str(SOURCE), "it")
    bpy.ops.wm.open_mainfile(filepath=str(SOURCE), load_ui=False, use_scripts=False)
    libraries = [one for one in bpy.data.libraries if not one.packed_file]
    for library in libraries:
        depend_on(whole_path(library))
    for library in libraries:
        check_library(library)
    for block in [*bpy.data.fonts, *bpy.data.cache_files]:
        if block.filepath != "<builtin>" and not getattr(block, "packed_file", None):
            depend_on(whole_path(block))
    if bpy.app.autoexec_fail:
        say("note", f"its scripts are not run ({bpy.app.autoexec_fail_message}); bake what they do")
    if bpy.context.view_layer.objects.active is not None and bpy.context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")


def depend_on_shaping_images() -> None:
    """Those that modifiers read. A material's are sources of their own."""
    shaping = (bpy.types.Texture, bpy.types.GeometryNodeTree, bpy.types.Object)
    for image, users in bpy.data.user_map(subset=bpy.data.images).items():
        if image.filepath and any(isinstance(user, shaping) for user in users):
            depend_on(whole_path(image))


def warn_of(names: Iterable[str], text: str) -> None:
    if found := sorted(set(names)):
        say("warning", f"{text}: {', '.join(found[:5])}{' and more' if len(found) > 5 else ''}")


def is_hidden(one: Any) -> bool:
    return bool(one.type == "MESH" and (one.hide_viewport or one.hide_render))


def is_wholly_hidden(one: Any) -> bool:
    """In glTF a hidden node hides its children too."""
    return is_hidden(one) and all(is_hidden(part) for part in one.children_recursive
                                  if part.type == "MESH")


def report_losses() -> None:
    objects = [one for one in bpy.data.objects if one.users]
    warn_of((one.name for one in objects if one.type in ("META", "GPENCIL", "VOLUME", "CURVES")),
            "metaballs, hair, volumes and drawings are left out; convert them to meshes")
    warn_of((one.name for one in objects if is_hidden(one) and not is_wholly_hidden(one)),
            "hidden objects with visible children are drawn; give them the role hidden")
    areas = [one for one in bpy.data.lights if one.users and one.type == "AREA"]
    warn_of((one.name for one in areas), "area lights become point lights")
    for light in areas:
        light.type = "POINT"
    nodes = [(one.name, node) for one in bpy.data.materials if one.users and one.node_tree
             for node in one.node_tree.nodes if any(output.is_linked for output in node.outputs)]
    warn_of((name for name, node in nodes
             if node.type.startswith("TEX_") and node.type not in ("TEX_IMAGE", "TEX_COORD")),
            "procedural textures are left out; bake those of")
    moving = [(name, node) for name, node in nodes if node.type == "TEX_IMAGE" and node.image
              and node.image.source in ("TILED", "SEQUENCE", "MOVIE")]
    warn_of((name for name, _ in moving),
            "UDIM tiles, image sequences and movies are left out; use single images in")
    for _, node in moving:
        node.image = None


def shaping_of(one: Any) -> list[Any]:
    return [each for each in one.modifiers if each.show_viewport and each.type != "ARMATURE"]


def apply_modifiers() -> None:
    """All but armatures. The exporter's own way would lose every rigged mesh's shape keys."""
    shaped = [one for one in bpy.data.objects if shaping_of(one)]
    changed = [one for one in shaped if one.type == "MESH" and not one.data.shape_keys]
    warn_of((one.name for one in set(shaped) - set(changed)),
            "modifiers are not applied to what has shape keys or is no mesh")
    rigs = [each for one in changed for each in one.modifiers
            if each.type == "ARMATURE" and each.show_viewport]
    for rig in rigs:
        rig.show_viewport = False
    # Blender evaluates only what the open scene shows.
    shown = bpy.data.collections.new("shown")
    bpy.context.scene.collection.children.link(shown)
    for one in changed:
        shown.objects.link(one)
        one.hide_viewport = False
    graph = bpy.context.evaluated_depsgraph_get()
    makers = {each.parent.original for each in graph.object_instances if each.is_instance}
    warn_of((one.name for one in changed if one in makers),
            "the instances that modifiers make are left out; realize those of")
    meshes = [bpy.data.meshes.new_from_object(one.evaluated_get(graph), depsgraph=graph,
                                              preserve_all_data_layers=True) for one in changed]
    bpy.data.collections.remove(shown)
    for one, mesh in zip(changed, meshes):
        one.data = mesh
        for modifier in shaping_of(one):
            modifier.show_viewport = False
    for rig in rigs:
        rig.show_viewport = True


def code_of(image: int, channel: int) -> str:
    digest = hashlib.sha256(f"{image} {channel}".encode()).digest()
    return f"{int.from_bytes(digest[:len(WHITE) // 8], 'big'):0{len(WHITE)}b}"


def write_stand_in(number: int) -> str:
    image = bpy.data.images.new("stand-in", WIDTH, HEIGHT, alpha=True)
    codes = [code_of(number, channel) for channel in range(4)]
    image.pixels = [
        1.0 if code[texel] == "1" else 0.25 for texel in range(len(WHITE)) for code in codes
    ]
    path = image.filepath_raw = os.path.abspath(f"stand-in-{number}.png")
    image.file_format = "PNG"
    image.save()
    bpy.data.images.remove(image)
    return str(path)


def codes_in(path: Path) -> list[str]:
    """For each channel. The exporter may have stretched the stand-in to another image's size."""
    image = bpy.data.images.load(str(path))
    numpy = importlib.import_module("numpy")
    width, height = image.size
    pixels = numpy.empty(width * height * 4, numpy.float32)
    image.pixels.foreach_get(pixels)
    bpy.data.images.remove(image)
    places = [(2 * y + 1) * height // (2 * HEIGHT) * width + (2 * x + 1) * width // (2 * WIDTH)
              for y in range(HEIGHT) for x in range(WIDTH)]
    return [
        "".join("1" if pixels[at * 4 + channel] > 0.999 else "0" for at in places)
        for channel in range(4)
    ]


def export(folder: Path) -> Json:
    folder.mkdir()
    file = folder.absolute() / OUTPUT.name
    bpy.ops.export_scene.gltf(filepath=str(file), export_format="GLTF_SEPARATE",
                              export_cameras=True, export_lights=True, export_extras=True)
    document: Json = json.loads(file.read_text(encoding="utf-8"))
    mark_hidden(document)
    return document


def mark_hidden(document: Json) -> None:
    hidden = {one.name for one in bpy.data.objects if is_wholly_hidden(one)}
    for node in document.get("nodes", []):
        if "mesh" in node and node.get("name") in hidden:
            node.setdefault("extensions", {})["KHR_node_visibility"] = {"visible": False}


def maps_in(holder: Json, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Json]]:
    for key, value in holder.items():
        if isinstance(value, dict) and key.endswith("Texture"):
            yield (*path, key), value
        elif isinstance(value, dict) and key != "extras":
            yield from maps_in(value, (*path, key))


def shared_maps(name: str, origins: dict[int, Origin]) -> Optional[dict[str, int]]:
    """The image for each map that takes the place of this one, or None if it must be mixed.

    `origins` lacks the channels that are white.
    """
    known = {channel: origin for channel, origin in origins.items() if origin is not None}
    if len(known) < len(origins):
        return None
    images = {image for image, _ in known.values()}
    in_place = len(images) == 1 and all(own == channel for channel, (_, own) in known.items())
    if name != "metallicRoughnessTexture" or (in_place and len(known) == 2):
        return {name: images.pop()} if in_place else None
    if any(own != RED for _, own in known.values()):
        return None
    return {"roughnessTexture" if channel == GREEN else "metallicTexture": image
            for channel, (image, _) in known.items()}


class Images:
    """The images that are files of their own."""

    def __init__(self) -> None:
        self.blocks = [
            one for one in bpy.data.images if one.source == "FILE" and not one.packed_file
        ]
        self.paths = [whole_path(one) for one in self.blocks]
        # contentd's search finds what is on another machine's disk.
        self.written = [os.path.relpath(path, SOURCE.parent) if one.filepath.startswith("//")
                        else one.filepath for one, path in zip(self.blocks, self.paths)]
        self.origins = {code_of(image, channel): (image, channel)
                        for image in range(len(self.blocks)) for channel in range(4)}
        self.to_share: list[tuple[int, tuple[str, ...], Json, Json, dict[str, int]]] = []
        self.to_mix: set[int] = set()

    def point_at(self, paths: list[str]) -> None:
        for block, path in zip(self.blocks, paths):
            space = block.colorspace_settings.name
            block.filepath = path
            block.colorspace_settings.name = space

    def sort_maps(self, document: Json, folder: Path) -> None:
        codes = [codes_in(folder / unquote(image["uri"])) if self.blocks else [WHITE] * 4
                 for image in document.get("images", [])]
        for number, material in enumerate(document.get("materials", [])):
            for path, info in maps_in(material):
                texture = document["textures"][info["index"]]
                wanted = {"occlusionTexture": [RED], "metallicRoughnessTexture": [GREEN, BLUE]}
                own = codes[texture["source"]]
                origins = {
                    channel: self.origins.get(own[channel])
                    for channel in wanted.get(path[-1], [RED, GREEN, BLUE, ALPHA])
                    if own[channel] != WHITE
                }
                used = {origin[0] for origin in origins.values() if origin is not None}
                if used and (shared := shared_maps(path[-1], origins)):
                    self.to_share.append((number, path, info, texture, shared))
                    continue
                # The exporter works these out from the material's other maps.
                self.to_mix |= set(range(len(
                    self.blocks))) if "KHR_materials_specular" in path else used

    def share(self, document: Json) -> None:
        for number, path, info, texture, shared in self.to_share:
            material = holder = document["materials"][number]
            for key in path[:-1]:
                holder = holder.setdefault(key, {})
            holder.pop(path[-1], None)
            if path[-1] not in shared:
                holder = material.setdefault("extensions",
                                             {}).setdefault("CONTENTD_separate_maps", {})
            for name, image in shared.items():
                images, textures = (document.setdefault(key, []) for key in ("images", "textures"))
                holder[name] = {**info, "index": len(textures)}
                textures.append({**texture, "source": len(images)})
                images.append({"uri": quote(self.written[image], errors="surrogateescape")})


def embed_own_images(document: Json, folder: Path, count: int) -> None:
    used = {document["textures"][info["index"]]["source"]
            for material in document.get("materials", []) for _, info in maps_in(material)}
    for number, image in enumerate(document.get("images", [])[:count]):
        data = (folder / unquote(image["uri"])).read_bytes() if number in used else b""
        image["uri"] = "data:application/octet-stream;base64," + base64.b64encode(data).decode()


def main() -> None:
    open_file()
    depend_on_shaping_images()
    report_losses()
    apply_modifiers()
    images = Images()
    images.point_at([write_stand_in(number) for number in range(len(images.blocks))])
    folder = Path("with-stand-ins")
    document = export(folder)
    images.sort_maps(document, folder)
    if images.to_mix:
        for image in sorted(images.to_mix):
            depend_on(images.paths[image])
            if not os.path.isfile(images.paths[image]):
                say(
                    "warning",
                    f"the image {images.written[image]} is missing, "
                    "so a map that is mixed from it is left out"
                )
        images.point_at(images.paths)
        folder = Path("with-images")
        document = export(folder)
    count = len(document.get("images", []))
    images.share(document)
    embed_own_images(document, folder, count)
    for buffer in document.get("buffers", []):
        (folder / unquote(buffer["uri"])).rename(OUTPUT.parent / unquote(buffer["uri"]))
    OUTPUT.write_text(json.dumps(document), encoding="utf-8")


try:
    main()
except Exception as error:
    # Otherwise Blender would print all of this script.
    lines = [line for line in str(error).splitlines() if "Error" in line] or [repr(error)]
    fail(f"Blender could not export it: {lines[-1]}")
