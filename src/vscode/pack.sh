#!/bin/sh
# pack.sh VSIX TARGET PROGRAM writes a .vsix, which is a zip file with two XML files at its top.
#
# PROGRAM is a folder or a download that has hilo and its workbench. TARGET is its name in dist.mk,
# or `universal`. vscode.mk sets VERSION, and EXTENSION: the folder that every target shares.
set -eu
vsix=$1
platform=$(echo "$2" | sed 's/macos/darwin/; s/windows/win32/; s/x86_64/x64/')
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
folder=$scratch/vsix
mkdir "$folder"
cp -R "$EXTENSION" "$folder/extension"

case $3 in
*.zip) unzip -q "$3" -d "$scratch" && mv "$scratch"/hilo-* "$folder/extension/bin" ;;
*.tar.gz) tar -x -f "$3" -C "$scratch" && mv "$scratch"/hilo-* "$folder/extension/bin" ;;
*) cp -R "$3" "$folder/extension/bin" ;;
esac

cp src/vscode/content-types.xml "$folder/[Content_Types].xml"
sed "s/@VERSION@/$VERSION/; s/@PLATFORM@/$platform/" src/vscode/vsixmanifest.xml \
    > "$folder/extension.vsixmanifest"
chmod -R u+w,go-w,a+rX "$folder"
(cd "$folder" && zip -q -r -X -D "$scratch/packed.zip" .)
mv "$scratch/packed.zip" "$vsix"
echo "  PACK $vsix"
