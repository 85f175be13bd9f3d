#include "base/pool.h"

#include <stdlib.h>

struct block {
	struct block *next;
	max_align_t data[];
};

static struct block *blocks;

void *allocated(void *pointer)
{
	if (!pointer) {
		fputs("pg-calibrate: error: out of memory\n", stderr);
		_exit(EXIT_FAILURE);
	}
	return pointer;
}

void *pool_alloc(size_t bytes)
{
	struct block *block = allocated(calloc(1, sizeof *block + bytes));

	block->next = blocks;
	blocks = block;
	return block->data;
}

const void *pool_mark(void)
{
	return blocks;
}

void pool_release(void)
{
	pool_release_to(NULL);
}

void pool_release_to(const void *mark)
{
	while (blocks != mark) {
		struct block *next = blocks->next;

		free(blocks);
		blocks = next;
	}
}

char *pool_copy(const char *text)
{
	return text ? memcpy(pool_alloc(strlen(text) + 1), text, strlen(text) + 1) : NULL;
}

char *vformat(const char *pattern, va_list arguments)
{
	char *text;

	if (vasprintf(&text, pattern, arguments) < 0)
		text = NULL;
	char *copy = pool_copy(allocated(text));
	free(text);
	return copy;
}

char *format(const char *pattern, ...)
{
	va_list arguments;

	va_start(arguments, pattern);
	char *text = vformat(pattern, arguments);
	va_end(arguments);
	return text;
}

/* The capacity is implied: it is the count, rounded up to a power of two. */
void *pool_extend(void *items, size_t count, size_t item_bytes)
{
	if (count == 0)
		return pool_alloc(item_bytes);
	if (count & (count - 1))
		return items;
	return memcpy(pool_alloc(2 * count * item_bytes), items, count * item_bytes);
}

FILE *builder_open(struct builder *builder)
{
	return builder->out = allocated(open_memstream(&builder->text, &builder->bytes));
}

const char *builder_close(struct builder *builder)
{
	bool failed = ferror(builder->out);

	failed |= fclose(builder->out) != 0;
	char *copy = pool_copy(allocated(failed ? NULL : builder->text));
	free(builder->text);
	return copy;
}
