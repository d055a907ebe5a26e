#!/usr/bin/env bash
# Source this to make ascsim the toolkit of the current shell. It is safe under `set -eu`.

# shellcheck disable=SC2128  # Without an index, this also parses in shells that have no arrays.
_ascsim_command=$(dirname "$(readlink -f "${BASH_SOURCE:-$0}")")/ascsim
# A plain sh does not tell a sourced script where it is.
[ -f "$_ascsim_command" ] || _ascsim_command=ascsim
_ascsim_lines=$("$_ascsim_command" env) || return
eval "$_ascsim_lines"
unset _ascsim_command _ascsim_lines
