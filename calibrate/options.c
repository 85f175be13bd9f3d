#include "options.h"

#include <getopt.h>

#include "base/text.h"
#include "base/units.h"
#include "io/disk.h"

enum { MAX_SWEEP_CELLS = 20000 };
static const double MAX_SECONDS = 24 * 3600;
static const double SWEEP_CELL_SECONDS = 0.5;

enum option_id {
	OPT_ALLOW_BUSY = 256,
	OPT_BINDIR,
	OPT_BLOCK_SIZE,
	OPT_COMPARE,
	OPT_DATA_SIZE,
	OPT_DEPTH,
	OPT_ENGINE,
	OPT_FAIL_ON,
	OPT_HELP,
	OPT_INITDB,
	OPT_JOBS,
	OPT_LOAD,
	OPT_MAX_IOPS,
	OPT_MAX_THROUGHPUT,
	OPT_PATTERN,
	OPT_PG_VERSION,
	OPT_RAW,
	OPT_SAVE,
	OPT_SIZE,
	OPT_SMOKE,
	OPT_SWEEP,
	OPT_TOPOLOGY,
	OPT_WORKLOAD,
	OPT_WRITE_HINT,
};

/* Where an option makes sense: in which modes, and with --load. */
enum {
	IN_SEARCH = 1 << MODE_SEARCH,
	IN_SMOKE = 1 << MODE_SMOKE,
	IN_SWEEP = 1 << MODE_SWEEP,
	IN_TOPOLOGY = 1 << MODE_TOPOLOGY,
	IN_LOAD = IN_TOPOLOGY << 1,
	MEASURING = IN_SEARCH | IN_SMOKE | IN_SWEEP,
	ANYWHERE = MEASURING | IN_TOPOLOGY | IN_LOAD,
};

static const struct known_option {
	const char *name;
	int id; /* its letter, if it has one */
	bool takes_value;
	unsigned allowed;
} known_options[] = {
	{ "allow-busy", OPT_ALLOW_BUSY, false, ANYWHERE },
	{ "block-size", OPT_BLOCK_SIZE, true, IN_SWEEP },
	{ "compare", OPT_COMPARE, true, IN_SEARCH | IN_LOAD },
	{ "data-size", OPT_DATA_SIZE, true, ANYWHERE },
	{ "depth", OPT_DEPTH, true, IN_SWEEP },
	{ "engine", OPT_ENGINE, true, MEASURING },
	{ "fail-on", OPT_FAIL_ON, true, ANYWHERE },
	{ "format", 'f', true, ANYWHERE },
	{ "help", OPT_HELP, false, ANYWHERE },
	{ "initdb", OPT_INITDB, false, IN_SEARCH | IN_SMOKE | IN_LOAD },
	{ "jobs", OPT_JOBS, true, IN_SWEEP },
	{ "load", OPT_LOAD, true, IN_LOAD },
	{ "max-iops", OPT_MAX_IOPS, true, ANYWHERE },
	{ "max-throughput", OPT_MAX_THROUGHPUT, true, ANYWHERE },
	{ "output", 'o', true, ANYWHERE },
	{ "pattern", OPT_PATTERN, true, IN_SWEEP },
	{ "pg-bindir", OPT_BINDIR, true, ANYWHERE },
	{ "pg-version", OPT_PG_VERSION, true, ANYWHERE },
	{ "quiet", 'q', false, ANYWHERE },
	{ "raw", OPT_RAW, false, IN_SWEEP },
	{ "save", OPT_SAVE, true, ANYWHERE },
	{ "size", OPT_SIZE, true, MEASURING },
	{ "smoke", OPT_SMOKE, false, IN_SMOKE },
	{ "sweep", OPT_SWEEP, false, IN_SWEEP },
	{ "time", 't', true, IN_SEARCH | IN_SWEEP },
	{ "topology", OPT_TOPOLOGY, false, IN_TOPOLOGY },
	{ "version", 'V', false, ANYWHERE },
	{ "waldir", 'X', true, ANYWHERE },
	{ "workload", OPT_WORKLOAD, true, ANYWHERE },
	{ "write-hint", OPT_WRITE_HINT, true, IN_SWEEP },
};

