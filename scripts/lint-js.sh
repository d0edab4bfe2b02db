#!/bin/sh
# Lints the page's JavaScript and checks its JSDoc types. Needs Debian's eslint and node-typescript.
set -eu
cd "$(dirname "$0")/../src/view/page"

# Where Debian keeps ESLint's own modules; a Node.js from elsewhere does not look there.
NODE_PATH=/usr/share/nodejs eslint --format unix --max-warnings 0 ./*.js
tsc --project .
