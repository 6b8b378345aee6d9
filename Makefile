# Native builds: the two static libraries, their tests under sanitizers, and the fuzzers.
CFLAGS ?= -O2
STRICT := -std=c11 -Wall -Wextra -Wshadow -Werror -MMD -MP
SANITIZE := -O1 -g -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all

CORE := $(wildcard c-src/hardware/*.c c-src/occupancy/*.c c-src/launch/*.c c-src/models/*.c)
READERS := $(wildcard c-src/readers/*.c c-src/readers/*/*.c c-src/hardware/targets.c)
to_sanitized_objects = $(patsubst %.c,build/sanitized/%.o,$(1))

all: build/libgpu_occupancy.a build/libgpu_occupancy_readers.a

build/libgpu_occupancy.a: $(CORE:%.c=build/release/%.o)
build/libgpu_occupancy_readers.a: $(READERS:%.c=build/release/%.o)
build/%.a:
	$(AR) rcs $@ $^

build/release/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(STRICT) -fPIC -fvisibility=hidden $(CFLAGS) -c $< -o $@

build/sanitized/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(STRICT) $(SANITIZE) -c $< -o $@

build/test-core: $(call to_sanitized_objects,$(CORE) tests/c/main.c $(wildcard tests/c/core/*.c))
build/test-readers: $(call to_sanitized_objects,$(READERS) tests/c/main.c $(wildcard tests/c/readers/*.c))
build/test-core build/test-readers:
	$(CC) $(SANITIZE) $^ -o $@ $(LDLIBS)

test: build/test-core build/test-readers
	build/test-core
	build/test-readers

-include tests/fuzz/fuzz.mk $(shell find build -name '*.d' 2>/dev/null)
.PHONY: all test
