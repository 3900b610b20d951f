# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
#
# The Debian packages of the standalone build. libns3-dev's CMake files name ns3, GSL, SQLite,
# libxml2 and Python without depending on them. GCC 16 and CMake 4.4 are newer than Debian 12's, and
# the user's to provide.
BUILD_PACKAGES=(libc6-dev ninja-build libns3-dev ns3 libgsl-dev libsqlite3-dev libxml2-dev
    python3-dev libboost-dev libicu-dev nlohmann-json3-dev zlib1g-dev)
REPORT_PACKAGES=(python3-pandas python3-matplotlib python3-scipy python3-jinja2)
PYTHON_PACKAGES=(pybind11-dev python3-networkx python3-tqdm)
TEST_PACKAGES=(libgtest-dev libgmock-dev python3-pytest python3-igraph python3-pydot
    python3-pygraphviz python3-lxml python3-tabulate tshark)

install_missing() {
    if ! command -v dpkg-query >/dev/null; then
        return 0 # Not Debian: CMake will name whatever it cannot find.
    fi
    local installed missing=() package sudo=()
    installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' "$@" 2>/dev/null || true)
    for package in "$@"; do
        grep -qxF "installed $package" <<<"$installed" || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0

    echo "Installing: ${missing[*]}" >&2
    if [ "$(id -u)" -ne 0 ]; then
        if ! command -v sudo >/dev/null; then
            echo "error: there is no sudo here. As root, run: apt-get install ${missing[*]}" >&2
            return 1
        fi
        sudo=(sudo)
    fi
    "${sudo[@]}" apt-get update -qq >&2 || echo "Some package lists are stale; going on." >&2
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}
