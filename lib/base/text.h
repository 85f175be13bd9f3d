/* Strings, and ways to keep text from outside as mere text. Results live in the pool. */
#pragma once

#include "base/pool.h"

/* Bytes that are not UTF-8 become \xNN. */
const char *valid_utf8(const char *text);

/* The same, and control characters too: one line that is safe in a comment or on a terminal. */
const char *printable(const char *text);

/* One word for a shell. */
const char *shell_word(const char *text);

const char *replace_all(const char *text, const char *old, const char *replacement);

/* Without white space at either end; NULL if nothing is left. */
const char *trimmed(const char *text);

/* The parts between any of the separators, without empty ones. */
struct strings split(const char *text, const char *separators);
const char *join(struct strings parts, const char *separator);
bool has_string(struct strings list, const char *text);

/* The position of `name` in a NULL-terminated table, whatever its case; or -1. */
int index_of(const char *const *names, const char *name);
const char *join_names(const char *const *names);

/*
 * Prints printable lines of at most `width` columns, the first after `lead`, others after `indent`.
 */
void print_wrapped(FILE *out, const char *lead, const char *indent, const char *text, int width);
