#include "server/query.h"

#include "base/text.h"

/* Each costs a descriptor while it runs. */
enum { AT_ONCE = 4 };

static bool start(const char *bindir, struct query *query, int input, struct error *error)
{
	struct strings command = { 0 };

	APPEND(command, format("%s/postgres", bindir));
	APPEND(command, "-C");
	APPEND(command, query->name);
	APPEND(command, "-D");
	APPEND(command, text_or(query->directory, bindir));
	if (query->configuration)
		APPEND(command, format("--config_file=%s", query->configuration));
	if (query->assignment)
		APPEND(command, format("--%s", query->assignment));
	return process_start(&query->process, command, input, PROCESS_CAPTURED, error);
}

/* The value is the last line: before it, an old server may grumble about the working directory. */
static void finish(struct query *query)
{
	const char *output;
	bool succeeded = process_finish(&query->process, &output);
	struct strings lines = split(output, "\n");

	query->value = succeeded && lines.count > 0 ? lines.items[lines.count - 1] : NULL;
	query->complaint = lines.count > 0 ? join(lines, "; ") : "It printed nothing.";
}

bool run_queries(const char *bindir, struct query *queries, size_t count, int input,
				 struct error *error)
{
	size_t started = 0;
	size_t finished = 0;

	for (; started < count && start(bindir, &queries[started], input, error); started++)
		if (started - finished + 1 == AT_ONCE)
			finish(&queries[finished++]);
	while (finished < started)
		finish(&queries[finished++]);
	return started == count;
}

bool run_check(const char *bindir, struct query *query, int input, const char *what,
			   struct error *error)
{
	if (!run_queries(bindir, query, 1, input, error))
		return false;
	if (!query->value) {
		fail(error, "\"%s/postgres\" rejected %s", bindir, what);
		error->detail = query->complaint;
	}
	return query->value;
}
