#!/usr/bin/env bash
# Sourced by the other scripts: installs what is missing, finds Python, and builds ascsim.

ASCSIM_SOURCE_DIR=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
ASCSIM_BUILD_DIR=${ASCSIM_BUILD_DIR:-$ASCSIM_SOURCE_DIR/build}
export ASCSIM_BUILD_DIR

# install_packages GROUP...: the Debian packages that packages.txt lists for those groups.
install_packages() {
  local group package machine missing=() as_root=()
  while read -r group package machine; do
    [[ -n $group && " $* " == *" $group "* ]] || continue
    [[ -z $machine || $machine == "$(uname -m)" ]] || continue
    [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == *"ok installed" ]] || missing+=("$package")
  done <"$ASCSIM_SOURCE_DIR/scripts/packages.txt"
  [ ${#missing[@]} -gt 0 ] || return 0
  if ! command -v apt-get >/dev/null; then
    echo "Not a Debian system: assuming that the equivalents of these are installed: ${missing[*]}" >&2
    return 0
  fi
  if [ "$(id -u)" -ne 0 ]; then
    if ! command -v sudo >/dev/null; then
      echo "error: there is no sudo. As root, run: apt-get install ${missing[*]}" >&2
      return 1
    fi
    as_root=(sudo)
  fi
  echo "Installing: ${missing[*]}"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# python_with MODULE...: the first Python that has them. The one on PATH may not see Debian's.
python_with() {
  local candidate IFS=,
  for candidate in /usr/bin/python3 python3; do
    if "$candidate" -c "import $*" 2>/dev/null; then
      echo "$candidate"
      return 0
    fi
  done
  echo "error: found no python3 with $*" >&2
  return 1
}

# build_ascsim FOLDER TARGET [CMAKE_OPTION...]: quiet unless it fails.
build_ascsim() {
  local folder=$1 target=$2 generator=()
  shift 2
  mkdir -p "$folder"
  [ -f "$folder/CMakeCache.txt" ] || ! command -v ninja >/dev/null || generator=(-G Ninja)
  echo "Building $target in ${folder#"$PWD"/}"
  if ! { cmake -S "$ASCSIM_SOURCE_DIR" -B "$folder" "${generator[@]}" "$@" &&
    cmake --build "$folder" --target "$target" --parallel "$(nproc)"; } >"$folder/build.log" 2>&1; then
    tail -n 60 "$folder/build.log" >&2
    return 1
  fi
}
