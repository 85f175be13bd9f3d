#include <errno.h>
#include <stdlib.h>

#include "io/content.h"
#include "io/queue.h"
#include "unit.h"

static void islands_never_overlap_or_leave_the_file(void **state)
{
	uint64_t random = 2;

	for (int round = 0; round < 60; round++) {
		uint64_t span = round ? (uint64_t)log_uniform(&random, LAYOUT_MIN_SPAN_BYTES, 8 * GIB)
							  : LAYOUT_MIN_SPAN_BYTES;
		struct layout layout = layout_plan(span);
		char *used = pool_alloc(span / LAYOUT_PIECE_BYTES);

		assert_true(layout.island_capacity >= span / 8);
		for (uint64_t address = 0; address < layout.island_capacity;
			 address += LAYOUT_PIECE_BYTES) {
			uint64_t offset = layout_offset(&layout, address);

			assert_true(offset >= layout.run_capacity && offset + LAYOUT_PIECE_BYTES <= span);
			assert_int_equal(used[offset / LAYOUT_PIECE_BYTES]++, 0);
		}
	}
}

static void the_first_islands_cover_the_span_and_every_member(void **state)
{
	struct layout layout = layout_plan((uint64_t)(8 * GIB));
	int eighths[8] = { 0 };
	int members[4] = { 0 };

	for (uint64_t i = 0; i < 256; i++) {
		uint64_t offset = layout_offset(&layout, i * LAYOUT_PIECE_BYTES);

		eighths[offset >> 30]++;
		members[offset / (512 * 1024UL) % 4]++;
	}
	for (int i = 1; i < 7; i++)
		assert_in_range(eighths[i], 25, 50);
	FOR_EACH_IN_ARRAY(count, members)
		assert_in_range(*count, 60, 68);
}

static int compare_words(const void *a, const void *b)
{
	return memcmp(a, b, sizeof(uint64_t));
}

static void no_word_of_content_repeats(void **state)
{
	enum { BYTES = 1 << 20, WORDS = BYTES / 8 };
	uint64_t *words = pool_alloc(BYTES);
	uint64_t again[64];

	content_init();
	content_make(words, 7, 0, BYTES);
	content_make(again, 7, 4096, sizeof again);
	assert_memory_equal(again, words + 512, sizeof again);
	qsort(words, WORDS, 8, compare_words);
	for (int i = 1; i < WORDS; i++)
		assert_int_not_equal(words[i], words[i - 1]);
}

static void quantiles_are_within_a_bucket(void **state)
{
	struct histogram histogram = { 0 };

	assert_false(known(histogram_quantile(&histogram, 0.5)));
	for (int i = 1; i <= 1000; i++)
		histogram_add(&histogram, i * 1e-6);
	histogram_add(&histogram, 0);
	histogram_add(&histogram, 1e9);
	assert_near(histogram_quantile(&histogram, 0.5), 500e-6, 0.04);
	assert_near(histogram_quantile(&histogram, 0.99), 990e-6, 0.04);
}

/* A disk of one channel, at 1 ms a request, that checks what it is asked for. */
static struct {
	struct engine engine;
	struct completion waiting[MAX_DEPTH];
	unsigned first, count;
	double now;
	int result; /* if not 0, for every request */
	bool written[1 << 16];
} fake;

static int exchange(struct engine *engine, const struct request *requests, unsigned count,
					unsigned wanted, struct completion *ret_completions)
{
	for (const struct request *request = requests; request < requests + count; request++) {
		assert_int_equal(request->offset % 1024, 0);
		for (uint64_t kb = request->offset / 1024; kb < (request->offset + request->bytes) / 1024;
			 kb++) {
			assert_true(request->write || fake.written[kb]);
			fake.written[kb] = true;
		}
		fake.waiting[(fake.first + fake.count++) % MAX_DEPTH] =
			(struct completion){ request->slot, fake.result ? fake.result : (int)request->bytes };
	}
	fake.now += 1e-3;
	fake.count--;
	*ret_completions = fake.waiting[fake.first++ % MAX_DEPTH];
	return 1;
}

static double fake_now(struct engine *engine)
{
	return fake.now;
}

static struct queue *filled_queue(double seconds)
{
	static struct layout layout;
	struct queue *queue = pool_alloc(sizeof *queue);
	struct trial trial = { .block_bytes = LAYOUT_STREAM_BYTES, .depth = 4, .seconds = seconds };
	struct sample sample;

	memset(&fake, 0, sizeof fake);
	fake.engine = (struct engine){ .exchange = exchange, .now = fake_now };
	layout = layout_plan(sizeof fake.written * 1024);
	*queue = (struct queue){ .engine = &fake.engine, .layout = &layout };
	for (trial.pattern = PATTERN_FILL_ISLANDS; trial.pattern <= PATTERN_FILL_RUN; trial.pattern++)
		assert_int_equal(queue_run(queue, &trial, &sample), 0);
	return queue;
}

static void only_written_blocks_are_read(void **state)
{
	static const double fill_seconds[] = { 0.001, 0.02, 0.6, 10 };
	struct sample sample;

	FOR_EACH_IN_ARRAY(seconds, fill_seconds) {
		struct queue *queue = filled_queue(*seconds);

		for (enum pattern pattern = 0; pattern_names[pattern]; pattern++)
			for (unsigned bytes = 1024; bytes <= LAYOUT_PIECE_BYTES; bytes *= 2) {
				struct trial trial = { pattern, bytes, .depth = 16, .seconds = 0.3 };

				assert_int_equal(queue_run(queue, &trial, &sample), 0);
				assert_near(sample.iops, 1000, 1e-6);
				assert_near(histogram_quantile(&sample.latency, 0.5), 16e-3, 0.04);
			}
	}
}

static void a_failure_drains_the_queue(void **state)
{
	struct queue *queue = filled_queue(1);
	struct trial trial = { PATTERN_RANDREAD, 8192, .depth = 16, .seconds = 100 };
	struct sample sample;

	fake.result = -EIO;
	assert_int_equal(queue_run(queue, &trial, &sample), -EIO);
	assert_int_equal(fake.count, 0);
	assert_int_equal(sample.ios, 16);
	fake.result = 4096;
	assert_int_equal(queue_run(queue, &trial, &sample), -ENODATA);
}

static void raw_reads_stay_inside_our_extents(void **state)
{
	struct extent items[] = { { 1 << 20, 5 << 20, 65536 }, { 2 << 20, 3 << 20, 32768 } };
	struct extents extents = { items, 2 };

	assert_int_equal(extents_locate(&extents, (1 << 20) + 8192, 8192), (5 << 20) + 8192);
	for (uint64_t offset = 0; offset < 3 << 20; offset += 4096) {
		uint64_t at = extents_locate(&extents, offset, 32768);

		assert_true(at == 3 << 20 || (at >= 5 << 20 && at <= (5 << 20) + 32768));
	}
}

RUN_TESTS(TEST(islands_never_overlap_or_leave_the_file),
		  TEST(the_first_islands_cover_the_span_and_every_member), TEST(no_word_of_content_repeats),
		  TEST(quantiles_are_within_a_bucket), TEST(only_written_blocks_are_read),
		  TEST(a_failure_drains_the_queue), TEST(raw_reads_stay_inside_our_extents))
