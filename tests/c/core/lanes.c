/* The batch path's division by multiplication, against integer division. */
#include "../../../c-src/occupancy/lanes.h"
#include "../check.h"

/* divide_ceil is monotonic in its dividend, so the two values at each step cover all others. */
TEST(rounding_up_by_a_reciprocal_is_exact_for_every_unit) {
  enum { MAX_UNIT = 1 << 16, MAX_POOL = 1 << 22 };
  int error_count = 0;
  for (int32_t unit = 1; unit <= MAX_UNIT; unit++) {
    for (int32_t quotient = 0; quotient * unit <= MAX_POOL; quotient++) {
      lanes dividends = {(lane)(quotient * unit), (lane)(quotient * unit + 1)};
      lanes actual = divide_ceil(dividends, splat_integer(unit));
      error_count += actual[0] != (lane)quotient || actual[1] != (lane)(quotient + 1);
    }
  }
  CHECK_EQUAL(error_count, 0);
}
