#!/bin/sh
# in-chroot.sh ROOT COMMAND... runs COMMAND with ROOT as /, and stays in the working folder.
# Anyone but root needs a user namespace for that.
root=$1
shift
if [ "$(id -u)" != 0 ]; then
    set -- --map-root-user "$@"
fi
exec unshare --root="$root" --wd="$PWD" "$@"
