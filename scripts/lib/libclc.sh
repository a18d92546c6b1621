# shellcheck shell=bash disable=SC2154
# libclc, from the distribution's package. It is unpacked rather than installed, since that needs no
# root, and one release would remove another that Mesa's driver needs. For scripts/lib/setup.sh.

# Its bitcode is the same for every host. LLVM 22 reads that of older releases, but not of newer.
libclc_releases=(22 21 20 19 18 17 16 15 14)
libclc_file=nvptx64--.bc

unpack_libclc_deb() {
    local folder=$1 release
    apt_use_own_lists "$folder"
    for release in "${libclc_releases[@]}"; do
        if apt-cache "${apt_options[@]}" show "libclc-$release" 2>/dev/null | grep '^Filename:' >/dev/null; then
            say "unpacking libclc-$release into $deps/libclc"
            apt_unpack "$folder" "libclc-$release"
            return
        fi
    done
}

unpack_libclc_rpm() (
    say "unpacking libclc into $deps/libclc"
    cd "$1" && dnf --quiet download libclc >&2 && mkdir files || exit
    rpm2archive - <"$(find . -name "libclc-*.rpm" ! -name '*.i686.rpm' -print -quit)" |
        tar --extract --gzip --directory files
)

# Leaves the file where builtins/ looks for it. LIBCLC names a copy to take.
find_libclc() {
    local target=$deps/libclc/usr/lib/clc/$libclc_file download=$deps/libclc.download found
    if [[ ${LIBCLC:-} ]]; then
        [[ -f $LIBCLC ]] || fail "LIBCLC is $LIBCLC, which is not a file; give the full path of $libclc_file"
        install -CD -m 644 "$LIBCLC" "$target"
    fi
    [[ -f $target ]] && return
    rm -rf "$download"
    mkdir -p "$download"
    if has apt-get; then
        unpack_libclc_deb "$download" || true
    elif has dnf; then
        unpack_libclc_rpm "$download" || true
    fi
    found=$(find "$download" /usr/{lib,lib64,share}/clc -name $libclc_file -print -quit 2>/dev/null) || true
    [[ -z $found ]] || install -D -m 644 "$found" "$target"
    rm -rf "$download"
    [[ $found ]] && return
    say "libclc is missing, and the package manager did not give it. Install the package libclc,"
    say "release ${libclc_releases[-1]} to ${libclc_releases[0]}; RHEL's relatives may need EPEL or CRB for it."
    fail "Or copy $libclc_file from any machine, and try again with LIBCLC=/path/to/$libclc_file"
}
