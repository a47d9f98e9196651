# shellcheck shell=bash

# Usage: add_common_licences FOLDER
# Debian's copyright files name the long licences, and do not hold them.
add_common_licences() {
  local name
  while read -r name; do
    if [[ -f /usr/share/$name ]]; then install -D -m 644 "/usr/share/$name" "$1/$name"; fi
  done < <(grep -ohE 'common-licenses/[A-Za-z0-9.-]*[A-Za-z0-9]' "$1"/*.txt | sort -u)
}

# Usage: licences_of_linked_in
# Prints those of what the two programs hold within them.
licences_of_linked_in() {
  local library
  printf '\ncontentd holds three.js:\n\n'
  cat "$(bazel info output_base)/external/npm/node_modules/three/LICENSE"
  for library in libabsl-dev libgrpc-dev libprotobuf-dev libre2-dev libcli11-dev libglm-dev \
    nlohmann-json3-dev; do
    printf '\nThe programs hold %s:\n\n' "${library%-dev}"
    cat "/usr/share/doc/$library/copyright" || echo "See Debian's package $library."
  done
}
