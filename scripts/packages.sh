#!/usr/bin/env bash
# Installs whichever Debian packages of the named groups are missing.
# Usage: scripts/packages.sh [build] [test] [lint] [benchmark] [sanitize]
set -euo pipefail

declare -A groups=(
  [build]="g++ cmake ninja-build pkg-config libassimp-dev libavcodec-dev libavformat-dev libboost-dev
    libboost-program-options-dev libcairo2-dev libcgal-dev libdeflate-dev libeigen3-dev liberfa-dev
    libfmt-dev libgdal-dev libgeographiclib-dev libgeos-dev libhwy-dev libjpeg-dev
    libmeshoptimizer-dev libosmium2-dev libpango1.0-dev libpng-dev libpugixml-dev libssl-dev
    libswscale-dev libtbb-dev libtinygltf-dev libtomlplusplus-dev nlohmann-json3-dev
    pybind11-dev python3-dev python3-numpy zlib1g-dev fonts-inter fonts-dejavu-core"
  [test]="libgtest-dev libgmock-dev libbenchmark-dev ffmpeg gdal-bin
    librsvg2-bin poppler-utils fonts-noto-core chromium chromium-driver munge slurmctld slurmd
    slurm-client iproute2 procps dpkg-dev file python3-pandas python3-pytest"
  [lint]="clang-format shellcheck flake8 mypy node-typescript eslint node-js-yaml"
  [benchmark]="python3-vtk9 python3-scipy python3-numpy python3-pandas python3-matplotlib xvfb xauth libgl1-mesa-dri blender ffmpeg time"
  [sanitize]="clang-19 libclang-rt-19-dev llvm-19 lld"
)

missing=()
for group in "$@"; do
  for package in ${groups[$group]}; do
    if [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) != installed ]]; then
      missing+=("$package")
    fi
  done
done
((${#missing[@]} > 0)) || exit 0

echo "Installing: ${missing[*]}"
as_root=(env DEBIAN_FRONTEND=noninteractive)
((EUID == 0)) || as_root=(sudo "${as_root[@]}")
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
