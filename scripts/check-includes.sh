#!/usr/bin/env bash
# Parses each source file alone, since the release build joins files and so hides missing includes.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/packages.sh build test sanitize
cmake --preset sanitize -DBUILD_TESTING=ON --log-level=WARNING --no-warn-unused-cli
cd build/sanitize
compilations=$(ninja -t commands | sed -n 's/ -MD -MT [^ ]* -MF [^ ]*//p')
run_each() { xargs -d '\n' -n 1 -P "$(nproc)" sh -c; }
grep -e -emit-pch <<<"$compilations" | run_each
grep -v -e -emit-pch <<<"$compilations" | sed 's/$/ -fsyntax-only/' | run_each
