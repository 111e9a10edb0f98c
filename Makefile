# make          builds build/hilo
# make setup    installs the Debian or Ubuntu packages that building and testing need
# make run      assembles, links and runs a two-file example
# make test     runs the tests; with SANITIZE=1, under ASan and UBSan
# make lint     checks formatting and runs the linters; `make format` mends the formatting
# make bench    times hilo beside its peers
# make coverage says which lines of src/ the tests run
#
# The files included at the end add `install`, `deb`, `web` and `fuzz`.

PACKAGING := src/packaging
PLATFORM := posix
ifdef CROSS
include $(PACKAGING)/cross.mk
endif

BUILD := build$(if $(SANITIZE),/sanitize)$(if $(CROSS),/$(CROSS))
HILO := $(BUILD)/hilo$(EXE)
ENGINE := $(BUILD)/engine.a
LIBRARY := $(BUILD)/libhilo.a
PYTEST ?= pytest-3
JOBS := $(shell nproc)
MAKEFLAGS += $(if $(filter 0,$(MAKELEVEL)),-j$(JOBS)) --no-print-directory

CFLAGS ?= -O2 -g
PROJECT_FLAGS := -std=c11 -D_GNU_SOURCE -Iinclude -Isrc -I$(BUILD)/embedded -Wall -Wextra
# The host must round each floating-point operation by itself, as MIPS does.
CODE_FLAGS := -ffp-contract=off -fno-math-errno $(if $(WERROR),-Werror)
ifdef SANITIZE
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all -DHILO_SANITIZED
CFLAGS := -O1 -g
endif

# Loading these at run time would take longer than most programs do.
STATIC_LIBRARIES := -lpng -lz -ljansson -lyaml -lpcre2-8 -lreadline -ltinfo
LIBRARIES := -Wl,-Bstatic $(STATIC_LIBRARIES) -Wl,-Bdynamic -lm -pthread
LINK = $(CC) $(SANITIZERS) $(LDFLAGS) -o $@ $(filter-out %.a,$^) $(filter $(ENGINE),$^) \
       $(filter-out $(ENGINE),$(filter %.a,$^)) $(LIBRARIES)
# Each package that the build needs, with a header that shows it is there.
NEEDED := gcc:stdio.h zlib1g-dev:zlib.h libjansson-dev:jansson.h libpng-dev:png.h libyaml-dev:yaml.h \
          libpcre2-dev:pcre2posix.h libreadline-dev:readline/chardefs.h libncurses-dev:termcap.h
TEST_PACKAGES := libcmocka-dev python3-pytest python3-pytest-xdist binutils-mipsel-linux-gnu \
                 gcc-mipsel-linux-gnu g++-mipsel-linux-gnu libc6-dev-mipsel-cross qemu-user spim \
                 gdb-multiarch parallel pkg-config zsh time
LINT_PACKAGES := clang clang-format clang-tidy flake8 shellcheck gcovr
PACKAGES := libc6-dev $(foreach need,$(NEEDED),$(firstword $(subst :, ,$(need)))) \
            $(TEST_PACKAGES) $(LINT_PACKAGES)

CLI_SOURCES := $(wildcard src/cli/*.c src/cli/*/*.c)
ENGINE_SOURCES := $(filter-out src/cli/% src/web/% src/platform/% $(PACKAGING)/%, \
                    $(wildcard src/*/*.c src/*/*/*.c)) \
                  $(wildcard src/platform/*.c src/platform/$(PLATFORM)/*.c)
# The debugger's shell and gdb stub do no I/O, so unit tests and fuzz targets can link them.
DEBUGGER_FRONT_ENDS := $(wildcard src/cli/debugger/shell*.c src/cli/gdb/gdb_stub*.c) \
                       src/cli/debugger/value_format.c
UNIT_SOURCES := $(wildcard tests/*/test_*.c)
# A C file in tests/support/ is linked into every unit test.
SUPPORT_SOURCES := $(wildcard tests/support/*.c)
C_SOURCES := $(CLI_SOURCES) $(ENGINE_SOURCES) $(UNIT_SOURCES) $(SUPPORT_SOURCES) \
             $(wildcard tests/fuzz/*.c examples/*/*.c)
C_FILES := $(C_SOURCES) $(wildcard include/*.h include/hilo/*.h src/*/*.h src/cli/*/*.h src/process/*/*.h tests/*/*.h)
EMBEDDED := $(patsubst src/%,$(BUILD)/embedded/%.bytes,$(wildcard src/*/*.s src/*/*/*.s))
UNITS := $(UNIT_SOURCES:%.c=$(BUILD)/%)
objects = $(1:%.c=$(BUILD)/%.o)

