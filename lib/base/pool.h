/*
 * Memory that lasts as long as the run, like a PostgreSQL memory context: nothing is freed singly.
 * Running out of memory ends the program. For the main thread only.
 */
#pragma once

#include <stdarg.h>

#include "base/base.h"

/* Zeroed memory. */
void *pool_alloc(size_t bytes);

/* Frees everything, for programs that make many runs. */
void pool_release(void);

/* Frees what was allocated since the mark, for work that repeats many times in a run. */
const void *pool_mark(void);
void pool_release_to(const void *mark);

/* A copy; NULL stays NULL. */
char *pool_copy(const char *text);

PRINTF_LIKE(1) char *format(const char *pattern, ...);
__attribute__((format(printf, 1, 0))) char *vformat(const char *pattern, va_list arguments);

/* Returns `pointer`, the result of a library's allocation, unless it is NULL. */
void *allocated(void *pointer);

/* Returns `items`, moved if need be, with room for one more than `count`. */
void *pool_extend(void *items, size_t count, size_t item_bytes);

/* Adds an item to a LIST. Pointers to its earlier items go stale. */
#define APPEND(list, ...)                                                                          \
	do {                                                                                           \
		(list).items = pool_extend((list).items, (list).count, sizeof(__typeof__(*(list).items))); \
		(list).items[(list).count] = (__VA_ARGS__);                                                \
		(list).count++;                                                                            \
	} while (0)

/* A stream whose content becomes a string in the pool. */
struct builder {
	FILE *out;
	char *text;
	size_t bytes;
};

FILE *builder_open(struct builder *builder);
const char *builder_close(struct builder *builder);
