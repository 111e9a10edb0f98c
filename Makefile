# make          builds build/hilo
# make setup    installs the packages that building needs, and those that the other goals named with
#               it need: `make setup test` installs the tools for testing too
# make run      assembles, links and runs a two-file example
# make test     runs the tests; with SANITIZE=1, under ASan and UBSan
# make lint     checks formatting and runs the linters; `make format` mends the formatting
# make bench    times hilo beside its peers
# make coverage says which lines of src/ the tests run
#
# The files included at the end add `install`, `deb`, `dist`, `web`, `vscode` and `fuzz`.

PACKAGING := src/packaging
PLATFORM := posix
ON_MACOS := $(filter Darwin,$(shell uname -s))
# Whatever needs a package waits for these.
SETUP := $(filter setup setup-web setup-vscode,$(MAKECMDGOALS))
# Where `setup` puts the tools that Debian lacks.
TOOLS_FOLDER := build/tools
ZIG ?= $(TOOLS_FOLDER)/bin/zig
ifdef CROSS
include $(PACKAGING)/cross.mk
endif

BUILD := build$(if $(SANITIZE),/sanitize)$(if $(CROSS),/$(CROSS))
HILO := $(BUILD)/hilo$(EXE)
ENGINE := $(BUILD)/engine.a
LIBRARY := $(BUILD)/libhilo.a
PYTEST ?= pytest-3
JOBS := $(shell nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)
MAKEFLAGS += $(if $(filter 0,$(MAKELEVEL)),-j$(JOBS)) --no-print-directory

CFLAGS ?= -O2 -g
PROJECT_FLAGS := -std=c11 -D_GNU_SOURCE -Iinclude -Isrc -I$(BUILD)/embedded -Wall -Wextra
# The host must round each floating-point operation by itself, as MIPS does.
CODE_FLAGS := -ffp-contract=off -fno-math-errno $(if $(WERROR),-Werror)
ifdef SANITIZE
SANITIZERS := -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all -DHILO_SANITIZED
CFLAGS := -O1 -g1
endif

MODULES := libpng zlib jansson yaml-0.1 libpcre2-8 readline libzip
# src/cli/class/libzip.c says why libzip is loaded late, where it is not linked.
ifeq ($(CROSS)$(ON_MACOS),)
LOADED_MODULES := libzip
else
CODE_FLAGS += -DHILO_LINKS_LIBZIP
endif
PKG_CONFIG ?= pkg-config
ifneq ($(ON_MACOS),)
# Homebrew hides its readline, because macOS has another library of that name.
PKG_CONFIG := env PKG_CONFIG_PATH=$(PKG_CONFIG_PATH):$(shell brew --prefix)/opt/readline/lib/pkgconfig \
              $(PKG_CONFIG)
endif
# These two are worked out late, since `setup` may have to install the libraries first.
LIBRARY_HEADERS = $(shell $(PKG_CONFIG) --cflags-only-I $(MODULES))
LIBRARIES = $(shell cat $(BUILD)/link-flags)
LIBRARIES_FOUND := $(BUILD)/link-flags
LINK = $(CC) $(SANITIZERS) $(LDFLAGS) -o $@ $(filter-out %.a,$^) $(filter %.a,$^) $(LIBRARIES)

CLI_SOURCES := $(wildcard src/cli/*.c src/cli/*/*.c)
ENGINE_SOURCES := $(filter-out src/cli/% src/web/% src/vscode/% src/platform/% $(PACKAGING)/%, \
                    $(wildcard src/*/*.c src/*/*/*.c)) \
                  $(wildcard src/platform/*.c src/platform/$(PLATFORM)/*.c)
# The debugger's shell and gdb stub do no I/O, so unit tests and fuzz targets can link them.
DEBUGGER_FRONT_ENDS := $(wildcard src/cli/debugger/shell*.c src/cli/gdb/gdb_stub*.c) \
                       src/cli/debugger/value_format.c
WINDOWS_SOURCES := $(wildcard src/platform/windows/*.c)
UNIT_SOURCES := $(wildcard tests/*/test_*.c)
# A C file in tests/support/ is linked into every unit test.
SUPPORT_SOURCES := $(wildcard tests/support/*.c)
C_SOURCES := $(CLI_SOURCES) $(ENGINE_SOURCES) $(UNIT_SOURCES) $(SUPPORT_SOURCES) \
             $(wildcard tests/fuzz/*.c examples/*/*.c $(PACKAGING)/*/*.c)
C_FILES := $(C_SOURCES) $(WINDOWS_SOURCES) $(wildcard tests/bench/c/*.c) \
           $(filter-out src/web/%,$(wildcard include/*.h include/*/*.h src/*/*.h src/*/*/*.h tests/*/*.h))