/* An option as it was given. */
struct given {
	const struct known_option *option;
	const char *value;
	struct error *error;
};

static bool invalid(const struct given *given, const char *hint)
{
	return fail_with_hint(given->error, hint, "invalid value \"%s\" for option --%s", given->value,
						  given->option->name);
}

static bool in_range(const struct given *given, double value, double least, double most,
					 const char *hint, double *ret)
{
	*ret = value;
	return (value >= least && value <= most) || invalid(given, hint);
}

/* A bare "500" is never meant as bytes, but could be any other unit. */
static bool take_size(const struct given *given, const char *text, double least, double *ret)
{
	return in_range(
		given, parse_bytes(text), least, 0x1p62,
		format("Give a size of at least %s, with a unit: kB, MB, GB or TB.", show_bytes(least)),
		ret);
}

static bool take_throughput(const struct given *given, double *ret)
{
	char *text = pool_copy(given->value);
	char *per_second = strcasestr(text, "/s");

	/* Providers quote both megabytes and megabits. */
	if (strcasestr(text, "bit") || strstr(text, "Mb") || strstr(text, "Gb"))
		return invalid(given, "Give bytes a second, such as 125MB; for bits, divide by 8.");
	per_second = per_second ? per_second : strstr(text, "Bps") ? strstr(text, "Bps") + 1 : NULL;
	if (per_second && !per_second[2])
		*per_second = '\0';
	return take_size(given, text, MIB, ret);
}

static bool take_choice(const struct given *given, const char *const *names, unsigned *ret)
{
	int index = index_of(names, trimmed(given->value));

	*ret = index < 0 ? 0 : (unsigned)index;
	return index >= 0 || invalid(given, format("Choose from %s.", join_names(names)));
}

static bool take_format(const struct given *given, struct options *options)
{
	struct strings names = { 0 };

	for (const struct format *each = formats; each->name; each++)
		APPEND(names, each->name);
	options->format = find_format(text_or(trimmed(given->value), ""));
	return options->format || invalid(given, format("Choose from %s.", join(names, ", ")));
}

static bool take_path(const struct given *given, const char **ret)
{
	*ret = given->value;
	return *given->value || invalid(given, "Give a path.");
}

static bool take_sweep_item(const struct given *given, unsigned *ret)
{
	double most = given->option->id == OPT_JOBS ? MAX_JOBS : MAX_DEPTH;
	double value = parse_bytes(given->value);

	if (given->option->id == OPT_PATTERN || given->option->id == OPT_WRITE_HINT)
		return take_choice(
			given, given->option->id == OPT_PATTERN ? pattern_names : write_hint_names, ret);
	if (given->option->id != OPT_BLOCK_SIZE) {
		if (!in_range(given, parse_count(given->value), 1, most,
					  format("Give whole numbers from 1 to %g.", most), &value))
			return false;
	} else {
		/* As in configure's --with-blocksize=8. */
		value *= parse_number(given->value) <= 32 ? KIB : 1;
		if (!(value >= KIB && value <= LAYOUT_PIECE_BYTES && exp2(round(log2(value))) == value))
			return invalid(given, "Choose from 1k, 2k, 4k, 8k, 16k, 32k.");
	}
	*ret = (unsigned)value;
	return true;
}

static bool take_list(const struct given *given, struct numbers *list)
{
	struct strings items = split(given->value, ",");

	FOR_EACH(item, items) {
		unsigned number = 0;
		bool repeated = false;

		if (!take_sweep_item(&(struct given){ given->option, *item, given->error }, &number))
			return false;
		FOR_EACH(earlier, *list)
			repeated |= *earlier == number;
		if (!repeated)
			APPEND(*list, number);
	}
	return items.count > 0 || invalid(given, "Give a comma-separated list.");
}

