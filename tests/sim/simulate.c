/*
 * The simulator as a co-process. Each line of input gets one line of output:
 *
 *     disk WORD...                        a new disk; see simulator.h
 *     search [SECONDS]                    its record, as JSON
 *     fill                                makes a file like fio's
 *     cell PATTERN BYTES DEPTH SECONDS    its IOPS; PATTERN may also be buffered, commit or idle
 */
#include <stdlib.h>

#include "base/text.h"
#include "base/units.h"
#include "io/layout.h"
#include "report/report.h"
#include "simulator.h"

static const char *search(struct bench *bench, double seconds)
{
	struct record record;
	struct error error;

	if (!simulate_search(bench, seconds, &record, &error))
		return "null";
	struct advice advice = advise(&record);
	return replace_all(
		render(find_format("json"), &(struct report){ .record = &record, .advice = &advice }), "\n",
		"");
}

static double run(struct bench *bench, struct trial trial)
{
	struct sample sample;
	struct error error;

	trial.jobs = 1;
	return bench->run(bench, &trial, &sample, &error) ? sample.iops : UNKNOWN;
}

static const char *fill(struct bench *bench)
{
	struct trial trial = { .block_bytes = LAYOUT_STREAM_BYTES, .depth = 32, .seconds = 1e6 };

	for (trial.pattern = PATTERN_FILL_ISLANDS; trial.pattern <= PATTERN_FILL_RUN; trial.pattern++)
		run(bench, trial);
	return "true";
}

static const char *cell(struct bench *bench, const char *const *words)
{
	struct trial trial = { .block_bytes = (unsigned)parse_number(words[1]),
						   .depth = (unsigned)parse_number(words[2]),
						   .seconds = parse_number(words[3]) };

	trial.pattern = same(words[0], "commit") ? PATTERN_COMMIT
					: same(words[0], "idle") ? PATTERN_IDLE
											 : (enum pattern)index_of(pattern_names, words[0]);
	if (same(words[0], "buffered")) {
		trial.pattern = PATTERN_BUFFERED_READ;
		trial.depth = 0;
		trial.region_bytes = LAYOUT_STREAM_BYTES;
		trial.region_bytes =
			(uint64_t)fmax(run(bench, trial) * trial.seconds, 1) * trial.block_bytes;
	}
	return format("%g", run(bench, trial));
}

int main(void)
{
	struct bench *bench = NULL;
	char line[4096];

	while (fgets(line, sizeof line, stdin)) {
		if (starts_with(line, "disk ")) {
			pool_release();
			bench = simulator_new(line + strlen("disk "));
		}
		struct strings words = split(line, " \n");
		if (!bench || words.count == 0)
			return EXIT_FAILURE;
		if (same(words.items[0], "search"))
			puts(search(bench, words.count > 1 ? parse_number(words.items[1]) : UNKNOWN));
		else if (same(words.items[0], "cell") && words.count == 5)
			puts(cell(bench, words.items + 1));
		else
			puts(same(words.items[0], "fill") ? fill(bench) : "true");
		fflush(stdout);
	}
	return EXIT_SUCCESS;
}
