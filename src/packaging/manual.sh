#!/bin/sh
# Writes the manual page. Each command's part is its own --help, so the two cannot disagree.
set -eu
hilo=$1

as_roff() {
    sed 's/\\/\\e/g; s/-/\\-/g; s/^/\\\&/'
}

cat <<END
.TH HILO 1 "" "$("$hilo" --version)" "User Commands"
.SH NAME
hilo \- MIPS32 toolchain and cycle-level simulator
.SH SYNOPSIS
.B hilo
.I COMMAND
.RI [ OPTION ...]
.IR FILE ...
.SH DESCRIPTION
hilo assembles, links, runs, debugs, times and grades MIPS32 programs.
It takes programs written for SPIM, MARS and gcc unchanged.
A FILE is source, an object, an archive, a shared library or an executable, told by its content.
With no COMMAND, it runs the files.
END

for command in $("$hilo" --help | sed -n 's/^  \([a-z]*\)   *[A-Z].*/\1/p'); do
    printf '.SH "HILO %s"\n.nf\n' "$(echo "$command" | tr '[:lower:]' '[:upper:]')"
    "$hilo" "$command" --help | as_roff
    echo .fi
done

cat <<END
.SH "EXIT STATUS"
The program's own, if it ended normally.
.TP
.B 1
A file did not assemble, link or load, or a test failed.
.TP
.B 2
Wrong usage.
.TP
.B 124
A limit stopped the program.
.TP
.B 125
A fault stopped it, or \-\-check found something.
.SH ENVIRONMENT
.TP
.B NO_COLOR
Turns colour off.
.SH "SEE ALSO"
The manual and the examples are in share/doc/hilo, under the prefix that hilo was installed in.
END
