#!/bin/sh
# Makes sure of a JDK, 11 or newer: installs one if it may, or stops with the command that does.
set -u

have_jdk() {
    javac=javac
    [ -x "${JAVA_HOME:-}/bin/javac" ] && [ -n "${JAVA_HOME:-}" ] && javac="$JAVA_HOME/bin/javac"
    "$javac" --release 11 -version >/dev/null 2>&1
}
have() { command -v "$1" >/dev/null 2>&1; }

have_jdk && exit 0

if have apt-get; then
    install="apt-get update && apt-get install -y default-jdk"
elif have dnf; then
    install="dnf install -y java-21-openjdk-devel"
elif have pacman; then
    install="pacman -S --noconfirm jdk-openjdk"
elif have apk; then
    install="apk add openjdk17-jdk"
elif have brew; then
    echo "A JDK, 11 or newer, is needed. Run: brew install --cask temurin" >&2
    exit 1
else
    echo "A JDK, 11 or newer, is needed. With conda, run: conda install -c conda-forge openjdk" >&2
    echo "Or download one from https://adoptium.net and put its bin folder on PATH." >&2
    exit 1
fi

if [ "$(id -u)" = 0 ]; then
    sh -c "$install"
elif have sudo && sudo -n true 2>/dev/null; then
    sudo -n sh -c "$install"
fi
have_jdk && exit 0

echo "A JDK, 11 or newer, is needed. Run: sudo sh -c '$install'" >&2
echo "If one is installed already, point JAVA_HOME at it." >&2
exit 1
