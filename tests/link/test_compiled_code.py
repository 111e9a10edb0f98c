"""What compilers ask of a linker: constructors, groups of sections, small data and ABIs."""
import re
from typing import List, Optional

import pytest

from harness import Workspace

GNU = "mipsel-linux-gnu-"
GCC = [GNU + "gcc"]
CLANG = ["clang", "--target=mipsel-linux-gnu", "-fno-addrsig"]
FORMS = ["text", "object", "our object"]
PRINTF = "int printf(const char *, ...);\n"


def compiled(work: Workspace, form: str, compiler: List[str], sources: dict[str, str]) -> List[str]:
    for name, text in sources.items():
        work.write(name, text)
    work.tool(*compiler, "-c" if form == "object" else "-S", *sources)
    stems = [name.split(".")[0] for name in sources]
    if form == "our object":
        for stem in stems:
            work.succeed("as", f"{stem}.s")
    return [stem + (".s" if form == "text" else ".o") for stem in stems]


def assert_runs_as_on_linux(work: Workspace, files: List[str],
                            their_files: Optional[List[str]] = None) -> str:
    work.tool(GNU + "g++", "-static", *(their_files or files), "-o", "theirs")
    theirs = work.execute("qemu-mipsel", "theirs", "word")
    work.succeed("ld", *files, "-o", "ours")
    for command in ["--check", *files], ["ours"]:
        ours = work.hilo("run", *command, "--", "word")
        assert (ours.stdout, ours.status, ours.stderr) == (theirs.stdout, theirs.status, "")
    return theirs.stdout


def announcer(name: str, attribute: str) -> str:
    return f'__attribute__(({attribute})) static void {name}(void) {{ printf("{name} "); }}\n'


def listed(section: str, *names: str) -> str:
    return ("".join(announcer(name, "used") for name in names)
            + f'__attribute__((used, section("{section}"), aligned(4))) '
            + f'static void (*{names[0]}_list[])(void) = {{{", ".join(names)}}};\n')


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("compiler, ending", [
    (GCC, "return 3"), (GCC + ["-O2", "-fno-pic"], "exit(4)"), (CLANG, "exit(5)"),
    (CLANG + ["-fno-use-init-array"], "return 6"), (GCC, "_exit(fflush(0) + 7)")])
def test_constructors_and_destructors_run_in_order(work: Workspace, form: str, compiler: List[str],
                                                   ending: str) -> None:
    files = compiled(work, form, compiler, {
        "a.c": PRINTF + "void exit(int), _exit(int); int atexit(void (*)(void)), fflush(void *);\n"
        + announcer("a", "constructor") + announcer("a200", "constructor(200)")
        + announcer("z", "destructor") + announcer("z200", "destructor(200)")
        + announcer("first", "used") + announcer("second", "used")
        + "int main(int count, char **words) {\n"
          '    printf("main:%s ", words[count - 1]);\n'
          f"    atexit(first); atexit(second); {ending};\n}}\n",
        "b.c": PRINTF + announcer("b", "constructor") + announcer("b101", "constructor(101)")
        + announcer("y", "destructor") + announcer("y1000", "destructor(1000)"),
        "c.c": PRINTF + listed(".preinit_array", "pre") + listed(".ctors", "c1", "c2")
        + listed(".dtors", "d1", "d2") + listed(".ctors.65385", "c150")})
    printed = assert_runs_as_on_linux(work, files)
    assert printed.startswith("pre b101 c150 a200 a b c2 c1 main:word ")


def test_a_hand_written_main_gets_its_constructors(work: Workspace) -> None:
    files = compiled(work, "object", GCC, {"a.c": "int n; void __attribute__((constructor)) "
                                                  "f(void) { n = 42; }\n"})
    work.tool(GNU + "ar", "rcs", "a.a", *files)
    main = "main: addiu $sp, $sp, -4\n lw $a0, n\n li $v0, 1\n syscall\n jr $ra\n"
    assert work.run(main, "a.a").stdout == "42"
    assert "nothing calls them" in work.run("__start: " + main, "a.o").stderr
    refused = work.hilo("ld", "--shared", "a.o", "-o", "a.so")
    assert refused.status == 1 and "constructors" in refused.stderr


