#!/bin/sh
# find-libraries.sh MODULE...
#
# Prints the flags that link hilo with those pkg-config modules, or says what is missing.
# CC and PKG_CONFIG are commands, perhaps of several words. The module that LOADED names must be
# there too, but it is not linked: hilo loads it when it is needed.
set -eu

missing() {
    echo "hilo needs $1. 'make setup' installs it on Debian, Ubuntu and macOS;" \
        "for other systems, see docs/installing.md" >&2
    exit 1
}

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
echo 'int main(void) { return 0; }' > "$scratch/empty.c"

# shellcheck disable=SC2086 # Each flag is a word.
links_with() {
    $CC "$scratch/empty.c" -o "$scratch/empty" $1 > /dev/null 2>&1
}

links_with "" || missing "a C compiler"
$PKG_CONFIG --version > /dev/null 2>&1 || missing pkg-config
for module; do
    $PKG_CONFIG --exists "$module" || missing "the library $module, with its headers"
    shift
    [ "$module" = "${LOADED-}" ] || set -- "$@" "$module"
done
system="-lm${LOADED:+ -ldl}"

# Loading the libraries at run time would take longer than most programs do. So they are linked
# statically where the system has them in that form. The C library's own parts stay shared.
static=
for flag in $($PKG_CONFIG --static --libs "$@"); do
    case $flag in
    -lm | -ldl | -lpthread | -pthread) ;;
    *) static="$static $flag" ;;
    esac
done
static="-Wl,-Bstatic$static -Wl,-Bdynamic $system"

if links_with "-u readline -u png_create_write_struct -u json_dumps $static"; then
    echo "$static"
else
    echo "$($PKG_CONFIG --libs "$@") $system"
fi
