#!/usr/bin/env bash
# Fuzzes the readers, one target after another, and stops at the first finding.
# Usage: scripts/fuzz.sh [SECONDS_EACH [tables] [xml] [decks] [surveys] [drawings] [networks] [lamps] [scans]]
# Inputs are kept in build/fuzz/corpus, and those that fail in build/fuzz/findings.
set -euo pipefail
cd "$(dirname "$0")/.."
root=$PWD

seconds=${1:-600}
targets=("${@:2}")
((${#targets[@]} > 0)) || targets=(tables xml decks surveys drawings networks lamps scans)

scripts/packages.sh build test sanitize
cmake --preset fuzz --log-level=WARNING
cmake --build --preset fuzz

# Decks name files, so the readers are run where there is nothing else to find.
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
cd "$scratch"
export UBSAN_OPTIONS=print_stacktrace=1 ASAN_SYMBOLIZER_PATH=/usr/bin/addr2line
export LSAN_OPTIONS=print_suppressions=0:suppressions=$root/tests/support/leaks.supp
for target in "${targets[@]}"; do
  corpus=$root/build/fuzz/corpus/$target
  mkdir -p "$corpus" "$root/build/fuzz/findings"
  python3 "$root/tests/fuzz/seeds.py" "$target" "$corpus" .
  "$root/build/fuzz/bin/fuzz_readers" "$corpus" -max_total_time="$seconds" -max_len=4096 \
    -timeout=25 -rss_limit_mb=2560 -dict="$root/tests/fuzz/words.dict" -print_final_stats=1 \
    -artifact_prefix="$root/build/fuzz/findings/$target-"
done
