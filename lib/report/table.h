/* A table for a terminal, on libsmartcols. Cells may hold any text. */
#pragma once

#include <libsmartcols.h>

#include "report/formats.h"

DEFINE_CLEANUP(struct libscols_table *, scols_unref_table)

struct libscols_table *table_new(const struct report *report);
void table_add_column(struct libscols_table *table, const char *heading, int flags);

/* A NULL cell stays empty. */
struct libscols_line *table_add_row(struct libscols_table *table, struct libscols_line *parent,
									const char *const *cells);
void table_print(FILE *out, struct libscols_table *table);
