"""Repositories that let Bazel build from system packages, with no downloads."""

# Target in @system: pkg-config module.
_PKG_CONFIG = {
    "absl": "absl_status absl_statusor absl_strings absl_str_format absl_cord absl_time",
    "assimp": "assimp",
    "crypto": "libcrypto",
    "curl": "libcurl",
    "deflate": "libdeflate",
    "draco": "draco",
    "gmock": "gmock",
    "grpc": "grpc++ protobuf",
    "gtest_main": "gmock_main",
    "httplib": "cpp-httplib openssl",
    "prometheus": "prometheus-cpp-core",
    "spdlog": "spdlog",
    "spng": "spng",
    "sqlite": "sqlite3",
    "tiff": "libtiff-4",
    "toml": "tomlplusplus",
    "turbojpeg": "libturbojpeg",
    "utf8proc": "libutf8proc",
    "uv": "libuv",
    "webp": "libwebp libwebpdemux",
    "xxhash": "libxxhash",
    "zstd": "libzstd",
}

# Target in @system: linker flags, for libraries that have no pkg-config file.
_PLAIN = {
    "astcenc": ["-lastcenc"],
    "cli11": [],
    "glm": [],
    "grpc_reflection": ["-lgrpc++_reflection"],
    "json": [],
    "meshoptimizer": ["-lmeshoptimizer"],
    "stb": ["-lstb"],
    "tinyexr": ["-ltinyexr"],
}

_STATIC = ("-labsl_", "-laddress_sorting", "-lgpr", "-lgrpc", "-lprotobuf", "-lre2", "-lsqlite3", "-lupb")

def _pkg_config(ctx, flag, modules):
    result = ctx.execute(["pkg-config", flag] + modules.split(" "))
    if result.return_code != 0:
        fail("pkg-config cannot find {}; run tools/build to install it".format(modules))
    return [word for word in result.stdout.strip().split(" ") if word]

def _library(name, defines, linkopts):
    return "cc_library(name = {}, defines = {}, linkopts = {})".format(
        repr(name),
        repr(defines),
        repr(linkopts),
    )

def _static_linkopts(ctx):
    """Flags that link gRPC, Protocol Buffers, Abseil and SQLite statically, where they can be."""
    flags = _pkg_config(ctx, "--libs", "--static grpc++ protobuf re2 sqlite3 " + _PKG_CONFIG["absl"])
    names = [flag[2:] for flag in flags + _PLAIN["grpc_reflection"] if flag.startswith(_STATIC)]
    found = [ctx.execute(["g++", "-print-file-name=lib{}.a".format(name)]).stdout for name in names]
    if not all([path.startswith("/") for path in found]):
        return []
    archives = {"-l:lib{}.a".format(name): None for name in names}
    return ["-Wl,--start-group"] + archives.keys() + ["-Wl,--end-group"]

def _xxhash_copts(ctx):
    """Flags that give the same hashes with the widest vectors that an x86 processor has."""
    flags = ["-include", "xxh_x86dispatch.h"]
    is_x86 = ctx.execute(["g++", "-dumpmachine"]).stdout.startswith("x86_64")
    has_it = ctx.execute(["g++", "-E", "-xc++", "/dev/null"] + flags).return_code == 0
    return flags if is_x86 and has_it else []

def _system_impl(ctx):
    lines = ['package(default_visibility = ["//visibility:public"])']
    for name, modules in _PKG_CONFIG.items():
        defines = [flag[2:] for flag in _pkg_config(ctx, "--cflags", modules) if flag[:2] == "-D"]
        lines.append(_library(name, defines, _pkg_config(ctx, "--libs", modules)))
    for name, linkopts in _PLAIN.items():
        lines.append(_library(name, [], linkopts))
    ctx.file("BUILD.bazel", "\n".join(lines) + "\n")
    ctx.file("flags.bzl", "STATIC_LINKOPTS = {}\nXXHASH_COPTS = {}\n".format(
        repr(_static_linkopts(ctx)),
        repr(_xxhash_copts(ctx)),
    ))

_system = repository_rule(implementation = _system_impl, local = True)

def _files_impl(ctx):
    for path, text in ctx.attr.files.items():
        ctx.file(path, text)

_files = repository_rule(implementation = _files_impl, attrs = {"files": attr.string_dict()})

def _native_rules(name, language, rules):
    macro = "def {0}_{1}(**kwargs):\n    native.{0}_{1}(**kwargs)\n"
    _files(name = name, files = {
        "BUILD.bazel": "",
        language + "/BUILD.bazel": "",
        language + "/defs.bzl": "\n".join([macro.format(language, rule) for rule in rules]),
    })

# buildifier: disable=unnamed-macro
def offline_stand_ins():
    """Defines the repositories that Bazel's own tools would otherwise download."""
    _native_rules("rules_cc", "cc", [
        "binary",
        "import",
        "library",
        "proto_library",
        "test",
        "toolchain",
        "toolchain_suite",
    ])
    _native_rules("rules_java", "java", [
        "binary",
        "import",
        "library",
        "plugin",
        "runtime",
        "test",
        "toolchain",
    ])
    group = 'filegroup(name = "{}", visibility = ["//visibility:public"])\n'
    _files(name = "remote_coverage_tools", files = {
        "BUILD.bazel": group.format("coverage_report_generator") + group.format("lcov_merger"),
    })

def system_libraries(name = "system"):
    """Defines a repository with one cc_library for each system library."""
    _system(name = name)
