#!/usr/bin/env bash
# Usage: install_torch.sh DIR. Installs PyTorch and pytest there from conda-forge, unless they are
# there already. TORCH_PYTHON=DIR/bin/python then makes ./test.sh run the tests that need PyTorch.
set -euo pipefail
folder=${1:?usage: install_torch.sh DIR}

[ ! -x "$folder/bin/pytest" ] || exit 0
if ! command -v micromamba >/dev/null; then
  echo "error: installing PyTorch needs micromamba; or set TORCH_PYTHON to a Python that has it" >&2
  exit 1
fi
if [ -e "$folder" ] && [ ! -d "$folder/conda-meta" ]; then
  echo "error: $folder exists, and is no conda environment" >&2
  exit 1
fi
# The generic build spares the download of MKL. Python compiles only the modules that get used.
micromamba create --yes --quiet --no-pyc --prefix "$folder" --channel conda-forge \
  python=3.11 'pytorch=2.13=cpu_generic*' numpy pytest
