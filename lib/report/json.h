/* What the writer and the reader of JSON share. */
#pragma once

#include <jansson.h>

#include "report/report.h"

DEFINE_CLEANUP(json_t *, json_decref)

/* Beyond any real size or rate; within it, products of a few values cannot overflow. */
#define MAX_MAGNITUDE 0x1p63

/* These are written beside the record's own keys, and never read back. */
extern const struct field advice_fields[];
extern const struct field comparison_fields[];
