"""What make installs, and how it finds the libraries on systems other than this one."""
import os
import re
import shutil

import pytest

from harness import ROOT, Result, Workspace

PKG_CONFIG = shutil.which("pkg-config")


def stand_in(work: Workspace, name: str, script: str) -> None:
    """Makes a command that `make` below finds before the machine's own."""
    work.write(f"bin/{name}", f"#!/bin/sh\n{script}\n").chmod(0o755)


def make(work: Workspace, *arguments: str) -> Result:
    return work.execute("env", "-i", f"PATH={work.folder}/bin:{os.environ['PATH']}", "make", "-C",
                        ROOT, f"BUILD={work.folder}/build", *arguments)


def planned(work: Workspace, *goals: str) -> str:
    result = make(work, "--dry-run", *goals)
    assert result.status == 0, result.stderr
    return result.stdout


def packages_in(plan: str) -> set[str]:
    [line] = re.findall(r"--no-install-recommends (.*);", plan)
    return set(line.split())


def test_setup_installs_only_what_the_goals_need(work: Workspace) -> None:
    running, testing = planned(work, "setup", "run"), planned(work, "setup", "test")
    assert {name for name in packages_in(running) if not name.endswith("-dev")} == \
        {"gcc", "pkg-config"}
    assert packages_in(testing) >= packages_in(running) | {"python3-pytest", "spim", "clang-tidy"}
    assert not packages_in(testing) & {"wine", "chromium-headless-shell"}
    assert "micromamba" not in running + testing


def test_plain_make_installs_nothing(work: Workspace) -> None:
    assert "apt-get" not in planned(work)


def test_a_mac_is_asked_for_nothing_that_only_gnu_has(work: Workspace) -> None:
    stand_in(work, "uname", "echo Darwin")
    stand_in(work, "brew", "echo /opt/homebrew")
    plan = planned(work, "setup", "install")
    assert "brew install" in plan and "/opt/homebrew/opt/readline/lib/pkgconfig" in plan
    assert "-exported_symbol '_hilo_*'" in plan
    assert re.findall(r"objcopy|apt-get|dpkg|install [^\n&]*-[Dt] |sed -i", plan) == []


def link_flags(work: Workspace) -> list[str]:
    result = make(work, f"{work.folder}/build/link-flags")
    assert result.status == 0, result.stderr
    return work.read("build/link-flags").decode().split()


def test_the_libraries_are_static_where_they_can_be(work: Workspace) -> None:
    flags = link_flags(work)
    assert flags.index("-Wl,-Bstatic") < flags.index("-lreadline") < flags.index("-Wl,-Bdynamic")


def test_the_libraries_are_shared_where_one_has_no_static_form(work: Workspace) -> None:
    stand_in(work, "pkg-config", f'[ "$1" = --static ] && echo -lgone; {PKG_CONFIG} "$@"')
    flags = link_flags(work)
    assert "-lreadline" in flags and "-Wl,-Bstatic" not in flags and "-lgone" not in flags


@pytest.mark.parametrize("command, script, named", [
    ("cc", "exit 127", "a C compiler"),
    ("pkg-config", "exit 127", "pkg-config"),
    ("pkg-config", f'[ "$2" != jansson ] && {PKG_CONFIG} "$@"', "the library jansson"),
])
def test_what_is_missing_is_named(work: Workspace, command: str, script: str, named: str) -> None:
    stand_in(work, command, script)
    result = make(work)
    assert result.status != 0 and f"hilo needs {named}" in result.stderr
    assert "CC " not in result.stdout
