#include "check.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_TESTS = 512, MAX_REPORTS_PER_TEST = 10 };

static struct {
  const char *name;
  void (*run)(void);
} tests[MAX_TESTS];
static int test_count, failures;
const char *check_context;

void register_test(const char *name, void (*run)(void)) {
  if (test_count == MAX_TESTS) abort();
  tests[test_count].name = name;
  tests[test_count++].run = run;
}

void check_equal(int64_t actual, int64_t expected, const char *expression, const char *file,
                 int line) {
  if (actual == expected || ++failures > MAX_REPORTS_PER_TEST) return;
  printf("%s:%d: %s is %" PRId64 ", not %" PRId64 " %s\n", file, line, expression, actual, expected,
         check_context ? check_context : "");
}

int main(void) {
  int failed = 0;
  for (int i = 0; i < test_count; i++) {
    failures = 0;
    check_context = NULL;
    tests[i].run();
    if (failures) printf("FAILED %s (%d checks)\n", tests[i].name, failures);
    failed += failures > 0;
  }
  printf("%d passed, %d failed\n", test_count - failed, failed);
  return failed > 0 || test_count == 0;
}
