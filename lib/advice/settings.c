/* Every setting that advice speaks of, and the versions that have it. */
#include "advice/rules.h"

#define ALL OLDEST_MAJOR, NEWEST_MAJOR

static const struct known_setting {
	const char *name;
	int first_major;
	int last_major;
	bool needs_restart;
	const char *unit; /* in which the server shows it */
	setting_rule *rule;
	const char *without_rule; /* why it is left alone */
} known_settings[] = {
	{ "effective_io_concurrency", ALL, .rule = effective_io_concurrency },
	{ "maintenance_io_concurrency", ALL, .rule = maintenance_io_concurrency },
	{ "io_workers", 18, 18, .rule = io_workers },
	{ "io_max_workers", 19, NEWEST_MAJOR, .rule = io_max_workers },
	{ "io_max_concurrency", 18, NEWEST_MAJOR, .needs_restart = true, .rule = io_max_concurrency },
	{ "random_page_cost", ALL, .rule = random_page_cost },
	{ "wal_compression", ALL, .rule = wal_compression },
	{ "wal_init_zero", ALL, .rule = wal_file_reuse },
	{ "wal_recycle", ALL, .rule = wal_file_reuse },
	{ "max_wal_size", ALL, .unit = "MB", .rule = max_wal_size },
	{ "io_method", 18, NEWEST_MAJOR,
	  .without_rule = "The default is right: on the modelled disks, sync and io_uring each lost "
					  "more than they gained." },
	{ "io_combine_limit", 17, NEWEST_MAJOR,
	  .without_rule =
		  "The default is right: on the modelled disks, a larger one lost as much as it gained." },
	{ "bgwriter_lru_maxpages", ALL,
	  .without_rule = "The default is right: on the modelled disks, a larger one gained nothing." },
	{ "commit_delay", ALL,
	  .without_rule = "Not assessed: half the flush time can gain a fifth, but only if many "
					  "clients commit at once." },
	{ "autovacuum_vacuum_cost_limit", ALL,
	  .without_rule =
		  "Not assessed: it is a budget for writes, whose lasting rate a short run cannot know." },
};

struct strings setting_names(void)
{
	struct strings names = { 0 };

	FOR_EACH_IN_ARRAY(each, known_settings)
		if (each->rule)
			APPEND(names, each->name);
	return names;
}

static struct setting apply(const struct facts *facts, const struct known_setting *known_setting)
{
	if (!known(facts->major) &&
		(known_setting->first_major > OLDEST_MAJOR || known_setting->last_major < NEWEST_MAJOR))
		return withhold("Not every supported version has it: name yours with --pg-version.");
	return known_setting->rule ? known_setting->rule(facts) : withhold(known_setting->without_rule);
}

const char *current_value(const struct record *record, const char *name)
{
	FOR_EACH(current, record->current)
		if (same(current->name, name))
			return current->value;
	return NULL;
}

/* Leaving a setting alone restores no default in a cluster that has changed it. */
static void compare_with_cluster(struct setting *setting, const char *current, const char *unit)
{
	if (!current)
		return;
	setting->current = format("%s%s", current, text_or(unit, ""));
	if (!setting->value && setting->right_default && !same(current, setting->right_default))
		setting->value = setting->right_default;
}

void advise_settings(const struct facts *facts, struct advice *advice)
{
	FOR_EACH_IN_ARRAY(each, known_settings) {
		if (facts->major < each->first_major || facts->major > each->last_major)
			continue;
		struct setting setting = apply(facts, each);

		setting.name = each->name;
		setting.needs_restart = each->needs_restart;
		compare_with_cluster(&setting, current_value(facts->record, each->name), each->unit);
		if (setting.value)
			APPEND(advice->settings, setting);
		else
			APPEND(advice->withheld, setting);
	}
}
