#!/bin/bash
# Builds dist/content-windows-x64.zip with MinGW, from the runtime's source package. Its libraries
# come from Debian's source packages, and are built again only when Debian changes one.

set -euo pipefail
source tools/packages.sh
source tools/packaging/licences.sh
source tools/packaging/manual.sh
source tools/packaging/private_apt.sh

readonly CACHE=$HOME/.cache/contentd/windows
readonly LIBRARIES=(abseil libdeflate libzstd nghttp2 openssl protobuf utf8proc xxhash)
readonly HEADERS=(client/content.h client/content_views.h)
readonly MINGW=x86_64-w64-mingw32
# A client of TLS that reads no file and loads no module, and little else.
readonly OPENSSL_OPTIONS=(mingw64 no-{aria,async,autoload-config,bf,blake2,camellia,cast,cmac,cmp,cms}
  no-{comp,ct,deprecated,des,dh,dsa,dso,dtls,ec2m,engine,gost,idea,legacy,md4,mdc2,module,ocb,ocsp}
  no-{psk,rc2,rc4,rmd160,scrypt,seed,shared,siphash,siv,sm2,sm3,sm4,srp,srtp,tests,ts,ui-console}
  no-{makedepend,whirlpool})

# Unpacks the libraries and builds OpenSSL, in a folder that is named for their versions.
prepare_libraries() {
  local name
  private_apt "$CACHE/apt" deb-src update
  libraries=$({ private_apt "$CACHE/apt" deb-src source --print-uris "${LIBRARIES[@]}" &&
    echo "${OPENSSL_OPTIONS[@]}"; } | sha256sum)
  libraries=$CACHE/libraries-${libraries:0:16}
  [[ ! -e $libraries/ready ]] || return 0

  echo "Building the libraries of content.dll; this takes several minutes." >&2
  rm -rf "$CACHE"/libraries-*
  mkdir "$libraries"
  (
    cd "$libraries"
    private_apt "$CACHE/apt" deb-src source --download-only --only-source "${LIBRARIES[@]}"
    for name in "${LIBRARIES[@]}"; do dpkg-source -q --extract "$name"_*.dsc "$name" 2>/dev/null; done
    cd openssl
    CC=gcc-posix perl Configure --cross-compile-prefix=$MINGW- "${OPENSSL_OPTIONS[@]}"
    make --silent --jobs="$(nproc)" build_generated
    make --silent --jobs="$(nproc)" libcrypto.a libssl.a
  ) >/dev/null
  touch "$libraries/ready"
}

build_dll() {
  bazel build //client/package:content-runtime-source //client/windows:content-windows-source
  mkdir "$work/source"
  tar -xf bazel-bin/client/package/content-runtime-source.tar.gz -C "$work/source"
  tar -xf bazel-bin/client/windows/content-windows-source.tar.gz -C "$work/source"
  python3 tools/packaging/bindings.py def "${HEADERS[@]}" >"$work/source/content.def"
  # Files that are the same keep their times, and are not compiled again.
  rsync --recursive --checksum --delete "$work/source" "$CACHE"
  cmake -S "$CACHE/source/content-windows" -B "$libraries/build" -G Ninja -Wno-dev \
    -DLIBRARIES="$libraries" -DCMAKE_SYSTEM_{NAME=Windows,PROCESSOR=AMD64} -DCMAKE_BUILD_TYPE=Release \
    -DCMAKE_{C,CXX}_FLAGS_RELEASE='-O2 -DNDEBUG' -DCMAKE_C_COMPILER=$MINGW-gcc-posix \
    -DCMAKE_CXX_COMPILER=$MINGW-g++-posix -DCMAKE_RC_COMPILER=$MINGW-windres >/dev/null
  ninja -C "$libraries/build" --quiet -j "$(nproc)" content
}

check_imports() {
  local imported
  imported=$($MINGW-objdump --private-headers "$1" | awk '/DLL Name:/ { print tolower($3) }')
  ! grep -vxE '(advapi32|bcrypt|crypt32|dbghelp|kernel32|msvcrt|user32|ws2_32)\.dll' <<<"$imported" ||
    die "content.dll imports those, which are not known to be a part of Windows"
}

require_packages cmake dpkg-dev g++-mingw-w64-x86-64-posix llvm make ninja-build perl rsync zip
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$CACHE"
# Checkouts share the cache. Bazel's server must not inherit the lock.
bazel info release >/dev/null
exec {lock}>"$CACHE/lock"
flock "$lock"
prepare_libraries
build_dll
check_imports "$libraries/build/content.dll"

top=$work/content-windows-x64
install -D -t "$top/bin" "$libraries/build/content.dll"
install -D -m 644 -t "$top/include/content/client" "${HEADERS[@]/#/$work/source/content-runtime/content/}"
install -D -m 644 -t "$top/lib" "$work/source/content.def"
# Microsoft's linker and MinGW's both read this kind of import library.
llvm-dlltool -m i386:x86-64 -d "$top/lib/content.def" -l "$top/lib/content.lib"
install -D -m 644 -t "$top/lib/cmake/content" client/windows/content-config.cmake
mkdir "$top/csharp" "$top/licences"
python3 tools/packaging/bindings.py cs "${HEADERS[@]}" >"$top/csharp/ContentNative.cs"
add_manual "$top"
for name in "${LIBRARIES[@]}"; do cp "$libraries/$name/debian/copyright" "$top/licences/$name.txt"; done
cp /usr/share/doc/gcc-mingw-w64-base/copyright "$top/licences/gcc-runtime.txt"
cp /usr/share/doc/mingw-w64-common/copyright "$top/licences/mingw-w64.txt"
add_common_licences "$top/licences"
(cd "$work" && zip --quiet --recurse-paths -X package.zip content-windows-x64)
mv "$work/package.zip" dist/content-windows-x64.zip
