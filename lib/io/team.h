/* The jobs that share a trial: each is a thread with an engine and buffers of its own. */
#pragma once

#include "io/queue.h"

struct team_setup {
	enum engine_kind engine;
	int fds[TARGET_COUNT];
	struct layout *layout;
	const struct extents *extents;
	uint64_t seed;
};

struct team;

/* The first job is the calling thread; others start when a trial needs them. */
struct team *team_open(const struct team_setup *setup, struct error *error);
void team_close(struct team *team);
enum engine_kind team_engine(const struct team *team);

/* Returns what queue_run does; `ret_action` says what failed. */
int team_run(struct team *team, const struct trial *trial, struct sample *ret_sample,
			 const char **ret_action);
