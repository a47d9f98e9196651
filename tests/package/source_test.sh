#!/bin/bash
# Usage: tests/package/source_test.sh, from the top of the checkout.
# Builds the runtime's source package with g++, for aarch64, and with clang and libc++. The first two
# must read a pak alike. Debian's Abseil is not for libc++, so the last is only compiled.

set -euo pipefail
source tools/packages.sh
source tools/packaging/private_apt.sh
require_packages clang cmake g++-aarch64-linux-gnu libc++-dev libc++abi-dev ninja-build qemu-user
tools/build
tools/package source
top=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -r examples/project "$scratch/game"
bazel-bin/contentctl/contentctl --project "$scratch/game" pack "$scratch/game.pak" --compress
cd "$scratch"
tar -xf "$top/dist/content-runtime-source.tar.gz"

# Only the system's own file may include the system's headers, or ask which system it is.
if grep -rE '^ *# *(if|elif|include <(sys/|linux/|unistd|fcntl|windows|pthread|fstream|filesystem))' \
  content-runtime/content --exclude='system_*.cc' --exclude=win32.h |
  grep -vE '#ifndef CONTENT_\w+_H_$|#ifdef __cplusplus$'; then exit 1; fi

# MinGW frees a thread's variables before it runs their destructors.
has_thread_destructor() { nm --undefined-only "$1" | grep __cxa_thread_atexit; }

cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.16)
project(game C CXX)
add_subdirectory(content-runtime)
target_precompile_headers(content_runtime PRIVATE <absl/status/statusor.h> <algorithm> <map> <mutex>)
add_executable(consumer "$top/tests/package/consumer.c")
target_link_libraries(consumer content::runtime)
END

# Usage: build FOLDER TARGET CMAKE-ARGUMENT...
build() {
  cmake -S . -B "$1" -G Ninja --log-level=warning "${@:3}"
  ninja -C "$1" --quiet -j "$(nproc)" "$2"
}

build gcc consumer
if has_thread_destructor gcc/consumer; then exit 1; fi
gcc/consumer game.pak | tee expected | grep -E 'Lid.mesh has [1-9][0-9]* bytes'

build clang content_runtime -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_CXX_FLAGS='-stdlib=libc++ -Werror'

mkdir arm64
private_apt "$scratch/apt" arm64 update
(cd arm64 && private_apt "$scratch/apt" arm64 download \
  lib{absl,deflate,ssl,utf8proc,xxhash,zstd}-dev lib{absl20220623,deflate0,ssl3,utf8proc2,xxhash0,zstd1})
for package in arm64/*.deb; do dpkg-deb --extract "$package" arm64; done
build aarch64 consumer -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
  -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++ \
  -DCMAKE_FIND_ROOT_PATH="$scratch/arm64" -DCMAKE_FIND_ROOT_PATH_MODE_{INCLUDE,LIBRARY,PACKAGE}=ONLY \
  -DCMAKE_CXX_FLAGS="-isystem $scratch/arm64/usr/include/aarch64-linux-gnu"
qemu-aarch64 -L /usr/aarch64-linux-gnu -E LD_LIBRARY_PATH="$scratch/arm64/usr/lib/aarch64-linux-gnu" \
  aarch64/consumer game.pak | diff expected -
