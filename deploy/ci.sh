#!/bin/sh
# Usage: ci.sh PAK [CONTENTCTL OPTION...]
# A game's CI job, run in its checkout. It fails on any error or warning in the content, and writes no
# meta. To use the team's cook server, give the job the secret CONTENT_TOKEN; if that server is down,
# the job only takes longer. It runs the commands of the checkout's content.toml, so use it only on
# branches that you trust.

set -eu
pak=${1:?give the pak to write}
shift

contentctl "$@" --allow-commands cook --frozen
contentctl "$@" validate --strict
contentctl "$@" pack --frozen "$pak"
