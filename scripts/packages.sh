# Sourced by the other scripts: installs the system packages that are missing.
# shellcheck shell=sh

# What building the app needs on Debian and Ubuntu.
BUILD_PACKAGES="build-essential pkg-config ca-certificates libwebkit2gtk-4.1-dev librsvg2-dev"

# install_packages NAME...: installs those not yet there. Without apt, it only names them.
install_packages() {
    if ! command -v apt-get >/dev/null; then
        [ "$(uname)" != Linux ] || echo "If the build fails, install your system's equivalents of: $*" >&2
        return 0
    fi
    missing=
    for package in "$@"; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing="$missing $package"
    done
    [ -n "$missing" ] || return 0
    echo "Installing$missing" >&2
    as_root=sudo
    [ "$(id -u)" -ne 0 ] || as_root=
    $as_root apt-get update -qq
    # shellcheck disable=SC2086 # one word for each package
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
}

# require COMMAND HINT: stops, saying where to get it, unless COMMAND is on the PATH.
require() {
    command -v "$1" >/dev/null && return 0
    echo "$1 is missing. $2" >&2
    exit 1
}

require_toolchains() {
    require cargo "Install Rust 1.95 or later with rustup."
    require npm "Install Node.js 20.19 or later."
}
