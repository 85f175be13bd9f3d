/* A positive quantity with its 95% interval. */
#pragma once

#include "base/base.h"

struct estimate {
	double value;
	double low;
	double high;
};

#define NO_ESTIMATE ((struct estimate){ UNKNOWN, UNKNOWN, UNKNOWN })

static inline struct estimate estimate_scale(struct estimate estimate, double factor)
{
	return (struct estimate){ estimate.value * factor, estimate.low * factor,
							  estimate.high * factor };
}

static inline struct estimate estimate_invert(struct estimate estimate, double numerator)
{
	return (struct estimate){ numerator / estimate.value, numerator / estimate.high,
							  numerator / estimate.low };
}

/* For independent errors, which add in quadrature. */
static inline struct estimate estimate_divide(struct estimate a, struct estimate b)
{
	double value = a.value / b.value;

	return (struct estimate){ value,
							  value / exp(hypot(log(a.value / a.low), log(b.high / b.value))),
							  value * exp(hypot(log(a.high / a.value), log(b.value / b.low))) };
}

/* `estimate`, unless `ceiling` is lower. */
static inline struct estimate estimate_cap(struct estimate estimate, struct estimate ceiling)
{
	if (!known(estimate.value))
		return estimate;
	return (struct estimate){ fmin(estimate.value, ceiling.value), fmin(estimate.low, ceiling.low),
							  fmin(estimate.high, ceiling.high) };
}

/* With an interval of at least this factor each way. */
static inline struct estimate estimate_widen(struct estimate estimate, double factor)
{
	return (struct estimate){ estimate.value, fmin(estimate.low, estimate.value / factor),
							  fmax(estimate.high, estimate.value * factor) };
}
