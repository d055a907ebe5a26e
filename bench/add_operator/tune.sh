#!/usr/bin/env bash
# Usage: tune.sh DIR. Searches two constants of the operator's tiling, for several kinds of work.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
ascsim=${ASCSIM_BUILD_DIR:-$root/build}/bin/ascsim
operator=$root/ops/add/src/custom_ops
includes=(-I "$root/ops/add/include" -I "$root/ops/add/src")
mkdir -p "${1:?usage: tune.sh DIR}"
cd "$1"

# Only tiling.cpp holds the constants, so the rest is compiled once.
objects=()
for source in "$root/bench/add_operator/launches.asc" "$operator/kernel/add_kernel.asc" \
  "$operator"/host/{add,chip,input_plan,type_rules}.cpp; do
  objects+=("$(basename "$source").o")
  "$ascsim" cc --no-pointer-checks "${includes[@]}" -c "$source" -o "${objects[-1]}"
done

# After the name come x and y, as launches.asc reads them. That program never fills them.
while read -r name inputs; do
  echo "operator $inputs" >"$name.txt"
  echo "== $name"
  "$ascsim" tune --vary ADD_TILE_KIB=8,16,32,64 --vary ADD_CORE_COST_BYTES=512,1024,2048,4096,8192 \
    --check uninitialized-read=off -o "$name" "${includes[@]}" \
    "$operator/host/tiling.cpp" "${objects[@]}" -- "$name.txt"
done <<'WORK'
half-2^12 float16 1 4096 4096 1 float16 1 4096 4096 1
half-2^16 float16 1 65536 65536 1 float16 1 65536 65536 1
half-2^20 float16 1 1048576 1048576 1 float16 1 1048576 1048576 1
half-2^24 float16 1 16777216 16777216 1 float16 1 16777216 16777216 1
column float16 4200 1000 1000 1 float16 4200 1 1 1
int64-2^16 int64 1 65536 65536 1 int64 1 65536 65536 1
WORK
