#include "base/units.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/text.h"

struct unit {
	const char *spellings;
	double factor;
};

static const struct unit count_units[] = { { "k", 1e3 }, { "m", 1e6 }, { 0 } };

static const struct unit time_units[] = {
	{ "ms", 1e-3 },
	{ "s sec secs second seconds", 1 },
	{ "m min mins minute minutes", 60 },
	{ "h hour hours", 3600 },
	{ 0 },
};

static const struct unit byte_units[] = {
	{ "b byte bytes", 1 },
	{ "k kb ki kib", KIB },
	{ "m mb mi mib", MIB },
	{ "g gb gi gib", GIB },
	{ "t tb ti tib", GIB *KIB },
	{ "p pb pi pib", GIB *MIB },
	{ 0 },
};

/* Not strtod alone, which also takes hexadecimal, "nan" and "inf". */
static double parse_with_units(const char *text, const struct unit *units)
{
	char *end;

	text = trimmed(text);
	if (!text)
		return UNKNOWN;
	double value = strtod(text, &end);
	if (end == text || strspn(text, "+-.0123456789eE") < (size_t)(end - text) || !known(value))
		return UNKNOWN;

	const char *name = trimmed(end);
	if (!name)
		return value;
	for (; units && units->spellings; units++) {
		struct strings spellings = split(units->spellings, " ");

		FOR_EACH(spelling, spellings)
			if (strcasecmp(*spelling, name) == 0)
				return known_or(value * units->factor, UNKNOWN);
	}
	return UNKNOWN;
}

double parse_number(const char *text)
{
	return parse_with_units(text, NULL);
}

double parse_count(const char *text)
{
	/* A comma is a thousands separator only where it cannot be a decimal one. */
	for (const char *comma = text; (comma = strchr(comma, ',')); comma++)
		if (strspn(comma + 1, "0123456789") != 3 || isalpha((unsigned char)comma[4]))
			return UNKNOWN;
	double count = parse_with_units(replace_all(text, ",", ""), count_units);

	/* 3.000 is three thousand in half of Europe. */
	bool has_bare_point = strchr(text, '.') && known(parse_number(text));
	return has_bare_point || fabs(count - round(count)) > 1e-6 ? UNKNOWN : round(count);
}

double parse_seconds(const char *text)
{
	return parse_with_units(text, time_units);
}

double parse_bytes(const char *text)
{
	return round(parse_with_units(text, byte_units));
}

double round_significant(double value, int digits)
{
	char text[32];

	snprintf(text, sizeof text, "%.*g", digits, value);
	return known(value) ? strtod(text, NULL) : UNKNOWN;
}

const char *show_count(double count)
{
	if (!known(count))
		return "unknown";
	count = round_significant(count, 3);
	if (count < 1000)
		return format("%g", count);

	const char *text = format("%.0f", count);
	for (int at = (int)strlen(text) - 3; at > 0; at -= 3)
		text = format("%.*s,%s", at, text, text + at);
	return text;
}

const char *show_bytes(double bytes)
{
	static const char *const names[] = { "B", "kB", "MB", "GB", "TB", "PB" };
	size_t unit = 0;

	if (!known(bytes))
		return "unknown";
	for (; bytes >= KIB && unit + 1 < LENGTH(names); unit++)
		bytes /= KIB;
	return format("%g %s", round_significant(bytes, bytes < 1000 ? 3 : 4), names[unit]);
}

const char *show_microseconds(double microseconds)
{
	if (!known(microseconds))
		return "unknown";
	if (microseconds < 1000)
		return format("%s us", show_count(microseconds));
	return format("%s ms", show_count(microseconds / 1000));
}

const char *show_ratio(double ratio)
{
	return known(ratio) ? format("%.2f", ratio) : "unknown";
}
