#!/bin/bash
# Usage: source_package.sh OUTPUT FOLDER FILE...
# Packs code below FOLDER/content, and other files at the top. In CMakeLists.txt, @SOURCES@ becomes
# the list of the sources that every system builds.

set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
top=$work/$2
sources=''
for file in $(printf '%s\n' "${@:3}" | LC_ALL=C sort); do
  case $file in
    *.cc | *.h) install -D -m 644 "$file" "$top/content/$file" ;;
    *) install -D -m 644 -t "$top" "$file" ;;
  esac
  if [[ $file == *.cc && $file != base/system_* ]]; then sources+="${sources:+\\n  }content/$file"; fi
done
# As in the installed headers: an engine is likely to have a base/ of its own.
find "$top/content" -type f -exec \
  sed -i -E 's,^#include "(base|client|container|format)/,#include "content/\1/,' {} +
sed -i "s,@SOURCES@,$sources," "$top/CMakeLists.txt"
tar --create --gzip --file "$1" --directory "$work" --sort=name --mtime=2020-01-01Z \
  --owner=0 --group=0 --numeric-owner "$2"
