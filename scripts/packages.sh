# Sourced by the other scripts: installs missing system packages on Debian and Ubuntu, and names them elsewhere.

BUILD_PACKAGES="gcc libc6-dev pkg-config libudev-dev libasound2-dev"
RUN_PACKAGES="libvulkan1 mesa-vulkan-drivers libx11-xcb1 libxkbcommon-x11-0 libxcursor1 libxi6 libxrandr2"
TEST_PACKAGES="vulkan-validationlayers xvfb xauth xdotool x11-xkb-utils openbox weston wl-clipboard fonts-noto-cjk fonts-noto-color-emoji"

need_cargo() {
    command -v cargo >/dev/null && return
    PATH="$HOME/.cargo/bin:$PATH"
    command -v cargo >/dev/null && return
    echo "error: cargo was not found; install Rust from https://rustup.rs" >&2
    exit 1
}

# need_packages NAME...
need_packages() {
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        case $(uname -s) in
            Linux) echo "note: if this fails, install your system's counterparts of these Debian packages: $*" >&2 ;;
            Darwin) echo "note: Vulkan on macOS needs MoltenVK, which comes with the Vulkan SDK" >&2 ;;
        esac
        return
    fi
    missing=
    for package in "$@"; do
        dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' || missing="$missing $package"
    done
    [ -n "$missing" ] || return 0
    echo "Installing:$missing" >&2
    as_root=
    [ "$(id -u)" = 0 ] || as_root=sudo
    # One unreachable source fails the update, while the packages may still be had from the others.
    $as_root apt-get update -qq >&2 || true
    if ! $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing >&2; then
        echo "error: could not install them; as root, run: apt-get install$missing" >&2
        exit 1
    fi
}
