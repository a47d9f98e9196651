#!/usr/bin/python3
"""Writes the C API's .def file or its C# binding, from its headers, so that neither can drift.

Usage: bindings.py def|cs HEADER...

It knows only the C that those headers use, and fails on any other.
"""

import re
import sys
import textwrap
from pathlib import Path

PLAIN_TYPES = {
    "float": "float", "int": "int", "int32_t": "int", "size_t": "ulong", "uint8_t": "byte",
    "uint16_t": "ushort", "uint32_t": "uint", "uint64_t": "ulong", "void": "void",
}
UTF8 = "[MarshalAs(UnmanagedType.LPUTF8Str)] "

OPENING = """\
// contentd's C API for C#, on x64. It is generated from content.h and content_views.h, which have
// the rules. Compile it with unsafe code allowed.
//
// Make each struct that has a size with its New(). Keep a delegate referenced for as long as the
// library may call it.

using System;
using System.Runtime.InteropServices;

namespace Content {

// UTF-8 that the library owns. Make a string of it while it is valid.
public unsafe struct content_text {
  public byte* bytes;
  public override string ToString() {
    int size = 0;
    while (bytes != null && bytes[size] != 0) ++size;
    return size == 0 ? "" : System.Text.Encoding.UTF8.GetString(bytes, size);
  }
  public static implicit operator string(content_text text) => text.ToString();
}
"""


def split(text: str, separator: str) -> list[str]:
    """At the separators that are outside all brackets."""
    pieces, depth = [""], 0
    for character in text:
        depth += (character in "({") - (character in ")}")
        if character == separator and depth == 0:
            pieces.append("")
        else:
            pieces[-1] += character
    return [piece.strip() for piece in pieces if piece.strip()]


def parts(pattern: str, text: str) -> tuple[str, ...]:
    found = re.fullmatch(pattern, text)
    if not found:
        sys.exit(f"bindings.py cannot read: {text}")
    return found.groups("")


def read_declarations(header: Path) -> list[str]:
    text = re.sub(r"//.*", "", header.read_text())
    text = re.sub(r"#ifdef __cplusplus.*?#endif|^#[^\n]*", "", text, flags=re.S | re.M)
    return split(" ".join(text.split()), ";")


class Binding:
    def __init__(self, declarations: list[str]) -> None:
        self.types: list[str] = []
        self.members: list[str] = []
        self.functions: list[str] = []
        self.handles: set[str] = set()
        # Structs that the caller fills, whose text and callbacks are marshalled.
        self.inputs = set(re.findall(r"const (\w+)\*", " ".join(
            text for text in declarations if not text.startswith("typedef"))))
        for text in declarations:
            self.add(text)

    def add(self, text: str) -> None:
        if text.startswith("enum"):
            self.add_constants(*parts(r"enum \{(.*)\}", text))
        elif text.startswith("typedef struct {"):
            self.add_struct(*parts(r"typedef struct \{(.*)\} (\w+)", text))
        elif text.startswith("typedef struct"):
            self.handles.update(parts(r"typedef struct \w+ (\w+)", text))
        elif text.startswith("typedef"):
            self.add_delegate("", text.removeprefix("typedef "))
        else:
            result, name, parameters = parts(r"(.*?) (\w+)\((.*)\)", text)
            self.functions.append(name)
            listed = self.parameters(name, parameters, is_callback=False)
            self.members += ['[DllImport("content", CallingConvention = CallingConvention.Cdecl)]',
                             f"public static extern {self.raw_type(result)} {name}({listed});"]

    def add_constants(self, body: str) -> None:
        value = -1
        for item in split(body, ","):
            name, given = parts(r"(\w+)(?: = (\d+))?", item)
            value = int(given) if given else value + 1
            self.members.append(f"public const int {name} = {value};")

    def add_struct(self, body: str, name: str) -> None:
        lines = [self.field(name, text) for text in split(body, ";")]
        if lines[0] == "public uint size;":
            lines.append(f"public static {name} New() =>\n"
                         f"    new {name} {{ size = (uint)Marshal.SizeOf<{name}>() }};")
        members = textwrap.indent("\n".join(lines), "  ")
        self.types.append(f"public unsafe struct {name} {{\n{members}\n}}")

    def add_delegate(self, owner: str, text: str) -> tuple[str, str]:
        """Gives the names of the delegate and of what is declared."""
        result, name, parameters = parts(r"(.*?) \(\*(\w+)\)\((.*)\)", text)
        delegate = f"{owner}_{name}" if owner else name
        listed = self.parameters(delegate, parameters, is_callback=True)
        self.types.append("[UnmanagedFunctionPointer(CallingConvention.Cdecl)]\n"
                          f"public unsafe delegate {self.raw_type(result)} {delegate}({listed});")
        return delegate, name

    def field(self, owner: str, text: str) -> str:
        if "(*" in text:
            return "public {} {};".format(*self.add_delegate(owner, text))
        kind, name, length = parts(r"(.*) (\w+)(\[\d+\])?", text)
        if kind == "const char*" and owner in self.inputs:
            return f"{UTF8}public string {name};"
        return f"public {'fixed ' if length else ''}{self.raw_type(kind)} {name}{length};"

    def parameters(self, owner: str, text: str, is_callback: bool) -> str:
        listed = [] if text == "void" else split(text, ",")
        return ", ".join(self.parameter(owner, one, is_callback) for one in listed)

    def parameter(self, owner: str, text: str, is_callback: bool) -> str:
        if "(*" in text:
            return " ".join(self.add_delegate(owner, text))
        kind, name, length = parts(r"(.*) (\w+)(\[\d*\])?", text)
        name = "@out" if name == "out" else name
        if length == "[]":
            way = "[In]" if kind.startswith("const") else "[In, Out]"
            return f"{way} {self.raw_type(kind)}[] {name}"
        if length:
            return f"[Out] byte[] {name}"
        if kind == "const char*" and not is_callback:
            return f"{UTF8}string {name}"
        raw = self.raw_type(kind)
        if is_callback or not raw.endswith("*"):
            return f"{raw} {name}"
        # A struct carries its size in.
        is_sized = any(f" {raw[:-1]} New()" in declared for declared in self.types)
        way = "[In] ref" if kind.startswith("const") else "ref" if is_sized else "out"
        return f"{way} {raw[:-1]} {name}"

    def raw_type(self, kind: str) -> str:
        name, stars = parts(r"(?:const )?(\w+)(\**)", kind)
        if name == "char":
            return "content_text"
        if stars and (name == "void" or name in self.handles):
            return "IntPtr" + stars[1:]
        return (name if name.startswith("content_") else PLAIN_TYPES[name]) + stars


def main() -> None:
    kind, *headers = sys.argv[1:]
    binding = Binding([text for header in headers for text in read_declarations(Path(header))])
    if kind == "def":
        print("LIBRARY content.dll", "EXPORTS", *(f"  {name}" for name in binding.functions),
              sep="\n")
        return
    members = textwrap.indent("\n".join(binding.members), "  ")
    print(OPENING, "\n\n".join(binding.types), "", "public static unsafe class Native {", members,
          "}", "", "}", sep="\n")


if __name__ == "__main__":
    main()
