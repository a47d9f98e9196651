"""What an engine's build needs of a library: one archive, and its headers."""

def _objects(target):
    inputs = target[CcInfo].linking_context.linker_inputs.to_list()
    return [file for item in inputs for library in item.libraries for file in library.pic_objects]

def _archive_impl(ctx):
    others = {file: True for target in ctx.attr.without for file in _objects(target)}
    objects = [file for file in _objects(ctx.attr.library) if file not in others]
    archive = ctx.actions.declare_file("lib{}.a".format(ctx.label.name))
    ctx.actions.run(
        executable = "ar",
        arguments = ["qcsD", archive.path] + [file.path for file in objects],
        inputs = objects,
        outputs = [archive],
        use_default_shell_env = True,
    )
    headers = ctx.attr.library[CcInfo].compilation_context.headers.to_list()
    files = [archive] + [header for header in headers if header.is_source]
    return DefaultInfo(files = depset([archive]), runfiles = ctx.runfiles(files))

archive = rule(
    implementation = _archive_impl,
    attrs = {
        "library": attr.label(providers = [CcInfo]),
        "without": attr.label_list(providers = [CcInfo]),
    },
)
