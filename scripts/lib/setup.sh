# shellcheck shell=bash
# Chooses between the system's toolchain and conda-forge's. Sourced in the root of the source tree.
source scripts/lib/apt.sh
source scripts/lib/conda.sh
source scripts/lib/libclc.sh
source scripts/lib/windows.sh

deps=$PWD/build/deps
llvm_from=${LLVM_FROM:-}

say() {
    echo "setup: $*" >&2
}

fail() {
    say "$*"
    exit 1
}

has() {
    command -v "$1" >/dev/null
}

[[ $llvm_from =~ ^(system|conda|)$ ]] || fail "LLVM_FROM is $llvm_from, not system or conda"

# Prints, one to a line, the packages of some jobs. The first argument is apt or conda.
packages_for() {
    local source=$1 job apt conda names
    shift
    while IFS='|' read -r job apt conda; do
        job=${job%% *}
        [[ $job && " $* " == *" $job "* ]] || continue
        [[ $source == apt ]] && names=$apt || names=$conda
        xargs --no-run-if-empty -n 1 <<<"$names"
    done <scripts/dependencies.txt
}

# Only meson.build knows all that a build needs, so this asks it. Takes Meson's options.
system_can_build() {
    local trial status=0
    mkdir -p "$deps"
    trial=$(mktemp -d "$deps/trial.XXXXXX")
    meson setup "$trial" "$@" >"$deps/system.log" 2>&1 || status=1
    rm -rf "$trial"
    return $status
}

fail_for_system() {
    tail -n 4 "$deps/system.log" >&2
    say "the system lacks the above. Install the like of: $(packages_for apt driver build | xargs)"
    fail "or leave out LLVM_FROM=system, to take a toolchain from conda-forge"
}

uses_conda() {
    [[ -L $deps/toolchain ]]
}

# The choice lasts until `make clean`. scripts/lib/path.sh and the Makefile follow the link.
choose_toolchain() {
    if uses_conda; then
        [[ $llvm_from != system ]] || fail "build/ uses conda-forge's toolchain; run make clean"
    elif [[ -f build/build.ninja ]]; then
        [[ $llvm_from != conda ]] || fail "build/ uses the system's toolchain; run make clean"
    elif [[ $llvm_from == conda ]] || ! { apt_can_provide driver build ||
        system_can_build -Ddevelopment=true; }; then
        [[ $llvm_from != system ]] || fail_for_system
        [[ $llvm_from ]] || say "the system lacks LLVM 22 or another part of the toolchain"
        conda_provide driver build
        ln -s conda "$deps/toolchain"
    fi
}

# From wherever the toolchain came. Where apt cannot, Meson or the tests say what is missing.
provide() {
    if uses_conda; then
        conda_provide "$@"
    else
        apt_install_missing "$@" || true
    fi
}
