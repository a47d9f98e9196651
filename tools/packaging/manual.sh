# shellcheck shell=bash

# Usage: add_manual FOLDER
# Copies the README, the manual, the examples, and whatever else the manual links to.
add_manual() {
  mkdir -p "$1"
  tar --create --exclude={BUILD.bazel,__pycache__,'examples/*/content'} README.md LICENSE docs examples \
    schemas/*.json client/content{,_views}.h client/package/source/README.md deploy/ci.sh \
    proto/content/v1/content.proto |
    tar --extract --no-same-owner --no-same-permissions --directory "$1"
}
