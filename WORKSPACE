workspace(name = "contentd")

load("//tools/bazel:npm.bzl", "npm_packages")
load("//tools/bazel:repositories.bzl", "offline_stand_ins", "system_libraries")

offline_stand_ins()

system_libraries()

npm_packages(
    name = "npm",
    files = [
        "//:.npmrc",
        "//:package.json",
        "//:package-lock.json",
    ],
)
