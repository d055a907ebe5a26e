#!/usr/bin/env bash
# Usage: counts.sh [--update]. Builds ascsim, and compares instruction counts with the stored ones.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/setup.sh

if [ "$(uname -m)" != x86_64 ]; then
  echo "Skipped: the stored instruction counts are for x86-64"
  exit 0
fi
install_packages build test
build_ascsim "$ASCSIM_BUILD_DIR" ascsim
PYTHONPATH=bench exec "$(python_with csv)" bench/counts/check.py "$@"
