#include "base/text.h"

#include <ctype.h>
#include <locale.h>
#include <wchar.h>
#include <wctype.h>

static bool is_plain_ascii(const char *text)
{
	for (; *text; text++)
		if (*text < ' ' || *text > '~')
			return false;
	return true;
}

static const char *escape(const char *text, bool controls_too)
{
	static locale_t utf8;
	struct builder builder;

	if (is_plain_ascii(text))
		return text;
	if (!utf8)
		utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);

	locale_t before = uselocale(utf8);
	FILE *out = builder_open(&builder);
	for (size_t left = strlen(text), bytes; left > 0; text += bytes, left -= bytes) {
		wchar_t character;

		bytes = mbrtowc(&character, text, left, &(mbstate_t){ 0 });
		if (bytes <= left && character <= 0x10ffff &&
			(!controls_too || iswprint((wint_t)character))) {
			fwrite(text, 1, bytes, out);
		} else {
			fprintf(out, "\\x%02x", (unsigned char)*text);
			bytes = 1;
		}
	}
	uselocale(before);
	return builder_close(&builder);
}

const char *valid_utf8(const char *text)
{
	return escape(text, false);
}

const char *printable(const char *text)
{
	return escape(text, true);
}

const char *shell_word(const char *text)
{
	static const char harmless[] =
		"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/@";

	if (*text && !text[strspn(text, harmless)])
		return text;
	return format("'%s'", replace_all(printable(text), "'", "'\\''"));
}

const char *replace_all(const char *text, const char *old, const char *replacement)
{
	struct builder builder;

	if (!strstr(text, old))
		return text;
	FILE *out = builder_open(&builder);
	for (const char *found; (found = strstr(text, old)); text = found + strlen(old))
		fprintf(out, "%.*s%s", (int)(found - text), text, replacement);
	fputs(text, out);
	return builder_close(&builder);
}

const char *trimmed(const char *text)
{
	if (!text)
		return NULL;
	while (isspace((unsigned char)*text))
		text++;
	size_t length = strlen(text);
	while (length > 0 && isspace((unsigned char)text[length - 1]))
		length--;
	return length > 0 ? memcpy(pool_alloc(length + 1), text, length) : NULL;
}

struct strings split(const char *text, const char *separators)
{
	struct strings parts = { 0 };
	char *rest = pool_copy(text);

	for (const char *part; (part = strsep(&rest, separators));)
		if (*part)
			APPEND(parts, part);
	return parts;
}

const char *join(struct strings parts, const char *separator)
{
	struct builder builder;
	FILE *out = builder_open(&builder);

	FOR_EACH(part, parts)
		fprintf(out, "%s%s", part == parts.items ? "" : separator, *part);
	return builder_close(&builder);
}

bool has_string(struct strings list, const char *text)
{
	FOR_EACH(item, list)
		if (same(*item, text))
			return true;
	return false;
}

int index_of(const char *const *names, const char *name)
{
	for (int i = 0; name && names[i]; i++)
		if (strcasecmp(names[i], name) == 0)
			return i;
	return -1;
}

const char *join_names(const char *const *names)
{
	struct strings list = { 0 };

	for (; *names; names++)
		APPEND(list, *names);
	return join(list, ", ");
}

void print_wrapped(FILE *out, const char *lead, const char *indent, const char *text, int width)
{
	int room = width - (int)strlen(indent);

	text = printable(text);
	do {
		int length = (int)strcspn(text, " ");

		while (text[length] && length + 1 + (int)strcspn(text + length + 1, " ") <= room)
			length += 1 + (int)strcspn(text + length + 1, " ");
		fprintf(out, "%s%.*s\n", lead, length, text);
		text += length + (int)strspn(text + length, " ");
		lead = indent;
	} while (*text);
}
