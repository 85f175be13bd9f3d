#include "initdb.h"

#include <dirent.h>
#include <errno.h>

#include "base/file.h"
#include "base/process.h"
#include "base/text.h"
#include "output.h"

#define FRAGMENT_NAME "calibrate.conf"

DEFINE_CLEANUP(DIR *, closedir)

static bool check_empty(const char *path, struct error *error)
{
	CLEANUP(closedir) DIR *directory = opendir(path);
	struct stat status;

	if (!directory || stat(path, &status) != 0)
		return fail(error, "could not access \"%s\": %m", path);
	if (known(cluster_major(path)))
		return fail_with_hint(error, "Leave out --initdb to get advice for it.",
							  "\"%s\" already holds a cluster", path);
	for (const struct dirent *entry; (entry = readdir(directory));)
		if (!same(entry->d_name, ".") && !same(entry->d_name, ".."))
			return fail_with_hint(
				error, "initdb needs a directory that is empty, or does not exist yet.",
				"directory \"%s\" is not empty: it holds \"%s\"", path, entry->d_name);
	return status.st_uid == geteuid() ||
		   fail(error,
				"directory \"%s\" belongs to another user, so initdb cannot set its permissions",
				path);
}

static bool check_target(const char *path, const struct options *options, const char **ret_absolute,
						 struct error *error)
{
	const char *outputs[] = { options->output, options->save };
	struct volume volume;

	if (!volume_probe(path, &volume, error))
		return false;
	*ret_absolute = volume.directory;
	if (same(volume.directory, volume.filesystem.mount_point))
		return fail_with_hint(error,
							  format("Use a subdirectory, such as %s.",
									 shell_word(format("%s/data", volume.directory))),
							  "\"%s\" is a mount point", volume.directory);
	if (!same(volume.directory, volume.measured))
		return access(volume.measured, W_OK | X_OK) == 0 ||
			   fail(error, "could not create \"%s\": %m", volume.directory);
	FOR_EACH_IN_ARRAY(output, outputs)
		if (*output && !same(*output, "-") && same(real_path(parent_of(*output)), volume.directory))
			return fail(error, "\"%s\" would be inside the new cluster", *output);
	return check_empty(volume.directory, error);
}

/*
 * Would this word make initdb work somewhere that we did not measure? Long options may be cut
 * short.
 */
static bool moves_cluster(const char *word)
{
	static const char switches[] = "dgknNsSW"; /* which can be bundled before another letter */

	if (word[0] == '-' && strspn(word + 1 + strspn(word + 1, switches), "DX") > 0)
		return true;
	return starts_with(word, "--pg") || starts_with(word, "--wald");
}

/* With --show, initdb reads its options and stops. */
static bool check_options(struct strings command, struct error *error)
{
	struct strings trial = { 0 };
	struct process process;
	const char *output;

	FOR_EACH(word, command)
		APPEND(trial, *word);
	APPEND(trial, "--show");
	if (!process_start(&process, trial, -1, PROCESS_CAPTURED, error))
		return false;
	if (process_finish(&process, &output))
		return true;
	fail(error, "initdb does not accept its options");
	error->detail = join(split(output, "\n"), "; ");
	return false;
}

bool initdb_prepare(const struct options *options, const struct server *server,
					struct new_cluster *ret_cluster, struct error *error)
{
	struct new_cluster cluster = { .server = server, .user_options = options->initdb_options };
	const char *wal = NULL;

	if (geteuid() == 0)
		return fail_with_hint(error,
							  "Run this as the user who will own the server, such as postgres.",
							  "initdb cannot be run as root");
	if (!server->is_here)
		return fail_with_hint(error, "Install the server, or name it with --pg-bindir.",
							  "could not find initdb");
	if (!check_target(options->directory, options, &cluster.directory, error) ||
		(options->wal_directory && !check_target(options->wal_directory, options, &wal, error)))
		return false;
	if (wal && (is_within(wal, cluster.directory) || is_within(cluster.directory, wal)))
		return fail(error, "the WAL directory and the data directory must be apart");

	APPEND(cluster.command, format("%s/initdb", server->bindir));
	APPEND(cluster.command, format("--pgdata=%s", cluster.directory));
	if (wal)
		APPEND(cluster.command, format("--waldir=%s", wal));
	FOR_EACH(word, options->initdb_options) {
		if (moves_cluster(*word))
			return fail_with_hint(
				error, "Give the directory and --waldir before \"--\", so that they are measured.",
				"initdb option \"%s\" is not allowed here", *word);
		APPEND(cluster.command, *word);
	}
	*ret_cluster = cluster;
	return check_options(cluster.command, error);
}

/* With -c NAME=VALUE or --set; and initdb sizes the WAL to suit --wal-segsize. */
static bool user_decides(const struct new_cluster *cluster, const char *name)
{
	FOR_EACH(word, cluster->user_options)
		if (strcasestr(replace_all(*word, "-", "_"), format("%s=", name)) ||
			(same(name, "max_wal_size") && starts_with(*word, "--wal-s")))
			return true;
	return false;
}

void initdb_defer_to_user(const struct new_cluster *cluster, struct advice *advice)
{
	struct settings kept = { 0 };

	FOR_EACH(setting, advice->settings)
		if (user_decides(cluster, setting->name))
			APPEND(advice->withheld,
				   (struct setting){ .name = setting->name,
									 .reason = "Your initdb options decide it." });
		else
			APPEND(kept, *setting);
	advice->settings = kept;
}

static bool write_file(const char *path, const char *text, mode_t mode, struct error *error)
{
	CLEANUP(output_close) struct output output = { 0 };
	mode_t before = umask(~mode & 0777);
	bool written = output_open(&output, path, error) && output_stage(&output, text, error) &&
				   output_publish(&output, error);

	umask(before);
	return written;
}

/* Not initdb's own -c include=, which breaks its probes for max_connections and shared_buffers. */
static bool install_fragment(const struct new_cluster *cluster, const char *fragment,
							 struct error *error)
{
	const char *main_path = format("%s/postgresql.conf", cluster->directory);
	const char *fragment_path = format("%s/" FRAGMENT_NAME, cluster->directory);
	const char *original = read_text("%s", main_path);
	struct error ignored;
	struct stat status;

	if (!original || stat(main_path, &status) != 0)
		return fail(error, "could not read \"%s\": %m", main_path);
	const char *extended = format(
		"%s\n\ninclude '" FRAGMENT_NAME "'\t\t# storage settings from pg-calibrate\n", original);
	if (write_file(fragment_path, fragment, status.st_mode, error) &&
		write_file(main_path, extended, status.st_mode, error) &&
		cluster_check(cluster->server, cluster->directory, error))
		return true;

	/* If the include cannot be taken out, its file has to stay. */
	if (same(read_text("%s", main_path), original) ||
		write_file(main_path, format("%s\n", original), status.st_mode, &ignored))
		(void)unlink(fragment_path);
	error->hint = "The cluster was created, with PostgreSQL's default settings.";
	return false;
}

bool initdb_run(const struct new_cluster *cluster, const char *fragment, struct error *error)
{
	struct process process;
	const char *output;

	if (!process_start(&process, cluster->command, -1, PROCESS_ON_STDERR, error))
		return false;
	if (!process_finish(&process, &output))
		return fail(error, "initdb failed");
	return install_fragment(cluster, fragment, error);
}
