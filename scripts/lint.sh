#!/usr/bin/env bash
# Runs the linters on all code, tests included, and mypy on the Python source.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/setup.sh

install_packages build test lint
files() { git ls-files --cached --others --exclude-standard -- "$@"; }

scripts/format.sh --check
{ files '*.sh' '*.bash' && git grep -lE '^#!.*sh$'; } | sort -u | xargs shellcheck --external-sources
"$(python_with flake8)" -m flake8
# Folders with loose scripts are checked one by one, since their module names repeat.
mypy=("$(python_with mypy numpy)" -m mypy)
MYPYPATH=bench "${mypy[@]}" bench
"${mypy[@]}" python
files '*.py' | grep -vE '^(tests|bench|python)/' | xargs -n 1 dirname | sort -u | while read -r folder; do
  MYPYPATH=$folder:bench "${mypy[@]}" "$folder"/*.py
done

cmake -S . -B "$ASCSIM_BUILD_DIR" -DASCSIM_BUILD_TESTS=ON >/dev/null
"$(python_with json)" scripts/tidy.py "$ASCSIM_BUILD_DIR"
