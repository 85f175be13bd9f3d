#include "advice/site.h"

const char *const warning_ids[] = {
	"background-io",    "burst",        "cached-reads",
	"copy-on-write",    "cpu-bound",    "degraded-array",
	"ephemeral",        "fast-flush",   "lba-format",
	"memory-backed",    "misaligned",   "noisy",
	"overlay",          "parity-raid",  "pcie-link",
	"read-ahead",       "record-size",  "root-filesystem",
	"slow-flush",       "slow-member",  "small-fs-block",
	"small-raid-chunk", "small-sample", "stripe-mismatch",
	"throttled",        "unsafe-mount", NULL,
};

bool has_warning(const struct advice *advice, const char *id)
{
	FOR_EACH(warning, advice->warnings)
		if (same(warning->id, id))
			return true;
	return false;
}

void add_warning(struct advice *advice, const char *id, const char *hint, const char *pattern, ...)
{
	va_list arguments;

	va_start(arguments, pattern);
	APPEND(advice->warnings,
		   (struct warning){ .id = id, .message = vformat(pattern, arguments), .hint = hint });
	va_end(arguments);
}

void add_command(struct advice *advice, enum danger danger, const char *command)
{
	struct warning *warning = &advice->warnings.items[advice->warnings.count - 1];

	warning->command = command;
	warning->destroys_data = danger == DESTROYS_DATA;
}

/*
 * The data and the WAL may share a fault, and one in each of hundreds of members would bury the
 * rest.
 */
static struct warnings without_repeats(struct warnings all)
{
	const int most_of_a_kind = 8;
	struct warnings kept = { 0 };

	FOR_EACH(warning, all) {
		int of_its_kind = 0;
		bool repeated = false;

		FOR_EACH(earlier, kept) {
			of_its_kind += same(earlier->id, warning->id);
			repeated |= same(earlier->message, warning->message);
		}
		if (!repeated && of_its_kind < most_of_a_kind)
			APPEND(kept, *warning);
	}
	return kept;
}

double nearest_step(double value, const double *steps)
{
	while (steps[1] > 0 && value > sqrt(steps[0] * steps[1]))
		steps++;
	return *steps;
}

static void warn_of_layout(const struct record *record, const struct volume *volume,
						   struct advice *advice)
{
	struct site site = { volume, &volume->filesystem, installed_bytes(record->server.block_bytes),
						 advice };

	warn_of_filesystem(&site);
	warn_of_devices(&site);
}

static void merge_warnings(struct advice *advice, const struct advice *other)
{
	FOR_EACH(warning, other->warnings)
		APPEND(advice->warnings, *warning);
	advice->warnings = without_repeats(advice->warnings);
}

void advise_of_destination(const struct record *record, const struct volume *volume,
						   struct advice *advice)
{
	struct advice destination = { 0 };

	warn_of_layout(record, volume, &destination);
	merge_warnings(advice, &destination);
}

struct advice advise(const struct record *record)
{
	struct advice advice = { 0 };
	struct advice wal = { 0 };

	warn_of_layout(record, &record->data, &advice);
	warn_of_run(record, &advice);
	if (record->wal)
		warn_of_layout(record, record->wal, &wal);
	struct facts facts = gather_facts(record, &advice, &wal);

	merge_warnings(&advice, &wal);
	advise_settings(&facts, &advice);
	advise_block_sizes(&facts, &advice);
	add_notes(&facts, &advice);
	return advice;
}
