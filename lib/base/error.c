#include "base/error.h"

#include "base/pool.h"

bool fail(struct error *error, const char *pattern, ...)
{
	va_list arguments;

	va_start(arguments, pattern);
	*error = (struct error){ .message = vformat(pattern, arguments) };
	va_end(arguments);
	return false;
}

bool fail_with_hint(struct error *error, const char *hint, const char *pattern, ...)
{
	va_list arguments;

	va_start(arguments, pattern);
	*error = (struct error){ .message = vformat(pattern, arguments), .hint = hint };
	va_end(arguments);
	return false;
}
