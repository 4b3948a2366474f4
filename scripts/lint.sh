#!/usr/bin/env bash
# Checks the format of all code, and runs each language's linter and type checker.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/packages.sh build test lint
tracked() { git ls-files -z -- "$@"; }

tracked '*.cpp' '*.hpp' | xargs -0 clang-format --dry-run --Werror
# Two types of one name in two headers would link without a word, and then corrupt memory.
repeated=$(tracked '*.hpp' ':!tests' ':!*-inl.hpp' | xargs -0 grep -l '^namespace crashreel {' |
  xargs grep -hoP '^(struct|class|enum class|using) \K\w+(?= (\{|=|:|final))' | sort | uniq -d)
[[ -z $repeated ]] || { echo "Defined in more than one header: $repeated" && exit 1; }
tracked '*.sh' .ci/run | xargs -0 shellcheck
tracked '*.py' '*.pyi' | xargs -0 flake8
tracked '*.py' '*.pyi' ':!tests/python' | xargs -0 mypy
tsc -p jobs/sweeps/index
NODE_PATH=/usr/share/nodejs eslint -f unix jobs/sweeps/index

# Debian's clang-tidy also walks through every other library's headers, and takes twice as long.
clang=build/clang/bin
[[ -x $clang/clang-tidy ]] || micromamba create -q -y -p "$PWD/build/clang" -c conda-forge clang-tools=22 clang-22
cmake --preset release -DBUILD_TESTING=ON --log-level=WARNING
python3 $clang/run-clang-tidy -quiet -clang-tidy-binary $clang/clang-tidy -p build/release -j "$(nproc)" -extra-arg=-w |
  { grep -Ev '^(\[|$)' || true; }
