"""A library's own files as a package, so that it holds exactly what Bazel builds."""

_FilesInfo = provider("The sources and headers of a library, and of all that it uses.", fields = ["files"])

def _files_impl(_target, ctx):
    own = getattr(ctx.rule.files, "srcs", []) + getattr(ctx.rule.files, "hdrs", [])
    return [_FilesInfo(files = depset(
        [file for file in own if file.is_source],
        transitive = [dep[_FilesInfo].files for dep in getattr(ctx.rule.attr, "deps", [])],
    ))]

_files = aspect(implementation = _files_impl, attr_aspects = ["deps"])

def _source_package_impl(ctx):
    others = depset(transitive = [target[_FilesInfo].files for target in ctx.attr.without]).to_list()
    code = [file for file in ctx.attr.library[_FilesInfo].files.to_list() if file not in others]
    code += ctx.files.also
    package = ctx.actions.declare_file(ctx.label.name + ".tar.gz")
    ctx.actions.run(
        executable = ctx.executable._tool,
        arguments = [package.path, ctx.attr.folder] + [file.path for file in ctx.files.top + code],
        inputs = ctx.files.top + code,
        outputs = [package],
        use_default_shell_env = True,
    )
    return DefaultInfo(files = depset([package]))

source_package = rule(
    implementation = _source_package_impl,
    attrs = {
        "also": attr.label_list(allow_files = True, doc = "Code that Bazel does not build."),
        "folder": attr.string(doc = "The one folder that it unpacks to."),
        "library": attr.label(aspects = [_files]),
        "top": attr.label_list(allow_files = True, doc = "Files other than code."),
        "without": attr.label_list(aspects = [_files]),
        "_tool": attr.label(
            default = "//client/package:source_package.sh",
            allow_single_file = True,
            executable = True,
            cfg = "target",
        ),
    },
)
