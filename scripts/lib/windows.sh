# shellcheck shell=bash disable=SC2154
# What a build for Windows needs beside mingw-w64. For scripts/lib/setup.sh.

# Debian has no build of it for Windows.
build_windows_json() {
    local root=$1 source=$deps/json-c
    say "building json-c for Windows"
    [[ -d $source ]] || apt_unpack_source "$source" json-c '*'
    cmake -G Ninja -Wno-dev --log-level=ERROR -S "$source" -B "$source/build" -DCMAKE_SYSTEM_NAME=Windows \
        -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc -DCMAKE_RC_COMPILER=x86_64-w64-mingw32-windres \
        -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_PREFIX="$root" -DCMAKE_INSTALL_LIBDIR=lib \
        --no-warn-unused-cli -DBUILD_{SHARED_LIBS,TESTING,APPS}=OFF -DDISABLE_WERROR=ON >/dev/null
    ninja -C "$source/build" install >/dev/null
    cp "$source/COPYING" "$root/json-c.copyright"
    rm -rf "$source"
}

# Khronos's headers are the same for every system, but the rest of /usr/include is Linux's alone.
prepare_windows_root() {
    local root=$deps/windows quoted name
    [[ -f $root.ini ]] && return
    mkdir -p "$root/include"
    for name in CL EGL GL KHR spirv; do
        ln -sfn "/usr/include/$name" "$root/include/$name"
    done
    build_windows_json "$root"
    quoted=${root//\\/\\\\}
    printf "[constants]\nwindows_root = '%s'\n" "${quoted//\'/\\\'}" >"$root.ini"
}
