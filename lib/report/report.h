/* Every output format, and the record's way back in. */
#pragma once

#include "advice/advice.h"

struct report {
	const struct record *record;
	const struct advice *advice;
	const struct comparison *comparison; /* or NULL */
	int width;                           /* of the terminal */
	bool colour;
	bool unicode;
};

struct format {
	const char *name;
	void (*print)(FILE *out, const struct report *report);
};

/* The last has no name. */
extern const struct format formats[];

const struct format *find_format(const char *name);
const char *render(const struct format *format, const struct report *report);

/* For stderr: a dozen lines. */
void print_summary(FILE *out, const struct report *report);

/* How to build the advised block sizes, and what it costs, as lines of text. */
struct strings build_recipe(const struct report *report);

enum { MAX_RECORD_BYTES = 16 * 1024 * 1024, MAX_RECORD_ITEMS = 50000 };

bool record_parse(const char *text, size_t bytes, struct record *ret_record, struct error *error);

/* Makes a record just what saving and loading it would give, so that both yield the same advice. */
bool record_settle(struct record *record, struct error *error);
