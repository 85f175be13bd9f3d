/* The files of conf-templates/, which the build compiles in. */
#pragma once

#include "base/base.h"

extern const char fragment_template[];
extern const char alter_system_template[];
extern const char parameters_template[];
extern const char build_recipe_template[];
extern const char report_template[];

struct binding {
	const char *name;
	const char *value;
};

/* Replaces each @name@, in one pass, so a value is never expanded. The last binding has no name. */
void print_template(FILE *out, const char *source, const struct binding *bindings);
