# make fuzz [TARGETS=source] [SECONDS=600] runs libFuzzer under ASan and UBSan. An input that fails
# is left in tests/fuzz/inputs/TARGET/. Once the fault is mended, give it a telling name and keep it
# there: `make test` replays them all.

TARGETS := $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))
SECONDS := 600
REPLAYS := $(TARGETS:%=$(BUILD)/tests/fuzz/replay_%)
FUZZING := build/fuzz

.PHONY: fuzz test-fuzz-inputs

$(BUILD)/tests/fuzz/replay_%: $(call objects,tests/fuzz/fuzz_%.c tests/fuzz/replay.c) $(ENGINE)
	@$(LINK)

test-fuzz-inputs: $(REPLAYS)
	@for target in $(TARGETS); do \
	    $(BUILD)/tests/fuzz/replay_$$target tests/fuzz/inputs/$$target/* > $(BUILD)/replay.log 2>&1 || \
	    { tail -n 40 $(BUILD)/replay.log; exit 1; }; \
	done

$(BUILD)/tests/fuzz/libfuzzer_%: $(call objects,tests/fuzz/fuzz_%.c) $(ENGINE)
	@$(LINK) -fsanitize=fuzzer

$(foreach target,commands packets,$(BUILD)/tests/fuzz/replay_$(target) \
    $(BUILD)/tests/fuzz/libfuzzer_$(target)): $(call objects,$(DEBUGGER_FRONT_ENDS))

$(foreach target,lsp dap download object,$(BUILD)/tests/fuzz/replay_$(target) \
    $(BUILD)/tests/fuzz/libfuzzer_$(target)): \
    $(call objects,$(filter-out src/cli/main.c,$(CLI_SOURCES)))

# What each target starts from, besides the inputs that it has kept.
SEEDS_source := tests/programs examples
SEEDS_settings := tests/programs
SEEDS_lsp := tests/programs

fuzz: | $(SETUP)
	@$(MAKE) $(TARGETS:%=fuzz-%) BUILD=$(FUZZING) CC=clang SANITIZE=1 \
	    CFLAGS="-O1 -g -fsanitize=fuzzer-no-link"

fuzz-%: $(BUILD)/tests/fuzz/libfuzzer_%
	@mkdir -p $(FUZZING)/corpus/$*
	@$< -max_total_time=$(SECONDS) -timeout=10 -max_len=8192 -artifact_prefix=tests/fuzz/inputs/$*/ \
	    $(addprefix -dict=,$(wildcard tests/fuzz/dictionaries/$*)) \
	    $(FUZZING)/corpus/$* tests/fuzz/inputs/$* $(SEEDS_$*) > $(FUZZING)/$*.log 2>&1 || \
	    { tail -n 40 $(FUZZING)/$*.log; exit 1; }
	@echo "$*: $$(tail -n 1 $(FUZZING)/$*.log)"
