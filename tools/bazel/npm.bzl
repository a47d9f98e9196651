"""A repository with the npm packages that the web page is built from, as package-lock.json pins them."""

def _npm_impl(ctx):
    for file in ctx.attr.files:
        ctx.file(file.name, ctx.read(file))
    result = ctx.execute(["npm", "ci", "--omit=dev", "--prefer-offline"])
    if result.return_code != 0:
        fail("npm could not install the web page's packages:\n" + result.stderr)

    # npm installs only this machine's build of it.
    ctx.symlink(ctx.path("node_modules/@esbuild").readdir()[0].get_child("bin").get_child("esbuild"), "esbuild")
    ctx.file("BUILD.bazel", 'exports_files(["esbuild", "package-lock.json"])\n')

npm_packages = repository_rule(implementation = _npm_impl, attrs = {"files": attr.label_list()})
