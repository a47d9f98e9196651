#!/bin/bash
# Builds dist/contentd_*.deb, with the programs, and dist/libcontent-dev_*.deb, with the client.

set -euo pipefail
source tools/packages.sh
source tools/packaging/licences.sh
source tools/packaging/manual.sh

require_packages dpkg-dev
bazel build //server:contentd //contentctl
version=$(bazel-bin/server/contentd --version | cut -d ' ' -f 2)
architecture=$(dpkg --print-architecture)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/debian"
touch "$work/debian/control"

# Usage: finish PACKAGE SECTION DEPENDENCIES DESCRIPTION BINARY...
finish() {
  local top=$work/$1 libraries
  strip --strip-unneeded "${@:5}"
  libraries=$(cd "$work" && dpkg-shlibdeps -O --warnings=0 "${@:5}")
  mkdir -p "$top/DEBIAN" "$top/usr/share/doc/$1"
  # The licences of what is linked in ask to go with it.
  { cat LICENSE && if [[ $1 == contentd ]]; then licences_of_linked_in; fi; } \
    >"$top/usr/share/doc/$1/copyright"
  cat >"$top/DEBIAN/control" <<END
Package: $1
Version: $version
Architecture: $architecture
Maintainer: ${DEBFULLNAME:-The contentd project} <${DEBEMAIL:-root@localhost}>
Section: $2
Priority: optional
Installed-Size: $(du -sk "$top" | cut -f 1)
Depends: ${libraries#*=}, $3
Description: $4
END
  dpkg-deb --root-owner-group -Zzstd --build "$top" "dist/${1}_${version}_$architecture.deb"
}

top=$work/contentd
install -D -t "$top/usr/bin" bazel-bin/server/contentd bazel-bin/contentctl/contentctl
install -D -m 644 -t "$top/lib/systemd/system" deploy/contentd-cook-server.service
install -D -m 644 -t "$top/usr/lib/systemd/user" deploy/contentd@.service
install -D -m 644 deploy/contentd-cook-server.default "$top/etc/default/contentd-cook-server"
add_manual "$top/usr/share/doc/contentd"
install -D -m 644 -t "$top/usr/share/contentd/schemas" schemas/*.json
install -D -t "$top/usr/share/contentd" deploy/ci.sh
install -D deploy/postinst.sh "$top/DEBIAN/postinst"
install -D deploy/prerm.sh "$top/DEBIAN/prerm"
echo /etc/default/contentd-cook-server >"$top/DEBIAN/conffiles"
mkdir -p "$top/usr/share/man/man1"
for program in contentd contentctl; do
  install -D -m 644 deploy/completion.sh "$top/usr/share/bash-completion/completions/$program"
  (PATH=$top/usr/bin:$PATH && python3 deploy/manual_page.py "$program") |
    gzip -9n >"$top/usr/share/man/man1/$program.1.gz"
done
finish contentd devel adduser "asset pipeline for game engines
 A daemon that watches a game's sources, cooks what changed and serves it
 over gRPC; its command line; and the team's cook server." "$top"/usr/bin/*

top=$work/libcontent-dev
bazel run //client/package:install -- "$top/usr"
install -D -m 644 -t "$top/usr/include/content/v1" proto/content/v1/content.proto
mkdir -p "$top/DEBIAN"
echo 'activate-noawait ldconfig' >"$top/DEBIAN/triggers"
finish libcontent-dev libdevel \
  "libabsl-dev, libdeflate-dev, libgrpc++-dev, libprotobuf-dev, libssl-dev, libutf8proc-dev, libxxhash-dev, libzstd-dev, pkgconf" \
  "client library of contentd
 Headers, libraries, a CMake package and pkg-config files for loading cooked
 assets from a pak, a loose root or a daemon." "$top/usr/lib/libcontent.so"
