/* A small test harness that prints TAP. It needs only libc, so the tests cross-compile. */
#pragma once

#include <stdint.h>

typedef struct {
  const char *name;
  void (*run)();
} NfhTest;

#define TEST(function) {#function, function}
#define RUN_TESTS(...)                                                                             \
  int main()                                                                                       \
  {                                                                                                \
    static const NfhTest tests[] = {__VA_ARGS__, {0}};                                             \
    return nfh_run_tests(tests);                                                                   \
  }

/* Both mark the running test as failed, continue, and return whether the check passed. */
#define CHECK(condition) nfh_check(condition, __FILE__, __LINE__, #condition)
#define CHECK_NEAR(actual, expected, tolerance)                                                    \
  nfh_check_near(actual, expected, tolerance, __FILE__, __LINE__, #actual)

int nfh_run_tests(const NfhTest *tests);
bool nfh_check(bool passed, const char *file, int line, const char *text);
bool nfh_check_near(double actual, double expected, double tolerance, const char *file, int line,
                    const char *text);

/* Random numbers, restarted for each test from $NFH_SEED (default 1). */
double nfh_get_random_double();            /* 0 <= x < 1 */
int nfh_get_random_int(int low, int high); /* inclusive */

/* The iteration count of a property test: `base_count` times $NFH_ITERATIONS (default 1). */
int nfh_get_iteration_count(int base_count);

/* Returns `short_run_size` if $NFH_ITERATIONS is below 1, as it is under emulation. */
int nfh_select_size(int full_size, int short_run_size);
