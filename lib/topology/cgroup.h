/* The limits that this process's cgroups, version 1 or 2, put on its I/O. */
#pragma once

#include "topology/topology.h"

struct io_limit {
	const char *number; /* major:minor */
	size_t field;       /* of struct device */
	double value;
};

struct io_limits {
	struct io_limit *items;
	size_t count;
};

struct io_limits cgroup_io_limits(void);
void apply_io_limits(const struct io_limits *limits, struct device *device);

/* Adds the lines of an io.max file, such as "8:0 rbps=max riops=3000". */
void parse_io_max(const char *text, struct io_limits *limits);
