# shellcheck shell=bash disable=SC2154
# Packages from apt, through the machine's own sources. For scripts/lib/setup.sh.

# sudo is tried only if it needs no password, or for an administrator who can type one. It reports
# anyone else.
can_be_root() {
    ((EUID == 0)) && return
    has sudo || return
    sudo -n true 2>/dev/null && return
    [[ -t 0 && " $(id -Gn) " =~ \ (sudo|admin|wheel)\  ]] &&
        sudo -v -p "setup: password of %p, to install packages with apt: "
}

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

apt_update() {
    [[ ${apt_is_updated:-} ]] && return
    apt_is_updated=yes
    as_root apt-get update >&2 || say "going on with the package lists that are there"
}

# Prints the packages of some jobs that are not installed.
apt_missing() {
    local choices names
    for choices in $(packages_for apt "$@"); do
        IFS=/ read -ra names <<<"$choices"
        [[ $(dpkg-query --show --showformat=' ${db:Status-Status}' "${names[@]}" 2>/dev/null) == \
            *" installed"* ]] || echo "$choices"
    done
}

# Prints the first of a/b that the sources have.
apt_offer() {
    local name
    for name in ${1//\// }; do
        [[ $(LC_ALL=C apt-cache policy "$name") =~ Candidate:\ [0-9] ]] && echo "$name" && return
    done
}

apt_can_provide() {
    local missing choices
    has apt-get || return
    missing=$(apt_missing "$@")
    [[ $missing ]] || return 0
    can_be_root || return
    apt_update
    for choices in $missing; do
        apt_offer "$choices" >/dev/null || return
    done
}

# Installs what it can, and fails with a message if that is not all.
apt_install_missing() {
    local missing choices name offered=() lacking=()
    has apt-get || return
    missing=$(apt_missing "$@" | xargs)
    [[ $missing ]] || return 0
    if ! can_be_root; then
        say "it takes root to install these with apt-get: $missing"
        return 1
    fi
    apt_update
    for choices in $missing; do
        name=$(apt_offer "$choices") && offered+=("$name") || lacking+=("$choices")
    done
    if ((${#offered[@]})); then
        say "installing ${offered[*]}"
        as_root env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300 install \
            --yes --no-remove --no-install-recommends "${offered[@]}" ||
            fail "apt-get cannot install ${offered[*]}"
    fi
    ((${#lacking[@]} == 0)) || ! say "apt's sources lack ${lacking[*]}"
}

# For jobs that nothing else can provide for.
apt_provide() {
    has apt-get || fail "this needs apt's $(packages_for apt "$@" | xargs)"
    apt_install_missing "$@" || exit
}

# Sets apt_options to package lists of our own, which need no root, and may be another architecture's.
# Usage: apt_use_own_lists FOLDER [OPTION]...
apt_use_own_lists() {
    mkdir -p "$1/lists/partial"
    apt_options=(-o Dir::State::Lists="$1/lists" -o Dir::Cache="$1" -o Acquire::Languages=none
        -o APT::Sandbox::User="$(id -un)" "${@:2}")
    # The system's hooks would clean and index the system's own folders.
    echo '#clear APT::Update;' >"$1/apt.conf"
    apt-get -c "$1/apt.conf" "${apt_options[@]}" -qq update >&2 ||
        say "going on with the package lists that apt could get"
}

# Unpacks packages, without root, into FOLDER/files. It follows apt_use_own_lists.
# Usage: apt_unpack FOLDER PACKAGE...
apt_unpack() (
    cd "$1" && shift && apt-get "${apt_options[@]}" -qq download "$@" >&2 || exit
    for package in *.deb; do
        dpkg --extract "$package" files && rm "$package" || exit
    done
)

# Unpacks into FOLDER the authors' archive of a source package, from where the machine gets Debian's
# binary packages. A mirror may lack it for one release, so Debian 13's packages count too.
# Usage: apt_unpack_source FOLDER PACKAGE VERSION_PATTERN [TAR_OPTION]...
apt_unpack_source() (
    local folder=$1 package=$2 pattern=$3 download=$1.download uri release version
    shift 3
    rm -rf "$download"
    mkdir -p "$download"/{files,no-sources} && cd "$download" || exit
    apt_use_own_lists "$download/binary"
    # shellcheck disable=SC2016
    apt-get "${apt_options[@]}" indextargets --format '$(REPO_URI) $(RELEASE)' 'Origin: Debian' 'Component: main' |
        while read -r uri release; do
            echo "deb-src $uri $release main"
            [[ $release == *-* ]] || echo "deb-src $uri trixie main"
        done | sort -u >sources.list
    apt_use_own_lists "$download" -o Dir::Etc::SourceList="$download/sources.list" \
        -o Dir::Etc::SourceParts="$download/no-sources"
    for version in $(apt-cache "${apt_options[@]}" madison "$package" | cut -d '|' -f 2); do
        # shellcheck disable=SC2053
        [[ $version == $pattern ]] || continue
        apt-get "${apt_options[@]}" -qq source --download-only "$package=$version" >&2 || continue
        tar --extract --file ./*.orig.tar.?z --directory files --strip-components 1 "$@" &&
            mv files "$folder" && rm -rf "$download"
        exit
    done
    fail "apt's sources do not give the source of $package $pattern"
)

# The arm64 LLVM cannot be installed beside this machine's own.
unpack_arm64_libraries() {
    local root=$deps/arm64 download=$deps/arm64.download quoted
    if [[ ! -f $root/usr/bin/clinfo ]]; then
        say "unpacking arm64 libraries into $root"
        rm -rf "$root" "$download"
        apt_use_own_lists "$download" -o APT::Architecture=arm64 -o APT::Architectures::=arm64
        apt_unpack "$download" llvm-22-dev libclang-22-dev zlib1g-dev libzstd-dev libmpfr-dev \
            libmpfr6 libgmp-dev libgmp10 ocl-icd-opencl-dev ocl-icd-libopencl1 opencl-c-headers \
            libjson-c-dev libc6 libgcc-s1 libstdc++6 clinfo
        cp -r "$download"/files/usr/include/{aarch64-linux-gnu/.,}
        mv "$download/files" "$root"
        rm -rf "$download"
    fi
    [[ -f $root.ini ]] && return
    quoted=${root//\\/\\\\}
    printf "[constants]\ntarget_root = '%s'\n" "${quoted//\'/\\\'}" >"$root.ini"
}
