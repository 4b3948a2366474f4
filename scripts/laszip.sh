#!/usr/bin/env bash
# Installs LASzip from conda-forge, for reading LAZ, and prints the library's path:
#
#     CRASHREEL_LASZIP=$(scripts/laszip.sh [FOLDER]) && export CRASHREEL_LASZIP
set -euo pipefail

folder=$(realpath -m "${1:-$(dirname "$0")/../build/laszip}")
library=$folder/lib/liblaszip.so.8
[[ -e $library ]] ||
  micromamba create --yes --quiet --prefix "$folder" --override-channels -c conda-forge 'laszip=3' >&2
echo "$library"
