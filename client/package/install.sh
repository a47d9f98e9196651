#!/bin/bash
# Usage: install PREFIX
# Puts the client's headers, libraries, CMake package and pkg-config files, the gRPC API and the JSON
# Schemas under an absolute PREFIX.

set -euo pipefail
prefix=$1

# These, and what they include, are public.
readonly HEADERS=(
  client/{asset_loader,content_views,daemon_source,load_model}.h
  format/{animation,game_data,material,mesh*,scene,sprites,texture}.h
)

for header in $(g++ -xc++ -std=c++20 -I. -MM "${HEADERS[@]}" | grep -oE '[a-z_]+/[a-z_]+\.h' | sort -u); do
  mkdir -p "$prefix/include/content/$(dirname "$header")"
  # An engine is likely to have a base/ of its own.
  sed -E 's,^#include "(base|client|container|format)/,#include "content/\1/,' "$header" \
    >"$prefix/include/content/$header"
done
install -D -m 644 -t "$prefix/lib" client/package/libcontent-{client,runtime}.a client/libcontent.so
install -D -m 644 -t "$prefix/lib/pkgconfig" client/package/*.pc
install -D -m 644 -t "$prefix/lib/cmake/content" client/package/content-config.cmake
install -D -m 644 -t "$prefix/share/content/proto/content/v1" proto/content/v1/content.proto
install -D -m 644 -t "$prefix/share/content/schemas" schemas/*.schema.json
