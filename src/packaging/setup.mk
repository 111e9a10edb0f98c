# make setup installs what building needs, and what the other goals on the command line need.

BUILD_PACKAGES := gcc libc6-dev pkg-config zlib1g-dev libpng-dev libjansson-dev libyaml-dev \
                  libpcre2-dev libreadline-dev libncurses-dev libzip-dev
HOMEBREW_PACKAGES := pkgconf libpng jansson libyaml pcre2 readline libzip

PYTEST_PACKAGES := python3-pytest python3-pytest-xdist
TEST_PACKAGES := $(PYTEST_PACKAGES) libcmocka-dev binutils-mipsel-linux-gnu gcc-mipsel-linux-gnu \
                 g++-mipsel-linux-gnu libc6-dev-mipsel-cross qemu-user spim gdb-multiarch parallel \
                 zsh time neovim python3-jsonschema python3-yaml iverilog csmith libcsmith-dev \
                 gcc-mips-linux-gnu libc6-dev-mips-cross
LINT_PACKAGES := clang clang-format clang-tidy mingw-w64-x86-64-dev flake8 shellcheck gcovr \
                 verilator

PAGE_PACKAGES := clang lld wasi-libc libclang-rt-dev-wasm32 dpkg-dev \
                 $(if $(shell command -v npm),,nodejs npm)
BROWSER_PACKAGES := chromium-headless-shell firefox-esr fonts-dejavu-core

DIST_PACKAGES := $(PAGE_PACKAGES) zip gcc-mingw-w64-x86-64-win32 gcc-aarch64-linux-gnu \
                 libc6-dev-arm64-cross
DIST_TEST_PACKAGES := $(PYTEST_PACKAGES) qemu-user wine wine64 llvm unzip shellcheck
CONDA_PACKAGES := zig=0.13.0 actionlint

# $(call for_goals,GOALS,WORDS) is WORDS if one of GOALS is on the command line.
for_goals = $(if $(filter $(1),$(MAKECMDGOALS)),$(2))
CHECKING_GOALS := test test-units test-programs lint format coverage bench fuzz
DIST_GOALS := dist dist-% test-dist
PACKAGES := $(sort $(BUILD_PACKAGES) \
              $(call for_goals,$(CHECKING_GOALS),$(TEST_PACKAGES) $(LINT_PACKAGES)) \
              $(call for_goals,web %-web,$(PAGE_PACKAGES)) \
              $(call for_goals,%-web,$(BROWSER_PACKAGES)) \
              $(call for_goals,$(DIST_GOALS),$(DIST_PACKAGES)) \
              $(call for_goals,test-dist,$(DIST_TEST_PACKAGES)))

AS_ROOT := $(if $(filter 0,$(shell id -u)),,sudo) env DEBIAN_FRONTEND=noninteractive

.PHONY: setup setup-web

setup-web: setup

setup:
ifneq ($(ON_MACOS),)
	brew install $(HOMEBREW_PACKAGES)
else
	@command -v apt-get > /dev/null || \
	    { echo "'make setup' needs apt or Homebrew; docs/installing.md lists what to install" >&2; exit 1; }
	@if [ "$$(dpkg-query -W -f '$${db:Status-Status}\n' $(PACKAGES) 2>&1 | sort -u)" != installed ]; \
	then $(AS_ROOT) apt-get update && \
	     $(AS_ROOT) apt-get install -y --no-install-recommends $(PACKAGES); fi
endif
ifneq ($(call for_goals,dist dist-macos-% test-dist,yes),)
	@command -v $(ZIG) > /dev/null || command -v micromamba > /dev/null || \
	    { echo "linking for macOS needs zig: install micromamba, or give ZIG=PATH" >&2; exit 1; }
	@command -v $(ZIG) > /dev/null || \
	    micromamba create -q -y -p $(abspath $(TOOLS_FOLDER)) --override-channels -c conda-forge $(CONDA_PACKAGES)
endif
