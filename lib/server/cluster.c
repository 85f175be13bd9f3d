/* Clusters that already exist. They are only ever read. */
#include <errno.h>
#include <signal.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/text.h"
#include "base/units.h"
#include "server/query.h"
#include "server/server.h"

double cluster_major(const char *directory)
{
	double major = parse_number(read_text("%s/PG_VERSION", directory));

	return major > 0 && major < 1000 ? floor(major) : UNKNOWN;
}

/* Debian keeps it in /etc, under the cluster's name. */
static const char *find_in_etc(const char *directory)
{
	const char *folder = format("/etc/postgresql/%g", cluster_major(directory));
	const char *line = format("\ndata_directory = '%s'", text_or(real_path(directory), directory));
	struct strings names = list_directory(folder);

	FOR_EACH(name, names)
		if (contains(read_text("%s/%s/postgresql.conf", folder, *name), line))
			return format("%s/%s/postgresql.conf", folder, *name);
	return NULL;
}

/* postmaster.opts records the last command line. */
static const char *find_configuration(const char *directory)
{
	static const char *const spellings[] = { "config_file=", "config-file=" };
	struct strings words = split(read_text("%s/postmaster.opts", directory), "\"");

	FOR_EACH(word, words)
		FOR_EACH_IN_ARRAY(option, spellings)
			if (contains(*word, *option))
				return strstr(*word, *option) + strlen(*option);
	return access(format("%s/postgresql.conf", directory), F_OK) != 0 ? find_in_etc(directory)
																	  : NULL;
}

struct current_values cluster_values(const struct server *server, const char *directory,
									 struct strings names)
{
	const char *configuration = find_configuration(directory);
	LIST(struct query) queries = { 0 };
	struct current_values values = { 0 };
	struct error ignored;

	FOR_EACH(name, names)
		APPEND(queries, (struct query){ .name = *name,
										.directory = directory,
										.configuration = configuration });
	if (server->is_here && run_queries(server->bindir, queries.items, queries.count, -1, &ignored))
		FOR_EACH(query, queries)
			if (query->value)
				APPEND(values, (struct current_value){ query->name, query->value });
	return values;
}

/* From version 15, this setting makes the server check the WAL's sizes against each other too. */
bool cluster_check(const struct server *server, const char *directory, struct error *error)
{
	struct query query = { .name = "wal_segment_size", .directory = directory };

	return run_check(server->bindir, &query, -1, "the new cluster's configuration", error);
}

static bool is_postgres(const char *pid)
{
	const char *name = read_text("/proc/%s/comm", pid);

	return same(name, "postgres") || same(name, "postmaster");
}

/* The pid may be another program's: after a crash, or if the server is in another container. */
static long live_pid(const char *lock_file)
{
	struct strings lines = split(lock_file, "\r\n");
	double pid = lines.count > 0 ? fabs(parse_number(lines.items[0])) : UNKNOWN;

	if (!(pid >= 1 && pid <= INT32_MAX) || (kill((pid_t)pid, 0) != 0 && errno != EPERM))
		return 0;
	const char *name = format("%.0f", pid);
	return is_postgres(name) || !read_text("/proc/%s/comm", name) ? (long)pid : 0;
}

struct postmaster running_in(const char *directory)
{
	for (;; directory = parent_of(directory)) {
		const char *lock_file = read_text("%s/postmaster.pid", directory);

		if (lock_file)
			return (struct postmaster){ live_pid(lock_file), directory };
		if (same(directory, parent_of(directory)))
			return (struct postmaster){ 0 };
	}
}

/* A server works in its data directory. Of another user's, we see only the command line. */
static const char *data_directory_of(const char *pid)
{
	const char *link = format("/proc/%s/cwd", pid);
	const char *directory = real_path(link);

	/* A container's path means something else here, or nothing. */
	if (access(link, F_OK) == 0 && !(directory && on_one_filesystem(link, directory)))
		return link;

	CLEANUP(close)
	int fd = directory ? -1 : open(format("/proc/%s/cmdline", pid), O_RDONLY | O_CLOEXEC);
	size_t bytes = 0;
	const char *words = fd >= 0 ? read_all(fd, (size_t)MIB, &bytes) : NULL;

	for (const char *word = words; word && word < words + bytes; word += strlen(word) + 1)
		if (starts_with(word, "-D"))
			directory = word[2] || word + 3 > words + bytes ? word + 2 : word + 3;
	return starts_with(directory, "/") ? directory : NULL;
}

/*
 * All of a server's processes share a directory, but a container's each reach it by another path.
 */
static const char *identity_of(const char *directory)
{
	struct stat status;

	return stat(directory, &status) == 0
			   ? format("%ju:%ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino)
			   : directory;
}

struct postmasters running_servers(void)
{
	struct strings pids = list_directory("/proc");
	struct postmasters servers = { 0 };
	struct strings seen = { 0 };

	FOR_EACH(pid, pids) {
		const char *directory =
			parse_number(*pid) > 0 && is_postgres(*pid) ? data_directory_of(*pid) : NULL;

		if (directory && !has_string(seen, identity_of(directory))) {
			APPEND(seen, identity_of(directory));
			APPEND(servers, (struct postmaster){ (long)parse_number(*pid), directory });
		}
	}
	return servers;
}
