#!/usr/bin/env bash
# Compiles the C to WebAssembly and writes each module into its generated/ directory.
#   ./wasm-build.sh [--check] [MODULE...]
# Each c-src/wasm/MODULE.flags describes one. --check writes nothing, and fails unless the committed
# files equal what it has just built, which needs the versions of Emscripten and zstd below.
# ZSTD_SOURCE_DIR names a directory with zstd's source, to use instead of Debian's source package.
set -euo pipefail
cd "$(dirname "$0")"

emscripten_version=3.1.58
zstd_version=1.5.7
zstd_debian_suite=trixie
zstd_sha256=0c092ef267edce57ba7f3f2645c861f72eaf5e76273c6c3632869423464b90a5
cache=${XDG_CACHE_HOME:-$HOME/.cache}/gpu-occupancy

find_emcc() {
  command -v emcc >/dev/null && return
  if [ -x "${EMSDK:-}/upstream/emscripten/emcc" ]; then
    PATH=$EMSDK/upstream/emscripten:$PATH
    return
  fi
  local prefix=$cache/emscripten-$emscripten_version conda
  if [ ! -x "$prefix/bin/emcc" ]; then
    if ! conda=$(command -v micromamba || command -v conda); then
      echo "No emcc found. Install Emscripten (https://emscripten.org/docs/getting_started) and put" >&2
      echo "emcc on PATH or set EMSDK; or install micromamba, and this script fetches it." >&2
      exit 1
    fi
    echo "Setting up Emscripten $emscripten_version in $prefix"
    "$conda" create -y -q -p "$prefix" --override-channels -c conda-forge "emscripten=$emscripten_version"
  fi
  PATH=$prefix/bin:$PATH
}

# Downloads the source package with apt, from the Debian mirror that this machine uses. The package
# lists go into the directory $1, so this needs no root and leaves the system's apt state unchanged.
download_zstd() {
  local mirror
  # shellcheck disable=SC2016 # apt expands it
  mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' 2>/dev/null | grep -m 1 '/debian/$') || return
  mkdir -p "$1/lists/partial"
  echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $zstd_debian_suite main" >"$1/sources.list"
  local apt=(apt-get -qq -o Dir::Etc::SourceList="$1/sources.list" -o Dir::Etc::SourceParts=-
    -o Dir::State::Lists="$1/lists" -o Dir::Cache="$1" -o APT::Sandbox::User="$(id -un)")
  (cd "$1" && "${apt[@]}" update && "${apt[@]}" source --download-only --tar-only libzstd)
}

# Links build/zstd to the source of the reference zstd decoder, which the readers module includes.
find_zstd() {
  local source=${ZSTD_SOURCE_DIR:-$cache/zstd-$zstd_version} download
  if [ -z "${ZSTD_SOURCE_DIR:-}" ] && [ ! -d "$source" ]; then
    echo "Downloading the source of zstd $zstd_version to $source"
    mkdir -p "$cache"
    download=$(mktemp -d "$cache/download.XXXXXX")
    local tarball=$download/libzstd_$zstd_version+dfsg.orig.tar.xz
    if download_zstd "$download" && sha256sum --check --quiet <<<"$zstd_sha256  $tarball"; then
      tar -xJf "$tarball" -C "$download" --no-same-owner
      mv "$download/zstd-$zstd_version" "$cache"
    fi
    rm -rf "$download"
  fi
  if [ ! -f "$source/lib/zstd.h" ]; then
    echo "The readers module needs the source of zstd $zstd_version, but $source has no lib/zstd.h." >&2
    echo "On Debian, this script downloads it with apt-get. Elsewhere, unpack that release from" >&2
    echo "https://github.com/facebook/zstd/releases and set ZSTD_SOURCE_DIR to its directory." >&2
    exit 1
  fi
  mkdir -p build
  rm -rf build/zstd
  ln -s "$(cd "$source" && pwd)" build/zstd
}

find_emcc
# Without a module name, all are built.
if [[ " $* " == *" readers "* || -z ${*/--check/} ]]; then find_zstd; fi
exec node scripts/build-wasm.js "$@"
