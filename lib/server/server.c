#include "server/server.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "base/file.h"
#include "base/text.h"
#include "base/units.h"
#include "server/query.h"

/* Where packages install, around the major version. */
static const char *const package_folders[][2] = {
	{ "/usr/lib/postgresql/", "/bin" }, /* Debian */
	{ "/usr/pgsql-", "/bin" },          /* RHEL */
};

/* Versions that do not exist yet, or are too old to advise, are still found and named. */
enum { FIRST_PACKAGED_MAJOR = 10, LAST_PACKAGED_MAJOR = 40 };

struct server no_server(void)
{
	return (struct server){ .major = UNKNOWN,
							.minor = UNKNOWN,
							.block_bytes = UNKNOWN,
							.wal_block_bytes = UNKNOWN,
							.has_lz4 = UNKNOWN };
}

static bool has_server(const char *bindir)
{
	return access(format("%s/postgres", bindir), X_OK) == 0;
}

/* Where the program really is, since initdb need not be linked beside it. */
static const char *find_on_path(void)
{
	struct strings folders = split(getenv("PATH"), ":");

	FOR_EACH(folder, folders) {
		const char *program = real_path(format("%s/postgres", *folder));

		if (program && has_server(*folder))
			return same(name_of(program), "postgres") ? parent_of(program) : real_path(*folder);
	}
	return NULL;
}

static const char *find_package(int oldest, int newest)
{
	for (int major = newest; major >= oldest; major--)
		FOR_EACH_IN_ARRAY(around, package_folders) {
			const char *bindir = format("%s%d%s", (*around)[0], major, (*around)[1]);

			if (has_server(bindir))
				return bindir;
		}
	return NULL;
}

static bool ask(const char *bindir, struct server *server, struct error *error)
{
	enum { VERSION, BLOCK, WAL_BLOCK };
	struct query queries[] = {
		[VERSION] = { .name = "server_version_num" },
		[BLOCK] = { .name = "block_size" },
		[WAL_BLOCK] = { .name = "wal_block_size", .assignment = "wal_compression=lz4" },
	};

	FOR_EACH_IN_ARRAY(query, queries)
		query->configuration = "/dev/null";
	if (!run_queries(bindir, queries, LENGTH(queries), -1, error))
		return false;

	/* Starting the server is slow, so one query answers two questions if it has lz4. */
	bool has_lz4 = queries[WAL_BLOCK].value;
	queries[WAL_BLOCK].assignment = NULL;
	if (!has_lz4 && !run_queries(bindir, &queries[WAL_BLOCK], 1, -1, error))
		return false;
	for (int i = VERSION; i <= WAL_BLOCK; i++)
		if (!(parse_number(queries[i].value) > 0)) {
			fail_with_hint(error, "Name the server with --pg-bindir or --pg-version.",
						   "could not get %s from \"%s/postgres\"", queries[i].name, bindir);
			error->detail = queries[i].complaint;
			return false;
		}
	double version = parse_number(queries[VERSION].value);
	*server = (struct server){ .bindir = bindir,
							   .is_here = true,
							   .major = floor(version / 10000),
							   .minor = fmod(version, 10000),
							   .block_bytes = parse_number(queries[BLOCK].value),
							   .wal_block_bytes = parse_number(queries[WAL_BLOCK].value),
							   .has_lz4 = has_lz4 };
	return true;
}

static bool use_bindir(const char *given, double major, struct server *server, struct error *error)
{
	const char *bindir = real_path(given);

	if (!bindir || !has_server(bindir))
		return fail_with_hint(error,
							  "--pg-bindir takes the folder that \"pg_config --bindir\" prints.",
							  "could not find the program \"postgres\" in \"%s\": %m", given);
	if (!ask(bindir, server, error))
		return false;
	return !known(major) || server->major == major ||
		   fail(error, "the server in \"%s\" is version %g, not %g", bindir, server->major, major);
}

/* A version that is not installed is advised all the same, unchecked. */
static bool use_major(double major, struct server *server, struct error *error)
{
	const char *bindir = find_on_path();
	struct error ignored;

	if (bindir && ask(bindir, server, &ignored) && server->major == major)
		return true;
	*server = no_server();
	server->major = major;
	bindir = find_package((int)major, (int)major);
	return !bindir || ask(bindir, server, error);
}

static bool use_default(struct server *server, struct error *error)
{
	const char *bindir = find_on_path();

	bindir = bindir ? bindir : find_package(FIRST_PACKAGED_MAJOR, LAST_PACKAGED_MAJOR);
	return !bindir || ask(bindir, server, error);
}

bool server_find(const char *bindir, double major, struct server *ret_server, struct error *error)
{
	struct server server = no_server();

	if (!(bindir         ? use_bindir(bindir, major, &server, error)
		  : known(major) ? use_major(major, &server, error)
						 : use_default(&server, error)))
		return false;
	server.chosen = bindir || known(major);
	*ret_server = server;
	return true;
}

bool server_accepts(const struct server *server, const char *configuration, struct error *error)
{
	/* The server opens the file twice, which a pipe would not survive. */
	struct query query = { .name = "block_size", .configuration = "/proc/self/fd/0" };

	if (!server->is_here || access("/proc/self/fd", X_OK) != 0)
		return true;
	CLEANUP(close) int fd = memfd_create("fragment", MFD_CLOEXEC);
	if (fd < 0 || !write_all(fd, configuration, strlen(configuration)))
		return fail(error, "could not pass the fragment to the server for checking: %m");
	return run_check(server->bindir, &query, fd, "the fragment", error);
}