.PHONY: all setup run test test-units test-programs lint format coverage bench clean
.SECONDARY:
.DELETE_ON_ERROR:

all: $(HILO)

include $(PACKAGING)/libraries/libraries.mk
ifdef CROSS
PROJECT_FLAGS += -isystem $(HEADERS) $(CROSS_FLAGS)
LIBRARIES := $(CROSS_LINK)
NEEDED :=
$(HILO): $(BUILT)/libraries.a
endif

# ---- Building ----

$(HILO): $(call objects,$(CLI_SOURCES)) $(ENGINE)
	@echo "  LINK $@"
	@$(LINK)

$(ENGINE): $(call objects,$(ENGINE_SOURCES))
	@rm -f $@
	@$(AR) qcs $@ $^

# One object, of src/api/ and what that needs, in which only the names of <hilo.h> are global.
$(LIBRARY): $(call objects,$(wildcard src/api/*.c)) $(ENGINE)
	@$(CC) -r -nostdlib -o $(@:.a=.o) $^
	@objcopy --wildcard --keep-global-symbol='hilo_*' $(@:.a=.o)
	@rm -f $@
	@$(AR) rcs $@ $(@:.a=.o)

$(BUILD)/%.o: %.c | $(BUILD)/packages-found $(EMBEDDED)
	@mkdir -p $(@D)
	@echo "  CC $<"
	@$(CC) $(PROJECT_FLAGS) $(CODE_FLAGS) $(SANITIZERS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

# MIPS assembly that is built into hilo, as the bytes of an array.
$(BUILD)/embedded/%.bytes: src/%
	@mkdir -p $(@D)
	@od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g' > $@

$(BUILD)/packages-found: | $(filter setup,$(MAKECMDGOALS))
	@mkdir -p $(@D)
	@for need in $(NEEDED); do \
	    echo "#include <$${need#*:}>" | $(CC) $(CPPFLAGS) -E - >/dev/null 2>&1 || \
	    { echo "hilo needs the package $${need%:*}; 'make setup' installs it" >&2; exit 1; }; \
	done
	@touch $@

-include $(C_SOURCES:%.c=$(BUILD)/%.d)

AS_ROOT := $(if $(filter 0,$(shell id -u)),,sudo) env DEBIAN_FRONTEND=noninteractive

setup:
	@if [ "$$(dpkg-query -W -f '$${db:Status-Status}\n' $(PACKAGES) 2>&1 | sort -u)" != installed ]; \
	then $(AS_ROOT) apt-get update && \
	     $(AS_ROOT) apt-get install -y --no-install-recommends $(PACKAGES); fi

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

$(BUILD)/%.tidy: %.c $(BUILD)/%.o .clang-tidy
	@clang-tidy --quiet $< -- $(PROJECT_FLAGS) > $@ 2>&1 || { cat $@; exit 1; }

lint: $(C_SOURCES:%.c=$(BUILD)/%.tidy)
	@clang-format --dry-run --Werror $(C_FILES)
	flake8 --max-line-length 100 tests
	shellcheck .ci/run src/packaging/*.sh src/packaging/*.bash

format:
	@clang-format -i $(C_FILES)

coverage:
	@find build/coverage -name '*.gcda' -delete 2>/dev/null || true
	@$(MAKE) test BUILD=build/coverage CFLAGS="-O1 -g --coverage -fprofile-update=atomic" LDFLAGS=--coverage
	gcovr --filter src/ --exclude src/web/ --fail-under-line 90 build/coverage

bench: $(HILO)
	HILO=$(HILO) python3 -B tests/bench/run.py $(BENCH)

include src/packaging/packaging.mk tests/fuzz/fuzz.mk src/web/web.mk
