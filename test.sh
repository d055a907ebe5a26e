#!/usr/bin/env bash
# Installs what is missing, builds, and runs all tests. Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")"
source scripts/setup.sh

install_packages build test
build_ascsim "$ASCSIM_BUILD_DIR" all -DASCSIM_BUILD_TESTS=ON
ctest --test-dir "$ASCSIM_BUILD_DIR" --output-on-failure --parallel "$(nproc)"
"$(python_with numpy pytest xdist)" -m pytest -q -n "$(nproc)" --durations=10 "$@"
