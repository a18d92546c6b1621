# shellcheck shell=bash disable=SC2034
# What the scripts that make packages share. Sourced, it moves to the root of the source tree.
set -euo pipefail
export LC_ALL=C.UTF-8
umask 022
given=${1:+$(realpath "$1")}
cd "$(dirname "$0")/.."
source scripts/lib/path.sh

# With no folder given, a package comes from a build of its own, against conda-forge's old sysroot.
build=${given:-$PWD/build/portable}
output=${given:-$PWD/build}/packages
# Only the Meson that configured a folder can install from it.
[[ $given && ! $given -ef build/portable ]] || PATH=$PWD/build/deps/conda/bin:$PATH
mkdir -p "$output"
work=$(mktemp -d "$output/work.XXXXXX")
trap 'rm -rf "$work"' EXIT

SOURCE_DATE_EPOCH=${SOURCE_DATE_EPOCH:-$(git log -1 --format=%ct 2>/dev/null || date +%s)}
export SOURCE_DATE_EPOCH

describe() {
    meson introspect "$build" "$1" | jq --raw-output "$2"
}

# Leaves in $1 the stripped installation, with bin/, lib/weft/ and share/, which works wherever it is.
install_tree() {
    local prefix libdir
    version=$(describe --projectinfo .version)
    prefix=$(describe --buildoptions '.[] | select(.name == "prefix").value')
    libdir=$(describe --buildoptions '.[] | select(.name == "libdir").value')
    DESTDIR=$work/installed meson install -C "$build" --no-rebuild --quiet
    mkdir -p "$1/lib"
    mv "$work/installed$prefix"/{bin,share} "$1"
    mv "$work/installed$prefix/$libdir/weft" "$1/lib"
    packaging/strip "$1/bin/weft" "$1"/lib/weft/*
}

# Sets machine, and glibc to the oldest that has every symbol which some binaries use, as in 2.28.
inspect() {
    [[ $(llvm-readelf --file-header "$1") == *AArch64* ]] && machine=aarch64 || machine=x86_64
    glibc=$(llvm-readelf --version-info "$@" | grep -oE 'GLIBC_[0-9]+\.[0-9]+' | cut -d _ -f 2 |
        sort --version-sort | tail -n 1)
}
