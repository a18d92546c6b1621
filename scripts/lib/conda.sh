# shellcheck shell=bash disable=SC2154
# Packages from conda-forge, into build/deps, without root. For scripts/lib/setup.sh.

# A Python that py-rattler runs on.
find_python() {
    local python
    for python in python3 python3.{15..9}; do
        "$python" -c 'import sys; sys.exit(sys.version_info < (3, 9))' 2>/dev/null &&
            echo "$python" && return
    done
}

# Debian and Ubuntu leave pip out of Python, and have it as a wheel that runs as it is.
make_venv() {
    local python=$1 venv=$2
    "$python" -m venv --clear "$venv" >/dev/null 2>&1 && return
    has apt-get && "$python" -m venv --clear --without-pip "$venv" || return
    apt_use_own_lists "$venv/apt"
    apt_unpack "$venv/apt" python3-pip-whl || return
    "$venv/bin/python" -m zipfile -e "$(find "$venv/apt/files" -name 'pip-*.whl')" \
        "$("$venv/bin/python" -c 'import site; print(site.getsitepackages()[0])')" || return
    rm -rf "$venv/apt"
}

rattler_install() {
    local prefix=$1 venv=$deps/rattler python
    shift
    if ! "$venv/bin/python" -c 'import rattler' 2>/dev/null; then
        python=$(find_python) ||
            fail "this needs micromamba, conda, or Python 3.9 or later; install one, and try again"
        say "there is no micromamba or conda, so pip installs py-rattler into $venv"
        make_venv "$python" "$venv" ||
            fail "$python -m venv fails; install Python's venv and pip, or micromamba"
        "$venv/bin/python" -m pip install --quiet --disable-pip-version-check --no-user \
            --only-binary :all: 'py-rattler>=0.20,<0.31' || fail "pip cannot install py-rattler"
    fi
    "$venv/bin/python" scripts/lib/conda_install.py "$prefix" "$venv/cache" "$@"
}

conda_install() (
    local prefix=$1 client action=create
    shift
    # pip sets these for its own Python.
    unset PYTHONPATH PYTHONHOME
    # An activated shell has these as functions, and names their programs in the variables.
    for client in micromamba "${MAMBA_EXE:-mamba}" "${CONDA_EXE:-conda}"; do
        has "$client" || continue
        if [[ -f $prefix/conda-meta/history ]]; then action=install; else rm -rf "$prefix"; fi
        "$client" $action --yes --quiet --prefix "$prefix" --override-channels \
            --channel conda-forge "$@"
        exit
    done
    rattler_install "$prefix" "$@"
)

# Gives an environment a job's packages, beside those of the jobs that it has had.
conda_add() {
    local prefix=$deps/$1 jobs specs platform=linux-64
    shift
    [[ $(uname -m) == x86_64 ]] || platform=linux-$(uname -m)
    mapfile -t jobs < <({ cat "$prefix/weft-jobs" 2>/dev/null || true; printf '%s\n' "$@"; } | sort -u)
    mapfile -t specs < <(packages_for conda "${jobs[@]}" | sed "s/@/$platform/" | LC_ALL=C sort -u)
    [[ ${specs[*]} != "$(cat "$prefix/weft-specs" 2>/dev/null)" ]] || return 0

    [[ $prefix =~ ^[[:alnum:]/._+@~-]+$ ]] ||
        fail "conda-forge's tools need a path with no spaces or quotes; move $PWD to one"
    say "downloading from conda-forge into $prefix: $(packages_for conda "$@" | sed "s/@/$platform/" | xargs)"
    [[ -d $prefix || " $* " != *" driver "* ]] || say "that is 500 MB, and takes 3 GB of disk"
    conda_install "$prefix" "${specs[@]}" >&2 ||
        fail "cannot get those packages; check the network and the free disk space, and try again"
    printf '%s\n' "${jobs[@]}" >"$prefix/weft-jobs"
    echo "${specs[*]}" >"$prefix/weft-specs"
}

# With this file, ninja and Meson find the toolchain whatever the PATH. conda-forge's GCC makes all
# that it links search its own folder for libraries, which nothing installed may do.
write_native_file() {
    local prefix=$deps/conda cache=
    has ccache && cache="'ccache', "
    [[ -f $prefix.ini ]] && return
    "$prefix/bin/gcc" -dumpspecs | grep -A 2 -Fx '*link_command:' >"$prefix/no-rpath.specs"
    cat >"$prefix.ini" <<END
[binaries]
c = [$cache'$prefix/bin/gcc']
cpp = [$cache'$prefix/bin/g++']
ar = '$prefix/bin/ar'
strip = '$prefix/bin/strip'
llvm-config = '$prefix/bin/llvm-config'
llvm-config-22 = '$prefix/bin/llvm-config'
pkg-config = '$prefix/bin/pkg-config'

[properties]
installed_link_args = ['-specs=$prefix/no-rpath.specs']
END
}

# The linters and the old Clang cannot share an environment with the toolchain, or need not.
conda_provide() {
    local job toolchain=()
    for job; do
        case $job in
        lint | translate) conda_add "$job" "$job" ;;
        *) toolchain+=("$job") ;;
        esac
    done
    ((${#toolchain[@]})) || return 0
    conda_add conda "${toolchain[@]}"
    # The tests ask for it by Debian's name.
    ln -sf ../libexec/llvm/FileCheck "$deps/conda/bin/FileCheck-22"
    write_native_file
}
