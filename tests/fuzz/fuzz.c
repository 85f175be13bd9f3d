/* libFuzzer targets for the parsers that are ours. The build chooses one with -DTARGET. */
#include <stdlib.h>

#include "../../calibrate/options.h"
#include "base/text.h"
#include "topology/probe.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* One argument a line. */
void options(const char *text, size_t size)
{
	struct strings words = split(format("pg-calibrate\n%s", text), "\n");
	int count = (int)words.count;
	struct options parsed;
	struct error error = { 0 };

	APPEND(words, NULL);
	if (!options_parse(count, (char **)words.items, &parsed, &error) &&
		strchr(printable(error.message), '\n'))
		abort();
}

void attributes(const char *text, size_t size)
{
	struct io_limits limits = { 0 };
	double value = parse_attribute(text);

	if (value < -1 || isinf(value) || parse_sync_seconds_left(text, text) < 0)
		abort();
	parse_counters(text);
	parse_io_max(text, &limits);
	if (strchr(shell_word(text), '\n'))
		abort();
}

void identify(const char *text, size_t size)
{
	uint8_t *page = pool_alloc(IDENTIFY_BYTES);
	double in_use = 0;

	memcpy(page, text, size < IDENTIFY_BYTES ? size : IDENTIFY_BYTES);
	struct lba_formats formats = parse_lba_formats(page);
	FOR_EACH(each, formats)
		in_use += each->in_use;
	if (in_use > 1 || formats.count > 64)
		abort();
}

/* Whatever loads must go through every format, and give a fragment of only its own settings. */
void record(const char *text, size_t size)
{
	struct record loaded;
	struct comparison comparison;
	struct error error;

	if (!record_parse(text, size, &loaded, &error))
		return;
	struct advice advice = advise(&loaded);
	struct report report = { .record = &loaded, .advice = &advice, .width = 80 };
	if (compare_records(&loaded, &loaded, &comparison, &error))
		report.comparison = &comparison;
	for (const struct format *each = formats; each->name; each++)
		render(each, &report);

	struct strings lines = split(render(find_format("conf"), &report), "\r\n");
	size_t active = 0;
	FOR_EACH(line, lines)
		active += **line != '#';
	if (active != advice.settings.count || !record_settle(&loaded, &error))
		abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	TARGET(memcpy(pool_alloc(size + 1), data, size), size);
	pool_release();
	return 0;
}
