#!/bin/bash
# Usage: embed.sh FILE...
# Prints the C++ that defines PageFile over these text files.

set -euo pipefail
echo '#include "server/web/page_files.h"'
echo 'std::string_view content::PageFile(std::string_view name) {'
for file; do
  printf '  if (name == "%s") return R"embedded(%s)embedded";\n' "${file##*/}" "$(<"$file")"
done
echo '  return {};'
echo '}'