SCALED = 'extern "C" ' + PRINTF + """
struct Scale {
    int factor;
    Scale() : factor(7) { printf("made "); }
    ~Scale() { printf(" gone"); }
} scale;
extern "C" int scaled(int a, int b, int c, int d, int e) { return scale.factor * (a+b+c+d+e); }
extern "C" int show() { printf("%d", scale.factor); return 0; }
int main() { return show(); }
"""


def test_constructors_run_before_a_chosen_entry(work: Workspace) -> None:
    files = compiled(work, "text", GCC, {"a.cc": SCALED})
    work.succeed("ld", *files, "--entry", "show", "-o", "linked")
    for words in ["--check", "--entry", "show", *files], ["linked"]:
        result = work.hilo("run", *words)
        assert (result.stdout, result.stderr, result.status) == ("made 7 gone", "", 0)


def test_startup_code_that_calls_the_constructors_is_left_to_do_so(work: Workspace) -> None:
    files = compiled(work, "object", GCC, {"a.c": PRINTF + announcer("f", "constructor")})
    start = "boot: lw $t9, __init_array_start\n jalr $t9\n li $v0, 10\n syscall\n"
    assert work.run(start, *files, "--entry", "boot").stdout == "f "


def test_constructors_run_in_each_kind_of_test(work: Workspace) -> None:
    files = compiled(work, "text", GCC, {"a.cc": SCALED})
    work.write("suite.yaml", """
        library: printf
        check: true
        tests:
          - {call: scaled, args: [1, 2, 3, 4, 5], expect: {$v0: 105}}
          - {call: show, set: {scale: 9}, stdout: "9"}
          - steps: [{call: show, stdout: "7"}, {call: show, stdout: "7"}]
          - {entry: show, stdout: made 7 gone}
          - {stdout: made 7 gone}
        """)
    assert "5 of 5 points" in work.hilo("test", "suite.yaml", *files).stdout


@pytest.mark.parametrize("attribute, first", [("constructor", "f"), ("destructor", "main")])
def test_the_debugger_opens_in_the_users_code(work: Workspace, attribute: str, first: str) -> None:
    files = compiled(work, "text", GCC, {
        "a.c": PRINTF + announcer("f", attribute) + "int main(void) {}\n"})
    assert f" in {first}, " in work.succeed("debug", *files).stdout.splitlines()[0]


SHARED_HEADER = 'extern "C" ' + PRINTF + """
inline int next() { static int count; return ++count; }
template <class T> struct Named {
    Named() { printf("made "); }
    ~Named() { printf("gone "); }
    virtual T twice(T x) { return x + x; }
    static Named one;
};
template <class T> Named<T> Named<T>::one;
"""


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("compiler", [GCC, CLANG])
def test_cpp_files_share_inline_functions(work: Workspace, form: str, compiler: List[str]) -> None:
    sources = {
        "a.cc": SHARED_HEADER + "int other();\nint main() { next(); int n = other();\n"
                                ' printf("%d %d ", n, Named<int>::one.twice(next())); }\n',
        "b.cc": SHARED_HEADER + "int other() { return Named<int>::one.twice(next()); }\n"}
    files = compiled(work, form, compiler, sources)
    # GNU as refuses the .cfi_personality that newer clang writes.
    their_files = compiled(work, "object", compiler, sources) if form == "text" else files
    assert assert_runs_as_on_linux(work, files, their_files) == "made 4 6 gone "


@pytest.mark.parametrize("assembler", [None, "hilo", "gas"])
@pytest.mark.parametrize("text, table", [
    ('.text.f,"axG",@progbits,f,comdat', '.init_array,"awG",@init_array,f,comdat'),
    ('.gnu.linkonce.t.f,"ax"', None)])
def test_only_the_first_copy_of_a_group_is_linked(work: Workspace, assembler: str, text: str,
                                                  table: str) -> None:
    files = []
    for name, step in ("a", 1), ("b", 10):
        work.write(f"{name}.s", f".module arch=mips32r2\n.comm n, 4\n.section {text}\n.globl f\n"
                   f"f: lw $2, n\n addiu $2, $2, {step}\n sw $2, n\n jr $31\n"
                   + (f".section {table}\n.word f\n" if table else "")
                   + (".text\n.globl main\nmain: j f\n" if name == "b" else ""))
        if assembler == "hilo":
            work.succeed("as", f"{name}.s")
        elif assembler == "gas":
            work.tool(GNU + "as", f"{name}.s", "-o", f"{name}.o")
        files.append(name + (".o" if assembler else ".s"))
    assert work.hilo("run", *files).status == (2 if table else 1)
    if assembler:
        assert work.tool(GNU + "ld", "-e", "main", *files).stderr == ""
        assert work.tool(GNU + "readelf", "-a", "a.o").stderr == ""


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("compiler", [GCC + ["-G8"], GCC + ["-G64", "-O2", "-fcommon"],
                                      CLANG + ["-G8", "-mgpopt", "-fcommon"]])