static bool take_warning_ids(const struct given *given, struct strings *ids)
{
	struct strings items = split(given->value, ", \t\r\n");

	FOR_EACH(item, items) {
		int index = index_of(warning_ids, replace_all(*item, "_", "-"));

		if (index < 0 && strcasecmp(*item, "any") != 0)
			return invalid(&(struct given){ given->option, *item, given->error },
						   format("Choose from any, %s.", join_names(warning_ids)));
		APPEND(*ids, index < 0 ? "any" : warning_ids[index]);
	}
	return items.count > 0 || invalid(given, "Give warning ids, or \"any\".");
}

static bool take_value(const struct given *given, struct options *options)
{
	const char *value = given->value;
	struct intent *intent = &options->intent;

	switch (given->option->id) {
	case 'X':
		return take_path(given, &options->wal_directory);
	case 'o':
		return take_path(given, &options->output);
	case OPT_BINDIR:
		return take_path(given, &options->bindir);
	case OPT_SAVE:
		return take_path(given, &options->save);
	case OPT_LOAD:
		return take_path(given, &options->load);
	case OPT_COMPARE:
		return take_path(given, &options->compare);
	case 'f':
		return take_format(given, options);
	case 't':
		return in_range(given, parse_seconds(value), 0.01, MAX_SECONDS,
						"Give a time from 0.01 seconds to a day, such as 10, 0.5 or 2min.",
						&options->seconds);
	case OPT_PG_VERSION:
		return in_range(given, floor(parse_number(value)), OLDEST_MAJOR, NEWEST_MAJOR,
						format("Versions %d to %d are supported.", OLDEST_MAJOR, NEWEST_MAJOR),
						&options->major);
	case OPT_WORKLOAD:
		options->workload_given = true;
		return take_choice(given, workload_names, &intent->workload);
	case OPT_DATA_SIZE:
		return take_size(given, value, MIB, &intent->data_bytes);
	case OPT_MAX_IOPS:
		return in_range(given, parse_count(value), 1, 1e9,
						"Give a whole number, such as 3000 or 16k.", &intent->max_iops);
	case OPT_MAX_THROUGHPUT:
		return take_throughput(given, &intent->max_bytes_per_s);
	case OPT_SIZE:
		return take_size(given, value, DISK_MIN_BYTES, &options->max_scratch_bytes);
	case OPT_ENGINE:
		return take_choice(given, engine_names, &options->engine);
	case OPT_FAIL_ON:
		return take_warning_ids(given, &options->fail_on);
	case OPT_PATTERN:
		return take_list(given, &options->sweep.patterns);
	case OPT_BLOCK_SIZE:
		return take_list(given, &options->sweep.block_bytes);
	case OPT_DEPTH:
		return take_list(given, &options->sweep.depths);
	case OPT_JOBS:
		return take_list(given, &options->sweep.jobs);
	default:
		return take_list(given, &options->sweep.hints);
	}
}

static void take_switch(int id, struct options *options)
{
	options->allow_busy |= id == OPT_ALLOW_BUSY;
	options->quiet |= id == 'q';
	options->initdb |= id == OPT_INITDB;
	options->sweep.raw |= id == OPT_RAW;
	if (id == OPT_HELP || id == 'V')
		options->action = id == 'V' ? ACTION_VERSION : ACTION_HELP;
	if (id == OPT_SMOKE || id == OPT_SWEEP || id == OPT_TOPOLOGY)
		options->mode = id == OPT_SMOKE ? MODE_SMOKE : id == OPT_SWEEP ? MODE_SWEEP : MODE_TOPOLOGY;
}

static const struct known_option *option_with_id(int id)
{
	FOR_EACH_IN_ARRAY(option, known_options)
		if (option->id == id)
			return option;
	return NULL;
}

/* getopt_long would print the word itself, control characters and all. */
static bool reject(int id, const char *word, struct error *error)
{
	if (id == ':')
		return fail(error, "option --%s needs a value", option_with_id(optopt)->name);
	if (option_with_id(optopt))
		return fail(error, "option --%s takes no value", option_with_id(optopt)->name);
	return fail(error, "unrecognized or ambiguous option \"%s\"",
				optopt ? format("-%c", optopt) : word);
}

struct command_line {
	struct strings operands;
	LIST(const struct known_option *) seen;
};

static bool read_words(int argc, char **argv, struct options *options, struct command_line *line,
					   struct error *error)
{
	struct option long_options[LENGTH(known_options) + 1] = { 0 };

