"""Dynamically linked executables: their loader, their libraries and their environment."""
import json

from harness import Workspace
from linux_programs import compile_c, on_qemu

CXX = r"""
#include <fstream>
#include <iostream>
struct Noisy { ~Noisy() { std::cout << "unwound\n"; } };
int main() {
    std::string word;
    std::cin >> word;
    std::ofstream("out.txt") << word;
    try { Noisy noisy; word.at(99); } catch (std::exception &error) { std::cout << error.what(); }
    std::cout << std::ifstream("out.txt").rdbuf() << 2.5 << std::endl;
    return 4;
}
"""


def test_streams_and_exceptions_work_as_on_qemu(work: Workspace) -> None:
    work.write("main.cpp", CXX)
    work.tool("mipsel-linux-gnu-g++", "main.cpp", "-o", "main")
    expected = on_qemu(work, stdin="word")
    assert expected.status == 4
    assert work.hilo("run", "main", stdin="word") == expected
    work.write("suite.yaml", json.dumps({"program": "main", "tests": [
        {"stdin": "word", "stdout": expected.stdout, "status": 4},
        {"limits": {"steps": 1000000}, "fault": "steps"}]}))
    work.succeed("test", "suite.yaml")


def test_the_environment_has_only_what_is_given(work: Workspace) -> None:
    compile_c(work, "int main(void) { for (char **each = environ; *each; each++) puts(*each); }",
              "-no-pie")
    assert work.succeed("run", "main").stdout == ""
    given = work.succeed("run", "--env", "A=1", "--env", "AB=x=y, z", "--env", "A=", "main")
    assert given.stdout == "A=\nAB=x=y, z\n"
    work.write("suite.yaml", json.dumps({"program": "main", "env": "A=1", "tests": [
        {"stdout": "A=1\n"}, {"env": ["B=2", "C=3"], "stdout": "A=1\nB=2\nC=3\n"}]}))
    work.succeed("test", "suite.yaml")


def test_calls_into_a_library_leave_the_debugger_and_the_checker_right(work: Workspace) -> None:
    compile_c(work, """static void nothing(int number) {}
static int show(const char *text) { return puts(text); }
int main(void) {
    signal(SIGUSR1, nothing), raise(SIGUSR1);
    return show("shown") < 0;
}""", "-g")
    assert work.succeed("run", "--check", "main").stderr == ""
    work.write("suite.yaml", "tests: [{check: true}]")
    work.succeed("test", "suite.yaml", "main")
    shown = work.succeed("debug", "main", stdin="break puts\ncontinue\nbt\nfinish\n").stdout
    assert "#1  show at" in shown and "#2  main at" in shown and "Returned with $v0 = 6" in shown


def test_a_missing_sysroot_is_explained(work: Workspace) -> None:
    compile_c(work, "int main(void) { return 9; }")
    result = work.hilo("run", "--sysroot", "nowhere", "main")
    assert result.status == 1
    assert all(word in result.stderr for word in ("nowhere", "libc6-mipsel-cross", "-static"))
    assert work.hilo("run", "--sysroot", "/usr/mipsel-linux-gnu/", "main").status == 9
    work.write("suite.yaml", json.dumps({"program": "main", "tests": [
        {"status": 9}, {"sysroot": "nowhere", "fault": "build"}]}))
    work.succeed("test", "suite.yaml")


def test_a_library_of_ones_own_is_found_and_has_lines(work: Workspace) -> None:
    work.write("lib/first.c", "int first(int *list) {\n    return *list;\n}\n")
    work.tool("mipsel-linux-gnu-gcc", "-g", "-shared", "-fPIC", "lib/first.c", "-o",
              "lib/libfirst.so")
    source = "int main(int argc, char **argv) {\n    return first(argc > 1 ? 0 : &argc);\n}\n"
    compile_c(work, source, "-g", "-Llib", "-lfirst")
    missing = work.hilo("run", "main")
    assert missing.status == 1
    assert "libfirst.so" in missing.stderr and "--env LD_LIBRARY_PATH=" in missing.stderr
    assert "not a program" in work.hilo("run", "lib/libfirst.so").stderr
    fault = work.hilo("run", "--env", "LD_LIBRARY_PATH=lib", "main", "--", "null").stderr
    assert "first.c:2: error: lw cannot load" in fault and "main.c:2 in main" in fault

    compile_c(work, source, "-g", "-Llib", "-lfirst", "-Wl,-rpath,$ORIGIN/lib")
    shown = work.succeed("debug", "main", stdin="break first\nrun\nbacktrace\ncontinue\n").stdout
    assert "first.c:" in shown and "main.c:2" in shown and "status 1" in shown
