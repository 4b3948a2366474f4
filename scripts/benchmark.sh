#!/usr/bin/env bash
# Builds, and runs the benchmarks.
# Usage: scripts/benchmark.sh [peers] [features] [growth] [readers] [surveys] [sweeps] [library] [python]
set -euo pipefail
cd "$(dirname "$0")/.."
(($# > 0)) || set -- peers features growth readers surveys sweeps library python

scripts/packages.sh build test benchmark
cmake --preset release -DBUILD_TESTING=ON --log-level=WARNING
cmake --build --preset release --parallel "$(nproc)" --target command benchmarks python_module
programs=build/release/bin
python=/usr/bin/python3 # Debian's own, which has VTK and SciPy.

for part in "$@"; do
  case $part in
    peers) xvfb-run -a -s '-screen 0 1920x1080x24' $python tests/benchmarks/peer_table.py $programs ;;
    library) $programs/benchmarks ;;
    python) PYTHONPATH=build/release/python/package $python tests/benchmarks/python_package.py $programs ;;
    *) $python "tests/benchmarks/$part.py" $programs ;;
  esac
  echo
done
