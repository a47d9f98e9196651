# shellcheck shell=bash
# Sourced by the scripts in this folder, from the top of the checkout. Names the Debian packages
# that they need, and installs those that are missing.

# Keep the libraries in step with tools/bazel/repositories.bzl.
readonly BUILD_PACKAGES=(
  bazel-bootstrap
  g++
  libabsl-dev
  libassimp-dev
  libastcenc-dev
  libcli11-dev
  libcpp-httplib-dev
  libcurl4-openssl-dev
  libdeflate-dev
  libdraco-dev
  libglm-dev
  libgmock-dev
  libgrpc++-dev
  libgtest-dev
  libjpeg62-turbo-dev
  libmeshoptimizer-dev
  libprotobuf-dev
  libspdlog-dev
  libspng-dev
  libsqlite3-dev
  libssl-dev
  libstb-dev
  libtiff-dev
  libtinyexr-dev
  libtomlplusplus-dev
  libturbojpeg0-dev
  libutf8proc-dev
  libuv1-dev
  libwebp-dev
  libxxhash-dev
  libzstd-dev
  nlohmann-json3-dev
  pkgconf
  prometheus-cpp-dev
  protobuf-compiler
  protobuf-compiler-grpc
  python3
)

die() {
  echo "$(basename "$0"): $*" >&2
  exit 2
}

is_known_debian() {
  grep -qsx 'ID=debian' /etc/os-release && grep -qsxE 'VERSION_ID="(12|13)"' /etc/os-release
}

is_installed() {
  [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null) =~ (^|$'\n')installed ]]
}

# Makes sure of the build's packages and those given. Needs root only when one is missing.
require_packages() {
  [[ -z ${CONTENT_SKIP_PACKAGES:-} ]] || return 0
  local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get)
  # Debian's npm conflicts with others, so any will do.
  command -v npm >/dev/null || missing+=(npm)
  for package in "${BUILD_PACKAGES[@]}" "$@"; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  is_known_debian || die "this is not Debian 12 or 13. Install what these Debian packages provide, then run
again with CONTENT_SKIP_PACKAGES=1:
  ${missing[*]}"
  if ((EUID != 0)); then
    command -v sudo >/dev/null || die "there is no sudo. As root, run:
  apt-get update && apt-get install ${missing[*]}"
    apt=(sudo "${apt[@]}")
  fi
  echo "Installing ${missing[*]}" >&2
  "${apt[@]}" update -qq >&2
  "${apt[@]}" install -qq --yes --no-install-recommends "${missing[@]}" >&2
}

# The linters of the web page, and the tests' outside judges. Bazel installs what the build needs.
require_node_modules() {
  [[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --prefer-offline >&2
}
