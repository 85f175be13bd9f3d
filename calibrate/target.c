#include "target.h"

#include "log.h"

static void merge_intent(const struct options *options, struct intent *intent)
{
	if (options->workload_given)
		intent->workload = options->intent.workload;
	intent->data_bytes = known_or(options->intent.data_bytes, intent->data_bytes);
	intent->max_iops = known_or(options->intent.max_iops, intent->max_iops);
	intent->max_bytes_per_s = known_or(options->intent.max_bytes_per_s, intent->max_bytes_per_s);
}

/*
 * A loaded record keeps a server that its user named. One that was merely found there gives way
 * to the one that is installed here.
 */
static bool choose_server(const struct options *options, double cluster_version,
						  struct record *record, struct error *error)
{
	struct server *server = &record->server;
	double major = options->bindir ? options->major : known_or(options->major, cluster_version);
	bool named_now = options->bindir || known(major);
	struct server found;

	if (!named_now && server->chosen > 0) {
		if (!options->initdb)
			return true;
		major = server->major;
	}
	if (!server_find(options->bindir, major, &found, error))
		return false;
	if (named_now || found.bindir || options->initdb || !known(server->major))
		*server = found;
	return true;
}

static void read_cluster(const char *directory, double version, struct record *record)
{
	struct server server = record->server;
	struct error ignored;

	/* The advice may be for the version that it will be upgraded to. */
	if (server.major == version || server_find(NULL, version, &server, &ignored))
		record->current = cluster_values(&server, directory, setting_names());
	if (record->current.count == 0)
		log_info("could not read the current settings of the version %g cluster in \"%s\"%s",
				 version, directory, server.is_here ? "" : ": name its programs with --pg-bindir");
}

bool choose_target(const struct options *options, struct record *record, struct error *error)
{
	double cluster_version =
		options->directory && !options->initdb ? cluster_major(options->directory) : UNKNOWN;

	merge_intent(options, &record->intent);
	if (!gives_advice(record) && !options->bindir && !known(options->major) && !options->initdb)
		return true;
	if (!choose_server(options, cluster_version, record, error))
		return false;
	if (options->directory)
		record->current = (struct current_values){ 0 };
	if (known(cluster_version) && gives_advice(record))
		read_cluster(options->directory, cluster_version, record);
	return true;
}
