#!/bin/bash
set -euo pipefail
exec node --test-reporter=spec --test-reporter-destination=stdout \
  --test-reporter=junit --test-reporter-destination="$XML_OUTPUT_FILE" tests/web/browser_test.mjs
