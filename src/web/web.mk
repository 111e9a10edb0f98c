# make web        builds the workbench, build/web/index.html
# make setup-web  installs what that and the next two need
# make test-web   tests it in Chromium and Firefox
# make lint-web   runs ESLint, tsc, Prettier, clang-format and clang-tidy on it
# make format-web mends its formatting

WEB := build/web
NODE_MODULES := src/web/node_modules/.package-lock.json
NODE_BIN := src/web/node_modules/.bin

# The engine, less what needs x86-64 or an operating system.
WASM_LAYERS := base isa object asm link machine runtime program process process/course process/linux \
               document board process/board diagnose timing timing/datapath check session \
               debug editor grade
BRIDGE_SOURCES := $(wildcard src/web/bridge/*.c)
WASM_SOURCES := $(wildcard $(WASM_LAYERS:%=src/%/*.c)) src/translate/translator.c \
                $(BRIDGE_SOURCES)
WASM_LIBRARIES := libyaml pcre2
WASM_TARGET := --target=wasm32-wasi -mbulk-memory -msign-ext -mnontrapping-fptoint -ftls-model=local-exec
WASM_FLAGS = $(WASM_TARGET) $(PROJECT_FLAGS) -isystem $(HEADERS)

PAGE_SOURCES := $(wildcard src/web/*.[jt]s src/web/worker/* src/web/page/*.* src/web/page/*/*)
PAGE_EXAMPLES := $(shell find examples -type f 2>/dev/null)

.PHONY: web test-web lint-web format-web

web: $(WEB)/index.html

$(WEB)/index.html: $(WEB)/hilo.wasm $(PAGE_SOURCES) $(PAGE_EXAMPLES) $(NODE_MODULES)
	@echo "  PAGE $@"
	@node src/web/build.js $< $@ $(UNPACKED)/libyaml/License $(UNPACKED)/pcre2/LICENCE*

$(WEB)/hilo.wasm: $(WASM_SOURCES:%.c=$(WEB)/%.o) $(WASM_LIBRARIES:%=$(WEB)/%.library.o)
	@echo "  LINK $@"
	@clang --target=wasm32-wasi -mexec-model=reactor -o $@ $^ \
	    -Wl,--strip-all,--fatal-warnings,--stack-first,-z,stack-size=4194304

$(WEB)/%.library.o: $(THIRD_PARTY)/unpacked | $(WEB)/packages-found
	@echo "  WASM $*"
	@clang $(WASM_TARGET) -w -Os -isystem $(HEADERS) $($*_FLAGS) -nostdlib -Wl,--relocatable -o $@ \
	    $($*_FILES:%=$(UNPACKED)/$*/%.c)

$(WEB)/%.o: %.c | $(WEB)/packages-found $(THIRD_PARTY)/unpacked $(EMBEDDED)
	@mkdir -p $(@D)
	@echo "  WASM $<"
	@clang $(WASM_FLAGS) $(CODE_FLAGS) -O2 -MMD -MP -c -o $@ $<

-include $(WASM_SOURCES:%.c=$(WEB)/%.d)

$(WEB)/packages-found: | $(SETUP)
	@mkdir -p $(@D)
	@echo 'int main(void) {}' | clang --target=wasm32-wasi -x c - -o $@ 2>/dev/null || \
	    { echo "the workbench needs clang for WebAssembly; 'make setup-web' installs it" >&2; exit 1; }

$(NODE_MODULES): src/web/package-lock.json | $(WEB)/packages-found
	cd src/web && npm ci --ignore-scripts

# ---- Checking ----

WEB_TESTS := $(patsubst %.ts,$(WEB)/%.cjs,$(wildcard tests/web/*.test.ts))
WEB_NODE := NODE_PATH=src/web/node_modules HILO=$(HILO) node
WEB_TEXT := 'src/web/*.{js,ts}' src/web/tsconfig.json 'src/web/{page,worker}/**' 'tests/web/*.ts'
PRETTIER := $(NODE_BIN)/prettier --config src/web/package.json --log-level warn

$(WEB)/tests/web/%.cjs: tests/web/%.ts $(wildcard tests/web/*.ts src/web/*.[jt]s) $(NODE_MODULES)
	@$(NODE_BIN)/esbuild $< --bundle --platform=node --packages=external \
	    --log-level=warning --outfile=$@

test-web: web $(HILO) $(WEB_TESTS)
	$(WEB_NODE) --test --test-reporter=spec --test-concurrency=$(JOBS) $(WEB_TESTS)

$(WEB)/%.tidy: %.c $(WEB)/%.o .clang-tidy
	@clang-tidy --quiet $< -- $(WASM_FLAGS) > $@ 2>&1 || { cat $@; exit 1; }

lint-web: $(BRIDGE_SOURCES:%.c=$(WEB)/%.tidy) $(NODE_MODULES)
	@clang-format --dry-run --Werror src/web/bridge/*.[ch]
	$(PRETTIER) --check $(WEB_TEXT)
	$(NODE_BIN)/tsc -p src/web
	$(NODE_BIN)/eslint --config src/web/eslint.config.js --max-warnings 0 src/web tests/web

format-web: $(NODE_MODULES)
	@clang-format -i src/web/bridge/*.[ch]
	@$(PRETTIER) --write $(WEB_TEXT)
