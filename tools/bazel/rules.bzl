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
]

def content_library(name, **kwargs):
    """A library of every source and header in the package that is not a test or a main."""
    kwargs.setdefault("srcs", native.glob(["*.cc"], exclude = ["*_test.cc", "main.cc"]))
    kwargs.setdefault("hdrs", native.glob(["*.h"]))
    cc_library(name = name, copts = _WARNINGS, linkstatic = True, **kwargs)

def content_binary(name, linkopts = [], **kwargs):
    cc_binary(name = name, copts = _WARNINGS, linkopts = ["-Wl,--as-needed"] + linkopts, **kwargs)

def content_test(name, deps, **kwargs):
    """One program of every test file in the package, unless `srcs` names others."""
    kwargs.setdefault("srcs", native.glob(["*_test.cc"]))
    cc_test(
        name = name,
        # Optimising GoogleTest's macros triples the time that a test takes to compile.
        copts = _WARNINGS + ["-O0", "-U_FORTIFY_SOURCE"],
        deps = deps + ["@system//:gtest_main"],
        **kwargs
    )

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
        copts = _WARNINGS + ["-O0", "-U_FORTIFY_SOURCE"],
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
        deps = deps + ["@system//:grpc"],
    )
