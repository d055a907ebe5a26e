#!/usr/bin/env bash
# Builds ascsim and prints the rows of docs/performance.tsv. Run it on an idle machine.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/setup.sh

install_packages build >&2
build_ascsim "$ASCSIM_BUILD_DIR" ascsim >&2
exec "$(python_with numpy)" bench/run.py "$@"
