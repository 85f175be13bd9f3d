/* cmocka, and the few helpers that the unit tests share. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/random.h"
#include "base/text.h"

/* The product has a function of this name. */
#undef fail

#define assert_between(value, low, high)                                                           \
	do {                                                                                           \
		double found_ = (value);                                                                   \
		if (!(found_ >= (low) && found_ <= (high)))                                                \
			_assert_true(                                                                          \
				false,                                                                             \
				format("%s = %g, not in [%g, %g]", #value, found_, (double)(low), (double)(high)), \
				__FILE__, __LINE__);                                                               \
	} while (0)

#define assert_near(value, expected, share)                                                        \
	assert_between(value, (expected) * (1 - (share)), (expected) * (1 + (share)))

static inline double log_uniform(uint64_t *state, double low, double high)
{
	return low * pow(high / low, random_fraction(state));
}

#define RUN_TESTS(...)                                                                             \
	int main(void)                                                                                 \
	{                                                                                              \
		const struct CMUnitTest tests[] = { __VA_ARGS__ };                                         \
		return cmocka_run_group_tests(tests, NULL, NULL);                                          \
	}
#define TEST(name) cmocka_unit_test(name)