def test_small_data_is_near_gp(work: Workspace, form: str, compiler: List[str]) -> None:
    files = compiled(work, form, compiler + ["-fno-pic", "-mno-abicalls"], {
        "a.c": "static int n; static char big[100000], few[40]; int shared; extern short other;\n"
               "void add(int x) { static double d; d += x; n += d; big[x]++; few[x]++; }\n"
               "int main(void) { add(3); add(3);\n"
               "    return n + ++shared + other + big[3] + few[3]; }\n",
        "b.c": "short other = 20;\n"})
    assert work.hilo("run", *files).status == 34


SUM = PRINTF + """volatile float f[4] = {1.5, 2.25, 4, 10};
int main(void) { float a = f[0], b = f[1], c = f[2], d = f[3]; printf("%f", a + b + c + d); }
"""


@pytest.mark.parametrize("form", FORMS + ["executable", "executable with no sections"])
@pytest.mark.parametrize("flags", [["-mfp64", "-modd-spreg"], ["-mfp64", "-mno-odd-spreg"]])
def test_64_bit_fpu_registers_are_refused(work: Workspace, form: str, flags: List[str]) -> None:
    files = compiled(work, form if form in FORMS else "object", GCC + ["-O2", *flags], {"a.c": SUM})
    if form not in FORMS:
        work.tool(*GCC, "-static", *files, "-o", "program")
        files = ["program"]
    if "no sections" in form:
        contents = work.read("program")
        work.write("program", contents[:48] + bytes(4) + contents[52:])  # e_shnum and e_shstrndx
    result = work.hilo("run", *files)
    assert result.status != 0 and result.stdout == "" and "-mfp64" in result.stderr


def test_an_attribute_alone_can_ask_for_64_bit_registers(work: Workspace) -> None:
    assert "-mfp64" in work.run(".gnu_attribute 4, 6\nmain: mtc1 $0, $f1\n jr $ra\n").stderr
    assert work.run(".gnu_attribute 4, 5\nmain: mtc1 $0, $f1\n jr $ra\n").status == 0


def test_an_fp64_executable_with_no_arithmetic_runs(work: Workspace) -> None:
    work.write("a.c", PRINTF + 'int main(void) { printf("%d", 7); }\n')
    work.tool(*GCC, "-static", "-mfp64", "a.c", "-o", "program")
    assert work.succeed("run", "program").stdout == "7"


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("flag", ["-msoft-float", "-msingle-float"])
def test_a_double_is_not_passed_in_the_wrong_registers(work: Workspace, form: str,
                                                       flag: str) -> None:
    files = compiled(work, form, GCC + [flag, "-mfp32", "-fno-builtin"], {
        "a.c": PRINTF + 'double sqrt(double);\nint main(void) { printf("%f", sqrt(4)); }\n',
        "b.c": PRINTF + 'int main(void) { printf("%.1f", 4.5); }\n'})
    result = work.hilo("run", files[0])
    assert result.status != 0 and re.search(f"{flag}, so it cannot call sqrt", result.stderr)
    assert work.succeed("run", files[1]).stdout == "4.5"


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("flag", ["-msoft-float", "-msingle-float"])
def test_a_missing_float_helper_is_put_down_to_the_option(work: Workspace, form: str,
                                                          flag: str) -> None:
    result = work.hilo("run", *compiled(work, form, GCC + [flag, "-mfp32"], {
        "a.c": "volatile double x = 3;\nint main(void) { return x * x > 2; }\n"}))
    assert result.status != 0 and f"compile without {flag}" in result.stderr
    assert "link with gcc" not in result.stderr


