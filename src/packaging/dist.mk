# make dist         writes the five downloads, and an archive of their sources, in build/dist
# make dist-TARGET  writes one of them; `dist-sources` is the archive of sources
# make test-dist    unpacks and tests them: under Wine, under qemu-user and in an empty chroot

DIST := build/dist
DIST_TARGETS := linux-x86_64 linux-arm64 macos-arm64 macos-x86_64 windows-x86_64
# Each level has its own objects, so that a release never takes those of a quick build.
OPTIMISE := -O2
RELEASE := build/release$(OPTIMISE)
ACTIONLINT ?= $(TOOLS_FOLDER)/bin/actionlint
PACK = VERSION=$(VERSION) DIST=$(DIST) PAGE=$(WEB)/index.html THIRD_PARTY=$(THIRD_PARTY) \
       sh $(PACKAGING)/pack.sh

.PHONY: dist dist-sources test-dist $(DIST_TARGETS:%=dist-%) $(DIST_TARGETS:%=executable-%)

dist: $(DIST_TARGETS:%=dist-%) dist-sources

$(DIST_TARGETS:%=executable-%): executable-%: $(THIRD_PARTY)/unpacked | $(SETUP)
	@$(MAKE) CROSS=$* BUILD=$(RELEASE)/$* CFLAGS=$(OPTIMISE) LIBRARY_CFLAGS=$(OPTIMISE) LDFLAGS=-s

$(DIST_TARGETS:%=dist-%): dist-%: executable-% $(WEB)/index.html
	@$(PACK) $* $(RELEASE)/$*/hilo$(if $(filter windows-%,$*),.exe)

# The C libraries are linked in as Debian built them. These are their sources, as PACKAGE=VERSION.
C_LIBRARY_SOURCES = \
    $(shell dpkg-query -W -f '$${source:Package}=$${source:Version} ' libc6-dev mingw-w64-x86-64-dev wasi-libc) \
    $(shell dpkg-query -W -f '$${Built-Using}' libc6-dev-arm64-cross | tr -d ' ()' | grep -o 'glibc=[^,]*')

$(THIRD_PARTY)/c-libraries-downloaded: | $(SETUP)
	@echo "  FETCH $(C_LIBRARY_SOURCES)"
	@rm -rf $(THIRD_PARTY)/c-libraries
	@sh $(PACKAGING)/fetch-sources.sh $(THIRD_PARTY)/c-libraries $(C_LIBRARY_SOURCES)
	@touch $@

dist-sources: $(THIRD_PARTY)/downloaded $(THIRD_PARTY)/c-libraries-downloaded $(WEB)/index.html
	@$(PACK) sources

test-dist: dist
	$(ACTIONLINT) .github/workflows/*.yml
	HILO_DIST=$(DIST) ACTIONLINT=$$(command -v $(ACTIONLINT)) \
	    $(PYTEST) -q -s tests/packaging/test_archives.py
