#include "report/template.h"

static const struct binding *binding_at(const char *text, const struct binding *bindings)
{
	for (; *text == '@' && bindings->name; bindings++)
		if (starts_with(text + 1, bindings->name) && text[strlen(bindings->name) + 1] == '@')
			return bindings;
	return NULL;
}

void print_template(FILE *out, const char *source, const struct binding *bindings)
{
	while (*source) {
		const struct binding *binding = binding_at(source, bindings);

		if (binding) {
			fputs(binding->value, out);
			source += strlen(binding->name) + 2;
		} else {
			fputc(*source++, out);
		}
	}
}
