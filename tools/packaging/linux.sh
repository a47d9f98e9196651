#!/bin/bash
# Builds dist/contentd-linux-x64.tar.gz: both programs, with every library but glibc and GCC's.

set -euo pipefail
source tools/packages.sh
source tools/packaging/licences.sh
source tools/packaging/manual.sh

# Those of glibc 2.34 and GCC 12.
readonly NEWEST_SYMBOLS=(GLIBC_2.34 GLIBCXX_3.4.30 CXXABI_1.3.13 GCC_12.0.0)

[[ $(uname -m) == x86_64 ]] || die "the Linux archive is made on x86-64"
require_packages patchelf
bazel build //server:contentd //contentctl
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
top=$work/contentd-linux-x64

install -D -t "$top/bin" bazel-bin/server/contentd bazel-bin/contentctl/contentctl
add_manual "$top"
strip --strip-unneeded "$top"/bin/*
mkdir "$top/lib" "$top/licences"
licences_of_linked_in >"$top/licences/linked-in.txt"

echo "Each library is Debian's, unchanged, from this source package:" >"$top/licences/README"
for library in $(env -u LD_LIBRARY_PATH ldd "$top"/bin/* | awk '$2 == "=>" { print $3 }' | sort -u); do
  package=$(dpkg-query --search "*/x86_64-linux-gnu/$(basename "$(readlink -f "$library")")")
  package=${package%%:*}
  [[ ! $package =~ ^(libc6|libgcc-s1|libstdc\+\+6)$ ]] || continue
  install -m 644 "$library" "$top/lib"
  install -m 644 "/usr/share/doc/$package/copyright" "$top/licences/$package.txt"
  dpkg-query --show --showformat="${library##*/}: \${source:Package} \${source:Version}\n" \
    "$package:amd64" >>"$top/licences/README"
done
add_common_licences "$top/licences"

# Unlike a RUNPATH, an RPATH holds for what the libraries themselves need.
# shellcheck disable=SC2016  # The dynamic linker expands it.
patchelf --force-rpath --set-rpath '$ORIGIN/../lib' "$top"/bin/*
python3 tools/packaging/symbol_versions.py "${NEWEST_SYMBOLS[@]}" -- "$top"/bin/* "$top"/lib/* ||
  die "the archive would not run on older systems; make it on Debian 12"

tar --create --gzip --file dist/contentd-linux-x64.tar.gz --directory "$work" --sort=name \
  --owner=0 --group=0 --numeric-owner contentd-linux-x64
