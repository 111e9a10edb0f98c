#!/bin/sh
# pack.sh TARGET EXECUTABLE    writes one download
# pack.sh sources              writes the archive of all the sources that went into the downloads
#
# dist.mk sets VERSION, DIST (the folder to write in), PAGE and THIRD_PARTY.
set -eu
target=$1
name=hilo-$VERSION-$target
mkdir -p "$DIST"
scratch=$(mktemp -d "$DIST/.packing.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
folder=$scratch/$name
mkdir "$folder"

# copy_to FOLDER PATH... leaves out what tools and editors leave behind.
copy_to() {
    destination=$1
    shift
    tar -c -f "$scratch/copy.tar" --exclude=node_modules --exclude=__pycache__ \
        --exclude=.pytest_cache --exclude-backups "$@"
    mkdir -p "$destination"
    tar -x -f "$scratch/copy.tar" -C "$destination"
}

# The page ends with a comment that names the packages in it and gives their licences.
page_licences() {
    sed -n '/^This page contains /,/^-->/p' "$PAGE" | sed '$d'
}

add_licences() {
    licences=$folder/licences
    sources=$THIRD_PARTY/sources
    mkdir "$licences"
    sed "s/@VERSION@/$VERSION/" src/packaging/licences.txt > "$licences/README.txt"
    cp "$sources/zlib/LICENSE" "$licences/zlib.txt"
    cp "$sources/libpng1.6/LICENSE" "$licences/libpng.txt"
    cp "$sources/jansson/LICENSE" "$licences/jansson.txt"
    cp "$sources/libyaml/License" "$licences/libyaml.txt"
    cat "$sources"/pcre2/LICENCE* > "$licences/pcre2.txt"
    cp "$sources/libzip/LICENSE" "$licences/libzip.txt"
    page_licences > "$licences/workbench.txt"
    cat /usr/share/doc/wasi-libc/copyright /usr/share/common-licenses/Apache-2.0 \
        > "$licences/wasi-libc.txt"
    case $target in
    windows-*) cp /usr/share/doc/mingw-w64-common/copyright "$licences/mingw-w64.txt" ;;
    *) cp "$sources/readline/COPYING" "$licences/readline.txt" ;;
    esac
    case $target in linux-*)
        cat /usr/share/doc/libc6/copyright /usr/share/common-licenses/LGPL-2.1 > "$licences/glibc.txt"
    esac
}

fill_download() {
    install -m 755 "$1" "$folder"
    install -D -m 644 "$PAGE" "$folder/workbench/index.html"
    copy_to "$folder" README.md CHANGELOG.md CONTRIBUTING.md LICENSE docs examples
    add_licences
}

fill_sources() {
    copy_to "$folder" Makefile ./*.md LICENSE .ci .clang-* .github .gitignore docs examples include \
        src tests
    copy_to "$folder/third-party" -C "$THIRD_PARTY" downloads downloaded c-libraries \
        c-libraries-downloaded
    # shellcheck disable=SC2046 # Each package is a word.
    copy_to "$folder/third-party/workbench" -C src/web/node_modules \
        $(page_licences | sed -n '1s/^This page contains \(.*\)\.$/\1/p' | tr -d ,)
}

if [ "$target" = sources ]; then
    fill_sources
else
    fill_download "$2"
fi
chmod -R u+w,go-w,a+rX "$folder"

case $target in
windows-*)
    archive=$name.zip
    (cd "$scratch" && zip -q -r -X "$archive" "$name")
    ;;
*)
    archive=$name.tar.gz
    tar -c -z -f "$scratch/$archive" --sort=name --owner=0 --group=0 --numeric-owner \
        -C "$scratch" "$name"
    ;;
esac
mv "$scratch/$archive" "$DIST"
echo "  PACK $DIST/$archive"
