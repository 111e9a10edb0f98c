#!/bin/sh
# fetch-sources.sh FOLDER PACKAGE[=VERSION]...
#
# Downloads Debian's source packages into FOLDER. Most machines list only binary packages, so apt
# gets a copy of the machine's list that asks for sources, and keeps all its state in that copy.
set -eu
mkdir -p "$1"
cd "$1"
shift

apt=$(mktemp -d)
trap 'rm -rf "$apt"' EXIT
mkdir -p "$apt/sources" "$apt/lists/partial" "$apt/cache"

for list in /etc/apt/sources.list /etc/apt/sources.list.d/*.list /etc/apt/sources.list.d/*.sources; do
    if [ -f "$list" ]; then
        sed '/^deb-src[[:space:]]/d; s/^deb[[:space:]]/deb-src /; s/^Types:.*/Types: deb-src/' \
            "$list" > "$apt/sources/${list##*/}"
    fi
done

cat > "$apt/apt.conf" <<END
Dir::Etc::SourceList "/dev/null";
Dir::Etc::SourceParts "$apt/sources";
Dir::State::Lists "$apt/lists";
Dir::Cache "$apt/cache";
APT::Sandbox::User "$(id -un)";
#clear APT::Update::Pre-Invoke;
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
END

apt-get -qq -c "$apt/apt.conf" update
for package; do
    case $package in *=*)
        if ! apt-cache -c "$apt/apt.conf" showsrc --only-source "${package%=*}" |
            grep -qxF "Version: ${package#*=}"; then
            echo "warning: Debian has replaced $package, which is installed here, so its newer source" \
                "is taken. Upgrade this machine's packages before you make a release" >&2
            package=${package%=*}
        fi
    esac
    apt-get -qq -c "$apt/apt.conf" source --only-source --download-only "$package"
done
