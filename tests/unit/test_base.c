#include "base/file.h"
#include "base/units.h"
#include "unit.h"

static void sizes_parse_as_people_type_them(void **state)
{
	static const char *const ten_gigabytes[] = { "10GB",     "10gb",    "10 G", "10GiB",
												 " 10g\r\n", "10240MB", "1e1GB" };
	static const char *const wrong[] = { "",    "GB",  "10XB",   "1,5GB", "0x10",
										 "nan", "inf", "10GB10", "1e999" };

	FOR_EACH_IN_ARRAY(text, ten_gigabytes)
		assert_true(parse_bytes(*text) == 10 * GIB);
	FOR_EACH_IN_ARRAY(text, wrong)
		assert_false(known(parse_bytes(*text)));
	assert_true(parse_bytes("1.5TB") == 1536 * GIB);
}

static void counts_take_separators_only_where_unambiguous(void **state)
{
	assert_true(parse_count("3,000") == 3000);
	assert_true(parse_count("16k") == 16000);
	assert_true(parse_count("1.5k") == 1500);
	assert_false(known(parse_count("3.000")));
	assert_false(known(parse_count("1,5")));
	assert_false(known(parse_count("1,500k")));
	assert_true(parse_seconds("500ms") == 0.5 && parse_seconds("2min") == 120);
}

static void numbers_are_shown_to_three_digits(void **state)
{
	assert_string_equal(show_count(1234567), "1,230,000");
	assert_string_equal(show_count(999.7), "1,000");
	assert_string_equal(show_count(3.456), "3.46");
	assert_string_equal(show_bytes(8192), "8 kB");
	assert_string_equal(show_bytes(1010 * MIB), "1010 MB");
	assert_string_equal(show_microseconds(1700), "1.7 ms");
	assert_string_equal(show_count(UNKNOWN), "unknown");
}

static void outside_text_stays_on_one_line(void **state)
{
	assert_string_equal(printable("a\nb\033[0m\xff"), "a\\x0ab\\x1b[0m\\xff");
	assert_string_equal(printable("données"), "données");
	assert_string_equal(printable("\xc2\x9b"), "\\xc2\\x9b");
	assert_string_equal(valid_utf8("a\n\xed\xa0\x80"), "a\n\\xed\\xa0\\x80");
	assert_string_equal(shell_word("/dev/md0"), "/dev/md0");
	assert_string_equal(shell_word("it's $(x)"), "'it'\\''s $(x)'");
}

static void escaping_twice_changes_nothing(void **state)
{
	uint64_t random = 1;

	for (int round = 0; round < 2000; round++) {
		char text[12] = "";

		for (size_t i = 0; i + 1 < sizeof text; i++)
			text[i] = (char)(1 + random_below(&random, 255));
		assert_string_equal(printable(printable(text)), printable(text));
		assert_string_equal(printable(valid_utf8(text)), printable(text));
		assert_null(strpbrk(printable(text), "\n\r\033"));
	}
}

static void wrapping_keeps_every_word(void **state)
{
	struct builder builder;

	print_wrapped(builder_open(&builder), "# ", "#   ", "one two three unbreakableword x", 12);
	assert_string_equal(builder_close(&builder),
						"# one two\n#   three\n#   unbreakableword\n#   x\n");
}

static void a_sibling_is_not_within(void **state)
{
	assert_true(is_within("/mnt/a/b", "/mnt/a") && is_within("/mnt/a", "/mnt/a") &&
				is_within("/x", "/"));
	assert_false(is_within("/mnt/ab", "/mnt/a"));
}

RUN_TESTS(TEST(sizes_parse_as_people_type_them),
		  TEST(counts_take_separators_only_where_unambiguous),
		  TEST(numbers_are_shown_to_three_digits), TEST(outside_text_stays_on_one_line),
		  TEST(escaping_twice_changes_nothing), TEST(wrapping_keeps_every_word),
		  TEST(a_sibling_is_not_within))
