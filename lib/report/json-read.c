/* Loads a record. Keys that we do not know are ignored, and those that are missing are unknown. */
#include "report/formats.h"
#include "report/json.h"

/* The topology and a stack of devices, and then a device's own lists. */
enum { MAX_NESTING = MAX_DEVICE_NESTING + 4 };

struct reader {
	const char *path[MAX_NESTING + 1];
	size_t nesting;
	size_t items;
	struct error *error;
};

static bool to_object(struct reader *reader, const json_t *json, const struct field *fields,
					  void *object);

static bool expected(struct reader *reader, const char *what)
{
	return fail(reader->error, "\"%s\" must be %s",
				join((struct strings){ reader->path, reader->nesting }, "."), what);
}

static bool to_number(struct reader *reader, const json_t *json, double least, double *number)
{
	if (!json || json_is_null(json))
		return true;
	if (!json_is_number(json) || json_number_value(json) < least ||
		json_number_value(json) > MAX_MAGNITUDE)
		return expected(reader, "a number in range, or null");
	*number = json_number_value(json);
	return true;
}

static bool to_estimate(struct reader *reader, const json_t *json, struct estimate *estimate)
{
	if (!json_is_object(json))
		return expected(reader, "an object with a value, low and high");
	if (!to_number(reader, json_object_get(json, "value"), 0, &estimate->value) ||
		!to_number(reader, json_object_get(json, "low"), 0, &estimate->low) ||
		!to_number(reader, json_object_get(json, "high"), 0, &estimate->high))
		return false;
	if (!known(estimate->value))
		*estimate = NO_ESTIMATE;

	/* After an edit by hand, the value may lie outside its interval. */
	if (estimate->low > estimate->value)
		estimate->low = estimate->value;
	if (estimate->high < estimate->value)
		estimate->high = estimate->value;
	return true;
}

static bool to_new_object(struct reader *reader, const json_t *json, const struct field *field,
						  void *object)
{
	clear_object(field->fields, object);
	return to_object(reader, json, field->fields, object);
}

static bool to_list(struct reader *reader, const json_t *json, const struct field *field,
					void *member)
{
	struct any_list list = { .count = json_array_size(json) };

	if (!json_is_array(json))
		return expected(reader, "a list");
	reader->items += list.count;
	if (reader->items > MAX_RECORD_ITEMS)
		return fail(reader->error, "it has more than %d points and devices", MAX_RECORD_ITEMS);
	list.items = pool_alloc(list.count * field->object_bytes);
	memcpy(member, &list, sizeof list);
	for (size_t i = 0; i < list.count; i++)
		if (!to_new_object(reader, json_array_get(json, i), field,
						   (char *)list.items + i * field->object_bytes))
			return false;
	return true;
}

static bool to_choice(struct reader *reader, const json_t *json, const struct field *field,
					  unsigned *choice)
{
	int index = index_of(field->choices, json_string_value(json));

	*choice = index < 0 ? 0 : (unsigned)index;
	return index >= 0 || expected(reader, format("one of %s", join_names(field->choices)));
}

static bool to_field(struct reader *reader, const json_t *json, const struct field *field,
					 void *member)
{
	void *pointer;

	switch (field->type) {
	case FIELD_NUMBER:
		return to_number(reader, json, -MAX_MAGNITUDE, member);
	case FIELD_FLAG:
		*(double *)member = json_is_true(json);
		return json_is_boolean(json) || expected(reader, "true, false or null");
	case FIELD_TEXT:
		*(const char **)member = pool_copy(json_string_value(json));
		return json_is_string(json) || expected(reader, "a string or null");
	case FIELD_CHOICE:
		return to_choice(reader, json, field, member);
	case FIELD_ESTIMATE:
		return to_estimate(reader, json, member);
	case FIELD_OBJECT:
		return to_object(reader, json, field->fields, member);
	case FIELD_POINTER:
		pointer = pool_alloc(field->object_bytes);
		memcpy(member, &pointer, sizeof pointer);
		return to_new_object(reader, json, field, pointer);
	default:
		return to_list(reader, json, field, member);
	}
}

static bool to_object(struct reader *reader, const json_t *json, const struct field *fields,
					  void *object)
{
	if (!json_is_object(json))
		return expected(reader, "an object");
	if (reader->nesting > MAX_NESTING)
		return fail(reader->error, "its devices are nested more than %d deep", MAX_DEVICE_NESTING);

	FOR_EACH_FIELD(field, fields) {
		const json_t *value = json_object_get(json, field->key);

		reader->path[reader->nesting++] = field->key;
		if (value && !json_is_null(value) &&
			!to_field(reader, value, field, (char *)object + field->offset))
			return false;
		reader->nesting--;
	}
	return true;
}

static bool check_version(const json_t *json, struct error *error)
{
	double version = json_number_value(json_object_get(json, "format_version"));

	if (version > FORMAT_VERSION)
		return fail_with_hint(error, "Use a newer pg-calibrate.",
							  "it has format version %g, and this program reads up to %d", version,
							  FORMAT_VERSION);
	if (version != FORMAT_VERSION || !json_is_object(json_object_get(json, "topology")))
		return fail_with_hint(error, "Records are written by --save and --format=json.",
							  "it is not a record: it lacks \"format_version\" or \"topology\"");
	return true;
}

bool record_parse(const char *text, size_t bytes, struct record *ret_record, struct error *error)
{
	static const char byte_order_mark[] = "\xef\xbb\xbf";
	size_t skip = bytes >= 3 && memcmp(text, byte_order_mark, 3) == 0 ? 3 : 0;
	json_error_t problem;
	CLEANUP(json_decref)
	json_t *json = json_loadb(text + skip, bytes - skip, JSON_DECODE_INT_AS_REAL, &problem);
	struct record record = empty_record();

	if (!json)
		return fail_with_hint(error, "A record is JSON in UTF-8, as --save writes it.",
							  "line %d: %s", problem.line, problem.text);
	if (!check_version(json, error) ||
		!to_object(&(struct reader){ .error = error }, json, record_fields, &record))
		return false;
	*ret_record = record;
	return true;
}
