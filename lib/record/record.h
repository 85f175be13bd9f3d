/* Everything that advice rests on. It can be saved, and advised from on any machine. */
#pragma once

#include "search/measurements.h"
#include "server/server.h"
#include "topology/topology.h"

enum { FORMAT_VERSION = 1 };

enum mode { MODE_SEARCH, MODE_SMOKE, MODE_SWEEP, MODE_TOPOLOGY };
enum workload { WORKLOAD_MIXED, WORKLOAD_OLTP, WORKLOAD_ANALYTICS };
extern const char *const mode_names[];
extern const char *const workload_names[];

/* What the user told us. */
struct intent {
	enum workload workload;
	double data_bytes;
	double max_iops;
	double max_bytes_per_s;
};

/* How the measuring went. */
struct run {
	enum mode mode;
	const char *program_version;
	const char *started;
	const char *engine;
	double engine_refused; /* io_uring was wanted, but not to be had */
	double direct;
	double min_block_bytes;
	double seconds;
	double written_bytes;
	double span_bytes;
	double device_read_share; /* of our direct reads, those that the devices counted */
	double other_io_share;    /* of the devices' traffic, what was not ours */
	double overlapped;        /* with another run on the same filesystem */
};

struct record {
	struct run run;
	struct machine machine;
	struct volume data;
	struct volume *wal; /* NULL without --waldir */
	struct points points;
	struct findings findings;
	struct doubts doubts;
	struct server server;
	struct current_values current;
	struct intent intent;
};

/* Everything unknown. */
struct record empty_record(void);

static inline const struct volume *wal_volume(const struct record *record)
{
	return record->wal ? record->wal : &record->data;
}

/* One of the server's block sizes, or the default if the server is not known. */
static inline double installed_bytes(double bytes)
{
	return known_or(bytes, PAGE_BYTES);
}

static inline bool gives_advice(const struct record *record)
{
	return record->run.mode == MODE_SEARCH || record->run.mode == MODE_SMOKE;
}

static inline double point_in_flight(const struct point *point)
{
	return point->depth * known_or(point->jobs, 1);
}

/* A structure's fields as data, for saving, loading and tabulating it. */

enum field_type {
	FIELD_NUMBER,
	FIELD_FLAG,
	FIELD_TEXT,
	FIELD_CHOICE, /* an enum with a table of names */
	FIELD_ESTIMATE,
	FIELD_OBJECT,
	FIELD_POINTER,         /* to an object, or NULL */
	FIELD_LIST,            /* of objects: `items`, then `count` */
	FIELD_LIST_OR_UNKNOWN, /* the same, but an empty one means "unknown" */
};

enum direction { NEITHER_BETTER, HIGHER_BETTER, LOWER_BETTER };

struct field {
	const char *key;
	size_t offset;
	enum field_type type;
	enum direction direction;
	const struct field *fields; /* of an object; the last has no key */
	size_t object_bytes;
	const char *const *choices;
	const char *label; /* findings alone have these */
	const char *(*show)(double value);
};

#define SCALAR_FIELD(owner, member, type_name)                                                     \
	{                                                                                              \
		.key = #member, .offset = offsetof(struct owner, member), .type = FIELD_##type_name        \
	}
#define CHOICE_FIELD(name, owner, member, names)                                                   \
	{                                                                                              \
		.key = (name), .offset = offsetof(struct owner, member), .type = FIELD_CHOICE,             \
		.choices = (names)                                                                         \
	}
#define NESTED_FIELD(name, owner, member, type_name, object)                                       \
	{                                                                                              \
		.key = (name), .offset = offsetof(struct owner, member), .type = FIELD_##type_name,        \
		.fields = object##_fields, .object_bytes = sizeof(struct object)                           \
	}

#define FOR_EACH_FIELD(each, table)                                                                \
	for (const struct field *(each) = (table); (each)->key; (each)++)

extern const struct field record_fields[];
extern const struct field findings_fields[];

/* What every FIELD_LIST looks like. */
struct any_list {
	void *items;
	size_t count;
};

/* Makes every number in a zeroed object UNKNOWN. */
void clear_object(const struct field *fields, void *object);

static inline struct estimate finding_of(const struct findings *findings, const struct field *field)
{
	return *(const struct estimate *)(const void *)((const char *)findings + field->offset);
}
