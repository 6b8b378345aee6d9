# make fuzz                  a short, seeded run of every target in this directory
# make fuzz FUZZ_SECONDS=600 FUZZ_SEED=0    a long, random one
# make fuzz-logs             just that target
# An input that fails is written to build/fuzz/. Once it is fixed, move it to
# tests/fuzz/seeds/TARGET/, from where every run replays it.
FUZZ_CC ?= clang
FUZZ_SECONDS ?= 10
FUZZ_SEED ?= 1
FUZZ_TARGETS := $(basename $(notdir $(wildcard tests/fuzz/*.c)))

CORPUS := tests/data/corpus
list_inputs = $(filter-out %.expected.json,$(wildcard $(addprefix $(CORPUS)/,$(1))))
SEEDS_logs := $(call list_inputs,*/text/* derived/* ambiguous/* cases/*.log cases/*.s)
SEEDS_images := $(call list_inputs,*/binary/*.cubin */binary/*.hsaco */binary/*.zebin blackwell/*.cubin cases/*.co)
SEEDS_containers := $(filter-out $(SEEDS_images),$(call list_inputs,*/binary/* blackwell/*.fatbin cases/*.o cases/*.hipfb))
# Short inputs run faster, and a log's patterns all occur within its first lines.
OPTIONS_logs := -max_len=6000

build/fuzz/objects/%.o: %.c
	@mkdir -p $(@D)
	$(FUZZ_CC) $(STRICT) $(SANITIZE) -fsanitize=fuzzer-no-link -c $< -o $@

FUZZ_OBJECTS := $(patsubst %.c,build/fuzz/objects/%.o,$(CORE) $(READERS) tests/c/readers/harness.c)

$(FUZZ_TARGETS:%=build/fuzz/%): build/fuzz/%: build/fuzz/objects/tests/fuzz/%.o $(FUZZ_OBJECTS)
	$(FUZZ_CC) $(SANITIZE) -fsanitize=fuzzer $^ -o $@

$(FUZZ_TARGETS:%=fuzz-%): fuzz-%: build/fuzz/%
	@mkdir -p $<.corpus
	@for seed in $(SEEDS_$*); do cp $$seed $<.corpus/$$(echo $$seed | tr / -); done
	@$< -seed=$(FUZZ_SEED) -max_total_time=$(FUZZ_SECONDS) -timeout=10 -malloc_limit_mb=256 \
	  -artifact_prefix=$<- $(OPTIONS_$*) $(addprefix -dict=,$(wildcard tests/fuzz/$*.dict)) \
	  $<.corpus $(wildcard tests/fuzz/seeds/$*) 2>$<.log || { tail -n 60 $<.log; exit 1; }
	@echo "$*: $$(tail -n 1 $<.log)"

fuzz: $(FUZZ_TARGETS:%=fuzz-%)
.PHONY: fuzz $(FUZZ_TARGETS:%=fuzz-%)
