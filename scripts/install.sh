#!/usr/bin/env bash
# Builds ascsim and installs it. With a git URL it needs no checkout, and leaves none behind.
set -euo pipefail

usage="Usage: install.sh [--prefix DIR] [--ref BRANCH_OR_TAG] [GIT_URL]
Installs into ~/.local unless --prefix says otherwise. Without a URL, it installs this checkout."

refuse() {
  printf 'install.sh: error: %s\n%s\n' "$1" "$usage" >&2
  exit 2
}

prefix=${HOME:+$HOME/.local}
url=""
ref=()
while [ $# -gt 0 ]; do
  case $1 in
  -h | --help) echo "$usage" && exit 0 ;;
  --prefix | --ref)
    [ $# -gt 1 ] || refuse "$1 needs a value"
    if [ "$1" = --prefix ]; then prefix=$2; else ref=(--branch "$2"); fi
    shift
    ;;
  --prefix=*) prefix=${1#*=} ;;
  --ref=*) ref=(--branch "${1#*=}") ;;
  -*) refuse "unknown option $1" ;;
  *) url=$1 ;;
  esac
  shift
done
[ -n "$prefix" ] || refuse "there is no home folder, so --prefix is needed"
[ -n "$url" ] || [ ${#ref[@]} -eq 0 ] || refuse "--ref needs a URL"
# Before the build, which takes minutes.
{ mkdir -p "$prefix" && [ -w "$prefix" ]; } || refuse "cannot write to $prefix"
prefix=$(cd "$prefix" && pwd)

if [ -n "$url" ]; then
  checkout=$(mktemp -d)
  trap 'rm -rf "$checkout"' EXIT
  git clone --quiet --depth 1 "${ref[@]}" -- "$url" "$checkout"
  unset ASCSIM_BUILD_DIR
else
  checkout=$(dirname "$0")/..
  [ -f "$checkout/scripts/setup.sh" ] || refuse "this is not a checkout, so a URL is needed"
fi

# shellcheck source=scripts/setup.sh
source "$checkout/scripts/setup.sh"
install_packages build
build_ascsim "$ASCSIM_BUILD_DIR" ascsim
cmake --install "$ASCSIM_BUILD_DIR" --prefix "$prefix" >/dev/null
echo "Installed $prefix/bin/ascsim"
[ "$(command -v ascsim)" = "$prefix/bin/ascsim" ] || echo "Put $prefix/bin first on PATH to use it."
