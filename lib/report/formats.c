#include "report/formats.h"

const struct format formats[] = {
	{ "conf", print_conf }, { "text", print_text }, { "json", print_json }, { "sql", print_sql },
	{ "yaml", print_yaml }, { "html", print_html }, { "csv", print_csv },   { 0 },
};

const struct format *find_format(const char *name)
{
	for (const struct format *format = formats; format->name; format++)
		if (strcasecmp(format->name, name) == 0)
			return format;
	return NULL;
}

const char *render(const struct format *format, const struct report *report)
{
	struct builder builder;

	format->print(builder_open(&builder), report);
	return builder_close(&builder);
}
