/* The keys that are written beside the record's own, and never read back. */
#pragma once

#include <jansson.h>

#include "report/report.h"

DEFINE_CLEANUP(json_t *, json_decref)

extern const struct field advice_fields[];
extern const struct field comparison_fields[];
