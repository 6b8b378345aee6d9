/* A minimal test harness. TEST(name) { ... } registers itself; main.c runs them all. */
#ifndef CHECK_H
#define CHECK_H

#include <stdbool.h>
#include <stdint.h>

void register_test(const char *name, void (*run)(void));
void check_equal(int64_t actual, int64_t expected, const char *expression, const char *file,
                 int line);

/* Printed with each failure until the test ends: the row or file being checked. */
extern const char *check_context;

#define TEST(name)                                                                                 \
  static void name(void);                                                                          \
  __attribute__((constructor)) static void register_##name(void) {                                 \
    register_test(#name, name);                                                                    \
  }                                                                                                \
  static void name(void)

#define CHECK_EQUAL(actual, expected)                                                              \
  check_equal((int64_t)(actual), (int64_t)(expected), #actual, __FILE__, __LINE__)
#define CHECK(condition) check_equal((bool)(condition), true, #condition, __FILE__, __LINE__)

#endif
