/* Errors in PostgreSQL's form. Library code fills one in and returns false; main prints it. */
#pragma once

#include "base/base.h"

struct error {
	const char *message;
	const char *detail;
	const char *hint;
};

/* Sets the message, in which %m stands for errno. Returns false. */
PRINTF_LIKE(2) bool fail(struct error *error, const char *pattern, ...);
PRINTF_LIKE(3) bool fail_with_hint(struct error *error, const char *hint, const char *pattern, ...);
