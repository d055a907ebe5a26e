#!/usr/bin/env bash
# Builds the caller against an operator package, and runs it. Usage: test.sh [PACKAGE]
set -euo pipefail
package=$(realpath -m "${1:-$(dirname "$0")/build}")
cd "$(dirname "$0")"
toolkit=${ASCEND_HOME_PATH:?set up the environment of the toolkit first}

if [ ! -e "$package/lib/libcust_opapi.so" ]; then
  echo "$package holds no built operator: see README.md" >&2
  exit 1
fi
mkdir -p build
"${CXX:-c++}" caller/main.cpp -o build/caller -I"$package/include" -I"$toolkit/include" \
  -L"$package/lib" -L"$toolkit/lib64" -Wl,-rpath,"$package/lib" -lcust_opapi -lnnopbase -lascendcl
build/caller
