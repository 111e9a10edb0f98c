# make vscode         builds the extension for this computer, build/vscode/hilo.vsix
# make vsix-TARGET    writes that target's extension in build/dist; `make dist` writes them all
# make setup-vscode   installs what those and the next two need
# make test-vscode    installs the extension in a real VS Code, and uses it from Chromium
# make lint-vscode    runs ESLint, tsc, Prettier and the other linters on it
# make format-vscode  mends its formatting
#
# The tools and their settings are the workbench's, in src/web.

VSCODE := build/vscode
EXTENSION := $(VSCODE)/extension
VSIX := $(VSCODE)/hilo.vsix
VSCODE_MODULES := src/vscode/node_modules/.package-lock.json
PACK_VSIX = VERSION=$(VERSION) EXTENSION=$(EXTENSION) sh src/vscode/pack.sh

PACKAGES += $(call for_goals,vscode %-vscode,$(PAGE_PACKAGES) zip) \
            $(call for_goals,%-vscode,$(BROWSER_PACKAGES) $(LINT_PACKAGES)) \
            $(call for_goals,vsix-%,$(DIST_PACKAGES)) $(call for_goals,dist test-dist vsix-%,unzip)

.PHONY: vscode setup-vscode test-vscode test-vsix lint-vscode format-vscode $(DIST_TARGETS:%=vsix-%)

vscode: $(VSIX)

$(VSCODE_MODULES): src/vscode/package-lock.json | $(SETUP)
	cd src/vscode && npm ci --ignore-scripts

$(BUILD)/src/vscode/tables: $(BUILD)/src/vscode/tables.o $(ENGINE)
	@$(LINK)

-include $(BUILD)/src/vscode/tables.d

$(VSCODE)/built: $(wildcard src/vscode/*.*) $(HILO) $(BUILD)/src/vscode/tables $(NODE_MODULES) \
                 $(VSCODE_MODULES)
	@rm -rf $(EXTENSION)
	@$(NODE_BIN)/esbuild src/vscode/extension.ts --bundle --platform=node --external:vscode \
	    --log-level=warning --outdir=$(EXTENSION)
	@$(BUILD)/src/vscode/tables > $(VSCODE)/tables.txt
	@node --no-warnings src/vscode/build.js $(VERSION) $(VSCODE)/tables.txt $(EXTENSION)
	@$(HILO) test --schema > $(EXTENSION)/suite.schema.json
	@cp src/vscode/language-configuration.json src/vscode/README.md $(EXTENSION)
	@cp LICENSE $(EXTENSION)/LICENSE.txt
	@touch $@

$(VSIX): $(VSCODE)/built $(WEB)/index.html
	@mkdir -p $(VSCODE)/program/workbench
	@cp $(HILO) $(VSCODE)/program
	@cp $(WEB)/index.html $(VSCODE)/program/workbench
	@$(PACK_VSIX) $@ universal $(VSCODE)/program

dist: $(DIST_TARGETS:%=vsix-%)

$(DIST_TARGETS:%=vsix-%): vsix-%: dist-% $(VSCODE)/built
	@$(PACK_VSIX) $(DIST)/hilo-$(VERSION)-$*.vsix $* \
	    $(DIST)/hilo-$(VERSION)-$*.$(if $(filter windows-%,$*),zip,tar.gz)

# ---- Checking ----

CODE_SERVER ?= $(VSCODE)/code-server/bin/code-server
VSCODE_TESTS := $(patsubst %.ts,$(VSCODE)/%.cjs,$(wildcard tests/vscode/*.test.ts))
VSCODE_TEXT := 'src/vscode/*.{js,ts}' 'src/vscode/{tsconfig,language-configuration}.json' 'tests/vscode/*.ts'

setup-vscode: setup
	@command -v $(CODE_SERVER) > /dev/null || command -v micromamba > /dev/null || \
	    { echo "the tests need code-server: install micromamba, or give CODE_SERVER=PATH" >&2; exit 1; }
	@command -v $(CODE_SERVER) > /dev/null || \
	    micromamba create -q -y -p $(abspath $(VSCODE))/code-server --override-channels -c conda-forge \
	        code-server=4.114.0

$(VSCODE)/tests/vscode/%.cjs: tests/vscode/%.ts $(wildcard tests/vscode/*.ts tests/web/*.ts) $(NODE_MODULES)
	@$(NODE_BIN)/esbuild $< --bundle --platform=node --packages=external \
	    --log-level=warning --outfile=$@

test-vscode: $(VSIX) $(VSCODE_TESTS) | $(SETUP)
	CODE_SERVER=$(CODE_SERVER) PATIENCE=60000 $(WEB_NODE) \
	    --test --test-reporter=spec --test-concurrency=1 $(VSCODE_TESTS)

test-dist: test-vsix

test-vsix: dist
	HILO_DIST=$(DIST) $(PYTEST) -q tests/vscode/test_packages.py

lint-vscode: $(BUILD)/src/vscode/tables.tidy $(NODE_MODULES) $(VSCODE_MODULES)
	@clang-format --dry-run --Werror src/vscode/*.c
	shellcheck src/vscode/*.sh
	$(PRETTIER) --check $(VSCODE_TEXT)
	$(NODE_BIN)/tsc -p src/vscode
	$(NODE_BIN)/eslint --config src/web/eslint.config.js --parser-options project:../vscode/tsconfig.json \
	    --max-warnings 0 src/vscode tests/vscode

format-vscode: $(NODE_MODULES)
	@clang-format -i src/vscode/*.c
	@$(PRETTIER) --write $(VSCODE_TEXT)
