"""Precompiled system headers, whose parsing would otherwise take two fifths of a build."""

def _precompiled_impl(ctx):
    header = ctx.actions.declare_file(ctx.label.name + ".h")
    ctx.actions.write(header, "".join(["#include <{}>\n".format(name) for name in ctx.attr.includes]))
    toolchain = ctx.attr._toolchain[cc_common.CcToolchainInfo]
    files = [header]

    # GCC reads the header itself if the flags turn out to differ, where Clang would fail.
    if "clang" not in toolchain.compiler_executable:
        files.append(ctx.actions.declare_file(header.basename + ".gch"))
        features = cc_common.configure_features(ctx = ctx, cc_toolchain = toolchain)
        flags = cc_common.get_memory_inefficient_command_line(
            feature_configuration = features,
            action_name = "c++-compile",
            variables = cc_common.create_compile_variables(
                feature_configuration = features,
                cc_toolchain = toolchain,
                user_compile_flags = ctx.fragments.cpp.copts + ctx.fragments.cpp.cxxopts + ctx.attr.copts,
                use_pic = True,
            ),
        )
        ctx.actions.run(
            executable = toolchain.compiler_executable,
            arguments = flags + ["-xc++-header", header.path, "-o", files[1].path],
            inputs = [header],
            outputs = files[1:],
            mnemonic = "Precompile",
            use_default_shell_env = True,
        )
    return [CcInfo(compilation_context = cc_common.create_compilation_context(headers = depset(files)))]

precompiled = rule(
    implementation = _precompiled_impl,
    doc = "Makes NAME.h, for a dependant with the same `copts` to take by -include.",
    attrs = {
        "copts": attr.string_list(),
        "includes": attr.string_list(),
        "_toolchain": attr.label(default = "@bazel_tools//tools/cpp:current_cc_toolchain"),
    },
    fragments = ["cpp"],
)
