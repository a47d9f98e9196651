"""The project's C++ rules: the native ones, with warnings as errors."""

load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library", "cc_test")

_WARNINGS = [
    "-Wall",
    "-Wextra",
    "-Werror",
    "-Wno-missing-field-initializers",
    # GCC 12 reports these inside std::string and std::optional, where they are false.
    "-Wno-restrict",
    "-Wno-maybe-uninitialized",
    # std::string turns these off for itself, but a precompiled header loses that.
    "-Wno-array-bounds",
    "-Wno-stringop-overflow",
    "-Wno-stringop-overread",
]

# Optimising GoogleTest's macros triples the time that a test takes to compile.
UNOPTIMISED = ["-O0", "-U_FORTIFY_SOURCE"]

def _with_header(header, copts, deps):
    return {
        "copts": copts + ["-include", "tools/bazel/{}.h".format(header)],
        "deps": deps + ["//tools/bazel:" + header],
    }

def _optimised(deps):
    uses_grpc = any([dep.startswith("//proto:") for dep in deps])
    return _with_header("for_grpc" if uses_grpc else "for_libraries", _WARNINGS, deps)

def content_library(name, deps = [], files = None, copts = [], **kwargs):
    """A library of every source and header in the package that is not a test or a main.

    Args:
      name: Its name.
      deps: The libraries that it uses.
      files: Its sources and headers, if they are not all of those.
      copts: Flags that come after the project's.
      **kwargs: For cc_library.
    """
    if files != None:
        kwargs["srcs"] = [file for file in files if file.endswith(".cc")]
        kwargs["hdrs"] = [file for file in files if file.endswith(".h")]
    kwargs.setdefault("srcs", native.glob(["*.cc"], exclude = ["*_test.cc", "main.cc"]))
    kwargs.setdefault("hdrs", native.glob(["*.h"]))
    kwargs.update(_optimised(deps))
    kwargs["copts"] += copts
    cc_library(name = name, linkstatic = True, **kwargs)

def content_binary(name, deps = [], linkopts = [], **kwargs):
    cc_binary(name = name, linkopts = ["-Wl,--as-needed"] + linkopts, **dict(kwargs, **_optimised(deps)))

def content_test(name, deps, **kwargs):
    """One program of every test file in the package, unless `srcs` names others."""
    kwargs.setdefault("srcs", native.glob(["*_test.cc"]))
    kwargs.update(_with_header("for_tests", _WARNINGS + UNOPTIMISED, deps + ["@system//:gtest_main"]))
    cc_test(name = name, **kwargs)

def content_fuzzer(name, srcs, deps, seeds):
    """A test that replays seeds through LLVMFuzzerTestOneInput, and a program for tools/fuzz.

    Args:
      name: The test's name, which tools/fuzz takes.
      srcs: The files that define LLVMFuzzerTestOneInput.
      deps: The libraries that they use.
      seeds: Small input files, with no spaces in their names.
    """
    cc_test(
        name = name,
        srcs = srcs,
        args = ["$(rootpath {})".format(seed) for seed in seeds],
        copts = _WARNINGS + UNOPTIMISED,
        data = seeds,
        deps = deps + ["//tests/fuzz:replay"],
    )
    content_binary(
        name = name + "_libfuzzer",
        testonly = True,
        srcs = srcs,
        linkopts = ["-fsanitize=fuzzer"],
        tags = ["manual"],
        deps = deps,
    )

def grpc_library(name, proto, imports = [], deps = []):
    """C++ messages and stubs for one file under proto/.

    Args:
      name: The library's name.
      proto: The file, relative to proto/.
      imports: The files that it imports.
      deps: The libraries of those files.
    """
    stem = proto[:-len(".proto")]
    srcs = [stem + ".pb.cc", stem + ".grpc.pb.cc"]
    hdrs = [stem + ".pb.h", stem + ".grpc.pb.h"]
    native.genrule(
        name = name + "_sources",
        srcs = [proto] + imports,
        outs = srcs + hdrs,
        cmd = "protoc -Iproto --cpp_out=$(RULEDIR) --grpc_out=$(RULEDIR) " +
              "--plugin=protoc-gen-grpc=$$(command -v grpc_cpp_plugin) proto/" + proto,
    )
    cc_library(
        name = name,
        srcs = srcs,
        hdrs = hdrs,
        includes = ["."],
        **_with_header("for_grpc", [], deps + ["@system//:grpc"])
    )
