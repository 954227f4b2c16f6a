#include "check.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static constexpr int MAX_REPORTED_FAILURES = 8;
/* Some loops select a variant by the iteration's index, and each variant must run. */
static constexpr int MIN_ITERATION_COUNT = 6;

static int failure_count;
static uint64_t random_state;

static double get_environment_number(const char *name)
{
  const char *text = getenv(name);
  return text ? strtod(text, nullptr) : 1;
}

int nfh_run_tests(const NfhTest *tests)
{
  int test_count = 0, failed_test_count = 0;
  for (; tests[test_count].name; test_count++) {
    failure_count = 0;
    random_state = (uint64_t)get_environment_number("NFH_SEED");
    tests[test_count].run();
    printf("%s %d - %s\n", failure_count ? "not ok" : "ok", test_count + 1, tests[test_count].name);
    fflush(stdout);
    failed_test_count += failure_count > 0;
  }
  printf("1..%d\n", test_count);
  return failed_test_count > 0;
}

bool nfh_check(bool passed, const char *file, int line, const char *text)
{
  if (!passed && failure_count++ < MAX_REPORTED_FAILURES)
    fprintf(stderr, "%s:%d: failed: %s\n", file, line, text);
  return passed;
}

bool nfh_check_near(double actual, double expected, double tolerance, const char *file, int line,
                    const char *text)
{
  const bool passed = fabs(actual - expected) <= tolerance;
  if (!passed && failure_count++ < MAX_REPORTED_FAILURES)
    fprintf(stderr, "%s:%d: %s is %.9g, not %.9g within %g\n", file, line, text, actual, expected,
            tolerance);
  return passed;
}

/* The high bits of Knuth's 64-bit linear congruential generator. */
double nfh_get_random_double()
{
  random_state = random_state * 6364136223846793005u + 1442695040888963407u;
  return ldexp((double)(random_state >> 11), -53);
}

int nfh_get_random_int(int low, int high)
{
  return low + (int)(nfh_get_random_double() * (high - low + 1));
}

int nfh_get_iteration_count(int base_count)
{
  return (int)fmax(round(base_count * get_environment_number("NFH_ITERATIONS")),
                   fmin(base_count, MIN_ITERATION_COUNT));
}

int nfh_select_size(int full_size, int short_run_size)
{
  return get_environment_number("NFH_ITERATIONS") < 1 ? short_run_size : full_size;
}
