/* Numbers as people type and read them, whatever the locale. */
#pragma once

#include "base/base.h"

/* Each returns UNKNOWN unless all of `text` is one number, with a unit where it allows one. */
double parse_number(const char *text);
double parse_count(const char *text);   /* 3000, 3,000, 16k */
double parse_seconds(const char *text); /* 10, 10s, 500ms, 2min */
double parse_bytes(const char *text);   /* 4096, 4k, 10gb, 1.5 TiB: units are powers of 1024 */

/* Each says "unknown" for UNKNOWN. */
const char *show_count(double count); /* 12,300: three significant digits */
const char *show_bytes(double bytes); /* 8 kB, 1.5 GB: as in PostgreSQL, powers of 1024 */
const char *show_microseconds(double microseconds);
const char *show_ratio(double ratio);

/* The nearest number with so many significant digits, which survives printing and parsing. */
double round_significant(double value, int digits);
