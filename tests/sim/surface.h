/* A device's measured IOPS, interpolated. */
#pragma once

#include "io/trial.h"

struct surface {
	struct surface_row {
		bool write;
		double bytes, depth, iops;
	} * items;
	size_t count;
};

struct surface surface_read(const char *path);
double surface_rate(const struct surface *surface, bool write, double bytes, double depth);