@pytest.mark.parametrize("form", FORMS)
def test_compiled_code_is_told_where_to_get_a_missing_routine(work: Workspace, form: str) -> None:
    result = work.hilo("run", *compiled(work, form, GCC, {
        "a.c": 'char *getenv(const char *);\nint main(void) { return !getenv("A"); }\n'}))
    assert "getenv is undefined" in result.stderr and "link with gcc" in result.stderr
    assert "gcc" not in work.run("main: jal getenv\n").stderr


@pytest.mark.parametrize("form", ["text", "object"])
@pytest.mark.parametrize("flags, advice", [
    (["-mabi=eabi", "-mno-abicalls", "-fno-pic", "-mfp32"], "-mabi=32"),
    (["-mabi=n32", "-march=mips64r2"], "-mabi=32"), (["-mabi=64", "-march=mips64r2"], "-mabi=32"),
    (["-march=mips32r6"], "-march=mips32r2"), (["-mips16"], "-mno-mips16"),
    (["-mmicromips"], "-mno-micromips"), (["-mnan=2008"], "-mnan=legacy")])
def test_other_abis_get_one_message(work: Workspace, form: str, flags: List[str],
                                    advice: str) -> None:
    result = work.hilo("run", *compiled(work, form, GCC + flags, {"a.c": SUM.replace("float", "int")
                                        if "-mips16" in flags else SUM}))
    assert result.status != 0 and result.stdout == ""
    assert advice in result.stderr and result.stderr.count("error") == 1


@pytest.mark.parametrize("form", FORMS)
def test_a_sections_flags_outrank_the_start_of_its_name(work: Workspace, form: str) -> None:
    files = compiled(work, form, GCC, {
        "a.c": '__attribute__((section(".textures"))) int a = 1;\n'
               '__attribute__((section(".comments"))) int b = 2;\n'
               '__attribute__((section(".database"))) int main(void) { return ++a + ++b; }\n'})
    assert work.hilo("run", *files).status == 5


@pytest.mark.parametrize("form", ["text", "object"])
def test_a_file_for_link_time_optimisation_is_refused(work: Workspace, form: str) -> None:
    files = compiled(work, form, GCC + ["-flto"], {"a.c": "int main(void) { return 5; }\n"})
    for result in work.run("helper: jr $ra\n", *files), work.hilo("run", *files):
        assert result.status != 0 and "without -flto" in result.stderr


def test_names_declared_among_the_debug_sections_count(work: Workspace) -> None:
    files = compiled(work, "text", CLANG + ["-g"], {
        "a.c": 'int real(void) { return 5; }\nint alias(void) __attribute__((alias("real")));\n'
               "int absent(void) __attribute__((weak));\n"
               "int main(void) { return absent ? absent() : alias(); }\n"})
    assert work.hilo("run", *files).status == 5


@pytest.mark.parametrize("form", ["text", "object"])
@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_a_plain_jal_can_call_clangs_position_independent_code(work: Workspace, form: str,
                                                               level: str) -> None:
    files = compiled(work, form, CLANG + [level, "-fPIC"], {
        "a.c": "int t[] = {1, 2, 30};\nint f(int n) { return n < 2 ? n : t[n] + f(n - 1); }\n"})
    main = "main: li $a0, 2\n jal f\n move $a0, $v0\n li $v0, 17\n syscall\n"
    assert work.run(main, *files).status == 31


@pytest.mark.parametrize("form", ["text", "object"])
@pytest.mark.parametrize("compiler", [GCC, CLANG])
def test_cpp_needs_no_other_library(work: Workspace, form: str, compiler: List[str]) -> None:
    files = compiled(work, form, compiler, {"a.cc": 'extern "C" ' + PRINTF + """
        struct Shape { virtual int area() = 0; virtual ~Shape() { printf("gone "); } };
        struct Square : Shape { int n; Square(int n) : n(n) {} int area() { return n * n; } };
        int first(int n) { static Square kept(n); return kept.area(); }
        int main() {
            Square local(2);
            Shape *shape = new Square(3);
            int *numbers = new int[2]{first(4), first(5)};
            printf("%d %d %d ", shape->area(), numbers[0], numbers[1]);
            delete shape;
            delete[] numbers;
        }"""})
    result = work.succeed("run", "--check", *files)
    assert (result.stdout, result.stderr) == ("9 16 16 gone gone gone ", "")
