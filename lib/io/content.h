/*
 * What the scratch file holds: incompressible, different in every sector, and cheap to make.
 * It is a function of a seed and the offset, so it can be checked when it is read back.
 */
#pragma once

#include "base/base.h"

/* Call once, before any thread starts. */
void content_init(void);

/* `offset` and `bytes` are multiples of 512. */
void content_make(void *buffer, uint64_t seed, uint64_t offset, size_t bytes);
