#!/usr/bin/env bash
# Installs what is missing, builds ascsim and the Add operator, and runs the operator.
[ -n "${BASH_VERSION:-}" ] || exec bash "$0" "$@"
set -euo pipefail

if [[ ${1:-} == -h || ${1:-} == --help ]]; then
  cat <<'USAGE'
usage: ./run.sh                       generate data, build, add, and verify against NumPy
       ./run.sh X Y -o Z [OPTION...]  add your own .npy or raw files

Options: --dtype T (for raw files), --cast T, --op add|sub|mul|div, --alpha A. See ops/add/README.md.
USAGE
  exit 0
fi

# shellcheck source=scripts/setup.sh
source "$(dirname "$(realpath "${BASH_SOURCE[0]}")")/scripts/setup.sh"
operator=$ASCSIM_SOURCE_DIR/ops/add
# Not ops/add/build, which is the user's to configure for any chip.
operator_build=$ASCSIM_BUILD_DIR/ops/add

build_operator() {
  mkdir -p "$operator_build"
  if ! { cmake -S "$operator" -B "$operator_build" &&
    cmake --build "$operator_build" --parallel "$(nproc)"; } >"$operator_build/build.log" 2>&1; then
    tail -n 60 "$operator_build/build.log" >&2
    return 1
  fi
}

install_packages build >&2
build_ascsim "$ASCSIM_BUILD_DIR" ascsim >&2
toolkit_environment=$("$ASCSIM_BUILD_DIR/bin/ascsim" env)
eval "$toolkit_environment"

if [ $# -gt 0 ]; then
  build_operator
  exec "$operator_build/add_host" "$@"
fi

python=$(python_with numpy)
echo "[1/4] Generating data"
"$python" "$operator/scripts/gen_data.py"
echo "[2/4] Compiling the operator"
build_operator
echo "[3/4] Running it on simulated cores"
"$operator_build/add_host"
echo "[4/4] Comparing with NumPy"
"$python" "$operator/scripts/verify_result.py" "$operator"/datasets/output/{output,golden}.bin