	for (size_t i = 0; i < LENGTH(known_options); i++)
		long_options[i] = (struct option){ known_options[i].name, known_options[i].takes_value,
										   NULL, known_options[i].id };
	optind = 0;

	/* The leading "-" returns operands in place, as id 1, which leaves what follows "--" apart. */
	for (int id; options->action == ACTION_RUN &&
				 (id = getopt_long(argc, argv, "-:f:o:qt:VX:", long_options, NULL)) != -1;) {
		const struct known_option *option =
			option_with_id(id == '?' && optopt == '?' ? OPT_HELP : id);

		if (id == 1) {
			APPEND(line->operands, optarg);
			continue;
		}
		if (!option)
			return reject(id, argv[optind - 1], error);
		APPEND(line->seen, option);
		if (!option->takes_value)
			take_switch(option->id, options);
		else if (!take_value(&(struct given){ option, optarg, error }, options))
			return false;
	}
	for (int i = optind; i < argc; i++)
		if (options->initdb)
			APPEND(options->initdb_options, argv[i]);
		else
			APPEND(line->operands, argv[i]);
	return true;
}

static bool check_combination(const struct options *options, const struct command_line *line,
							  struct error *error)
{
	unsigned place = options->load ? IN_LOAD : 1U << options->mode;

	FOR_EACH(option, line->seen) {
		if ((*option)->allowed & place)
			continue;
		if (place == IN_SEARCH)
			return fail(error, "option --%s needs --sweep", (*option)->name);
		return fail(error, "options --%s and --%s cannot be used together", (*option)->name,
					options->load ? "load" : mode_names[options->mode]);
	}
	if (line->operands.count > 1)
		return fail(error, "too many command-line arguments (first is \"%s\")",
					line->operands.items[1]);
	if (line->operands.count == 0 ? !options->load || options->initdb : !*line->operands.items[0])
		return fail(error, "no directory specified");
	return true;
}

static void default_list(struct numbers *list, const unsigned *numbers, size_t count)
{
	for (size_t i = list->count > 0 ? count : 0; i < count; i++)
		APPEND(*list, numbers[i]);
}

static bool complete_sweep(struct options *options, struct error *error)
{
	struct sweep_plan *plan = &options->sweep;

	plan->cell_seconds = known_or(options->seconds, SWEEP_CELL_SECONDS);
	default_list(&plan->patterns, (unsigned[]){ PATTERN_RANDREAD, PATTERN_RANDWRITE }, 2);
	default_list(&plan->block_bytes, (unsigned[]){ 1024, 2048, 4096, 8192, 16384, 32768 }, 6);
	default_list(&plan->depths, (unsigned[]){ 1, 2, 4, 8, 16, 32, 64, 128 }, 8);
	default_list(&plan->jobs, (unsigned[]){ 1 }, 1);
	default_list(&plan->hints, (unsigned[]){ HINT_NONE }, 1);

	size_t cells = plan->patterns.count * plan->block_bytes.count * plan->depths.count *
				   plan->jobs.count * (plan->hints.count + plan->raw);
	return cells <= MAX_SWEEP_CELLS ||
		   fail(error, "the sweep has more than %d cells", MAX_SWEEP_CELLS);
}

bool options_parse(int argc, char **argv, struct options *ret_options, struct error *error)
{
	struct options options = {
		.major = UNKNOWN,
		.intent = empty_record().intent,
		.seconds = UNKNOWN,
		.max_scratch_bytes = UNKNOWN,
		.engine = ENGINE_ANY,
	};
	struct command_line line = { 0 };

	if (!read_words(argc, argv, &options, &line, error) ||
		(options.action == ACTION_RUN &&
		 (!check_combination(&options, &line, error) || !complete_sweep(&options, error))))
		return false;
	options.directory = line.operands.count > 0 ? line.operands.items[0] : NULL;
	if (!options.format)
		options.format = find_format(
			options.mode == MODE_SWEEP || options.mode == MODE_TOPOLOGY ? "text" : "conf");
	*ret_options = options;
	return true;
}
