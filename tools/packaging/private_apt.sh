# shellcheck shell=bash

# Usage: private_apt FOLDER TYPE ARGUMENT...
# Runs apt-get on lists of its own in FOLDER, from this machine's mirrors of Debian. It needs no root,
# and leaves the system's lists alone. TYPE is deb-src, or an architecture.
private_apt() {
  local folder=$1 kind='deb-src [' format
  if [[ $2 != deb-src ]]; then kind="deb [arch=$2 "; fi
  local options=(-qq -o APT::Sandbox::User="$(id -un)" -o Dir::Etc::SourceList="$folder/list"
    -o Dir::Etc::SourceParts=/nonexistent -o Dir::State::Lists="$folder/lists"
    -o Dir::State::status=/dev/null -o Dir::Cache="$folder/cache")
  if [[ $2 != deb-src ]]; then options+=(-o APT::Architecture="$2" -o APT::Architectures="$2"); fi
  if [[ $3 == update ]]; then
    mkdir -p "$folder"/{lists/partial,cache}
    format="${kind}signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]"
    apt-get indextargets --format "$format \$(REPO_URI) \$(RELEASE) main" 'Origin: Debian' |
      sort -u >"$folder/list"
    [[ -s $folder/list ]] || die "apt knows no mirror of Debian; run apt-get update"
  fi
  apt-get "${options[@]}" "${@:3}"
}