EMBEDDED := $(patsubst src/%,$(BUILD)/embedded/%.bytes,$(wildcard src/*/*.s src/*/*/*.s src/board/*.yaml))
UNITS := $(UNIT_SOURCES:%.c=$(BUILD)/%)
objects = $(1:%.c=$(BUILD)/%.o)

.PHONY: all run test test-units test-programs lint format coverage bench clean
.SECONDARY:
.DELETE_ON_ERROR:

all: $(HILO)

include $(PACKAGING)/libraries/libraries.mk

# ---- Building ----

$(HILO): $(call objects,$(CLI_SOURCES)) $(ENGINE) $(CROSS_LIBRARIES)
	@echo "  LINK $@"
	@$(LINK)

$(ENGINE): $(call objects,$(ENGINE_SOURCES))
	@rm -f $@
	@$(AR) qcs $@ $^

# One object, of src/api/ and what that needs, in which only the names of <hilo.h> are global.
$(LIBRARY): $(call objects,$(wildcard src/api/*.c)) $(ENGINE)
ifneq ($(ON_MACOS),)
	@$(LD) -r -exported_symbol '_hilo_*' -o $(@:.a=.o) $^
else
	@$(CC) -r -nostdlib -o $(@:.a=.o) $^
	@objcopy --wildcard --keep-global-symbol='hilo_*' $(@:.a=.o)
endif
	@rm -f $@
	@$(AR) rcs $@ $(@:.a=.o)

$(BUILD)/%.o: %.c | $(LIBRARIES_FOUND) $(EMBEDDED)
	@mkdir -p $(@D)
	@echo "  CC $<"
	@$(CC) $(PROJECT_FLAGS) $(LIBRARY_HEADERS) $(CODE_FLAGS) $(SANITIZERS) $(CPPFLAGS) $(CFLAGS) \
	    -MMD -MP -c -o $@ $<

# MIPS assembly and boards that are built into hilo, as the bytes of an array.
$(BUILD)/embedded/%.bytes: src/%
	@mkdir -p $(@D)
	@od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g' > $@

$(BUILD)/link-flags: | $(SETUP)
	@mkdir -p $(@D)
	@CC="$(CC) $(LDFLAGS)" PKG_CONFIG="$(PKG_CONFIG)" LOADED="$(LOADED_MODULES)" \
	    sh $(PACKAGING)/find-libraries.sh $(MODULES) > $@

-include $(C_SOURCES:%.c=$(BUILD)/%.d)

EXAMPLE := examples/linking/two-files

run: $(HILO)
	$(HILO) as $(EXAMPLE)/main.s -o $(BUILD)/main.o
	$(HILO) as $(EXAMPLE)/gcd.s -o $(BUILD)/gcd.o
	$(HILO) ld $(BUILD)/main.o $(BUILD)/gcd.o -o $(BUILD)/example
	$(HILO) run $(BUILD)/example

clean:
	rm -rf build

# ---- Checking ----

test: test-programs

$(UNITS): %: %.o $(call objects,$(SUPPORT_SOURCES)) $(ENGINE)
	@$(LINK) -lcmocka

$(BUILD)/tests/debug/test_debugger_inputs: $(call objects,$(DEBUGGER_FRONT_ENDS))

test-units: $(UNITS)
	@for unit in $(UNITS); do $$unit > $$unit.log 2>&1 || { cat $$unit.log; exit 1; }; done
	@echo "units: $$(cat $(UNITS:=.log) | grep -c '\[ *OK \]') passed, 0 failed"

test-programs: $(HILO) test-units test-fuzz-inputs
	$(HILO) test examples
	HILO=$(HILO) $(PYTEST) -q -n $(JOBS) tests

# The analyzer follows pointers all over its heap, and takes a fifth less time with huge pages.
$(BUILD)/%.tidy: export GLIBC_TUNABLES := glibc.malloc.hugetlb=1

$(BUILD)/%.tidy: %.c $(BUILD)/%.o .clang-tidy
	@clang-tidy --quiet $< -- $(PROJECT_FLAGS) $(LIBRARY_HEADERS) > $@ 2>&1 || { cat $@; exit 1; }

$(WINDOWS_SOURCES:%.c=$(BUILD)/%.tidy): $(BUILD)/%.tidy: %.c $(filter %.h,$(C_FILES)) .clang-tidy | $(SETUP)
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- $(PROJECT_FLAGS) --target=x86_64-w64-mingw32 > $@ 2>&1 || { cat $@; exit 1; }

lint: $(patsubst %.c,$(BUILD)/%.tidy,$(C_SOURCES) $(WINDOWS_SOURCES))
	@clang-format --dry-run --Werror $(C_FILES)
	flake8 --max-line-length 100 tests
	verilator --lint-only -Wall --timing examples/cpu/testbench.v examples/cpu/cpu.v
	shellcheck .ci/run $(wildcard $(PACKAGING)/*.sh $(PACKAGING)/*/*.sh $(PACKAGING)/*.bash tests/*/*.sh)

format: | $(SETUP)
	@clang-format -i $(C_FILES)

coverage: | $(SETUP)
	@find build/coverage -name '*.gcda' -delete 2>/dev/null || true
	@$(MAKE) test BUILD=build/coverage CFLAGS="-O1 -g --coverage -fprofile-update=atomic" LDFLAGS=--coverage
	gcovr --filter src/ --exclude src/web/ --fail-under-line 90 build/coverage

bench: $(HILO)
	HILO=$(HILO) python3 -B tests/bench/run.py $(BENCH)

include tests/fuzz/fuzz.mk src/web/web.mk
include $(PACKAGING)/setup.mk $(PACKAGING)/install.mk $(PACKAGING)/dist.mk
include src/vscode/vscode.mk
