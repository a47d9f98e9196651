workspace(name = "contentd")

load("//tools/bazel:repositories.bzl", "offline_stand_ins", "system_libraries")

offline_stand_ins()

system_libraries()
