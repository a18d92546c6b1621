# shellcheck shell=bash disable=SC2034
# What each kind of package starts from. Sourced with the build folder as $1, it leaves the stripped
# installation in $tree, with bin/, lib/weft/ and share/, which works wherever it is put.
set -euo pipefail
export LC_ALL=C
umask 022
build=$(realpath "${1:?usage: $0 BUILD_FOLDER}")
cd "$(dirname "$0")/.."

output=$build/packages
mkdir -p "$output"
work=$(mktemp -d "$output/work.XXXXXX")
trap 'rm -rf "$work"' EXIT
tree=$work/tree

SOURCE_DATE_EPOCH=${SOURCE_DATE_EPOCH:-$(git log -1 --format=%ct 2>/dev/null || date +%s)}
export SOURCE_DATE_EPOCH

describe() {
    meson introspect "$build" "$1" | jq --raw-output "$2"
}

version=$(describe --projectinfo .version)
prefix=$(describe --buildoptions '.[] | select(.name == "prefix").value')
libdir=$(describe --buildoptions '.[] | select(.name == "libdir").value')

DESTDIR=$work/installed meson install -C "$build" --no-rebuild --quiet
mkdir -p "$tree/lib"
mv "$work/installed$prefix"/{bin,share} "$tree"
mv "$work/installed$prefix/$libdir/weft" "$tree/lib"
binaries=("$tree/bin/weft" "$tree"/lib/weft/*)

case $(readelf --file-header "$tree/bin/weft") in
*AArch64*) machine=aarch64 debian_machine=arm64 ;;
*) machine=x86_64 debian_machine=amd64 ;;
esac

# Debuggers find kernels through these two names.
llvm-strip-22 --strip-unneeded --remove-section=.comment --keep-symbol=__jit_debug_descriptor \
    --keep-symbol=__jit_debug_register_code "${binaries[@]}"

# The licences of what is linked in.
for package in llvm-22-dev libjson-c-dev libzstd-dev zlib1g-dev; do
    install -D -m 644 "/usr/share/doc/$package/copyright" \
        "$tree/share/doc/weft/licences/${package%-dev}"
done

# As in 2.34: the oldest glibc that has every symbol the binaries use.
glibc=$(readelf --version-info "${binaries[@]}" | grep -oP 'GLIBC_\K[0-9]+\.[0-9]+' |
    sort --version-sort | tail -n 1)

set_times() {
    find "$1" -exec touch --no-dereference --date="@$SOURCE_DATE_EPOCH" {} +
}
