/* What every file needs: the cleanup idiom, lists, and "unknown". */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define KIB 1024.0
#define MIB (1024 * KIB)
#define GIB (1024 * MIB)

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/*
 * A number that could not be found is NAN, and a string NULL. Every ordered comparison with NAN
 * is false, so a rule that is written as "if (evidence > threshold)" does nothing without evidence.
 */
#define UNKNOWN ((double)NAN)

static inline bool known(double value)
{
	return isfinite(value);
}

static inline double known_or(double value, double fallback)
{
	return known(value) ? value : fallback;
}

static inline double clamp(double value, double low, double high)
{
	return fmin(fmax(value, low), high);
}

static inline bool same(const char *a, const char *b)
{
	return a && b && strcmp(a, b) == 0;
}

static inline bool starts_with(const char *text, const char *prefix)
{
	return text && strncmp(text, prefix, strlen(prefix)) == 0;
}

static inline bool contains(const char *text, const char *part)
{
	return text && strstr(text, part);
}

static inline const char *text_or(const char *text, const char *fallback)
{
	return text ? text : fallback;
}

/* `CLEANUP(fclose) FILE *file = ...` releases the handle, unless NULL, at the end of its scope. */
#define CLEANUP(release) __attribute__((cleanup(release##_at_scope_end)))
#define DEFINE_CLEANUP(type, release)                                                              \
	static inline void release##_at_scope_end(__typeof__(type) *handle)                            \
	{                                                                                              \
		if (*handle)                                                                               \
			(void)release(*handle);                                                                \
	}

DEFINE_CLEANUP(FILE *, fclose)

static inline void close_at_scope_end(const int *fd)
{
	if (*fd >= 0)
		(void)close(*fd);
}

/* A growing array in the pool; see APPEND. */
#define LIST(type)                                                                                 \
	struct {                                                                                       \
		__typeof__(type) *items;                                                                   \
		size_t count;                                                                              \
	}

#define FOR_EACH(item, list)                                                                       \
	for (__typeof__((list).items[0]) *(item) = (list).items;                                       \
		 (item) && (item) < (list).items + (list).count; (item)++)

#define FOR_EACH_IN_ARRAY(item, array)                                                             \
	for (__typeof__ (&(array)[0])(item) = (array); (item) < (array) + LENGTH(array); (item)++)

struct strings {
	const char **items;
	size_t count;
};
