#include "report/formats.h"
#include "report/json.h"

/* More than any measurement deserves, and few enough to survive jq and editors unchanged. */
enum { DIGITS = 6 };

static const struct field setting_fields[] = {
	SCALAR_FIELD(setting, name, TEXT),
	SCALAR_FIELD(setting, value, TEXT),
	SCALAR_FIELD(setting, reason, TEXT),
	SCALAR_FIELD(setting, evidence, TEXT),
	SCALAR_FIELD(setting, current, TEXT),
	SCALAR_FIELD(setting, needs_restart, FLAG),
	{ 0 },
};

static const struct field warning_fields[] = {
	SCALAR_FIELD(warning, id, TEXT),
	SCALAR_FIELD(warning, message, TEXT),
	SCALAR_FIELD(warning, hint, TEXT),
	SCALAR_FIELD(warning, command, TEXT),
	SCALAR_FIELD(warning, destroys_data, FLAG),
	{ 0 },
};

static const struct field range_fields[] = {
	SCALAR_FIELD(range, low, NUMBER),
	SCALAR_FIELD(range, high, NUMBER),
	{ 0 },
};

const struct field advice_fields[] = {
	SCALAR_FIELD(advice, blcksz, NUMBER),
	SCALAR_FIELD(advice, xlog_blcksz, NUMBER),
	SCALAR_FIELD(advice, blcksz_reason, TEXT),
	SCALAR_FIELD(advice, xlog_blcksz_reason, TEXT),
	SCALAR_FIELD(advice, candidate_blcksz, NUMBER),
	NESTED_FIELD("gain_saturated", advice, gain_saturated, OBJECT, range),
	NESTED_FIELD("gain_light", advice, gain_light, OBJECT, range),
	NESTED_FIELD("gain_commits", advice, gain_commits, OBJECT, range),
	NESTED_FIELD("settings", advice, settings, LIST, setting),
	NESTED_FIELD("withheld", advice, withheld, LIST, setting),
	NESTED_FIELD("warnings", advice, warnings, LIST, warning),
	NESTED_FIELD("notes", advice, notes, LIST, warning),
	{ 0 },
};

static const struct field difference_fields[] = {
	SCALAR_FIELD(difference, finding, TEXT),
	SCALAR_FIELD(difference, saved, ESTIMATE),
	SCALAR_FIELD(difference, now, ESTIMATE),
	SCALAR_FIELD(difference, ratio, ESTIMATE),
	CHOICE_FIELD("verdict", difference, verdict, verdict_names),
	{ 0 },
};

const struct field comparison_fields[] = {
	SCALAR_FIELD(comparison, saved_directory, TEXT),
	SCALAR_FIELD(comparison, saved_started, TEXT),
	SCALAR_FIELD(comparison, slower, FLAG),
	NESTED_FIELD("differences", comparison, differences, LIST, difference),
	{ 0 },
};

static json_t *from_object(const struct field *fields, const void *object);

static void put(json_t *object, const char *key, json_t *value)
{
	allocated(json_object_set_new_nocheck(object, key, value) == 0 ? object : NULL);
}

static json_t *from_number(double number)
{
	if (!(fabs(number) < MAX_MAGNITUDE))
		return json_null();
	if (number == floor(number))
		return json_integer((json_int_t)number);
	return json_real(number);
}

static json_t *from_estimate(const struct estimate *estimate)
{
	if (!(estimate->value < MAX_MAGNITUDE))
		return json_null();
	json_t *object = json_object();
	put(object, "value", from_number(estimate->value));
	put(object, "low", from_number(estimate->low));
	put(object, "high", from_number(estimate->high));
	return object;
}

static json_t *from_list(const struct field *field, const void *member)
{
	struct any_list list;

	memcpy(&list, member, sizeof list);
	if (list.count == 0 && field->type == FIELD_LIST_OR_UNKNOWN)
		return json_null();
	json_t *array = json_array();
	for (size_t i = 0; i < list.count; i++) {
		json_t *item = from_object(field->fields, (char *)list.items + i * field->object_bytes);

		allocated(json_array_append_new(array, item) == 0 ? array : NULL);
	}
	return array;
}

static json_t *from_field(const struct field *field, const void *member)
{
	const void *pointer = NULL;

	if (field->type == FIELD_TEXT || field->type == FIELD_POINTER)
		memcpy(&pointer, member, sizeof pointer);
	switch (field->type) {
	case FIELD_NUMBER:
		return from_number(*(const double *)member);
	case FIELD_FLAG:
		return known(*(const double *)member) ? json_boolean(*(const double *)member != 0)
											  : json_null();
	case FIELD_TEXT:
		return pointer ? json_string(valid_utf8(pointer)) : json_null();
	case FIELD_CHOICE:
		return json_string(field->choices[*(const unsigned *)member]);
	case FIELD_ESTIMATE:
		return from_estimate(member);
	case FIELD_OBJECT:
		return from_object(field->fields, member);
	case FIELD_POINTER:
		return pointer ? from_object(field->fields, pointer) : json_null();
	default:
		return from_list(field, member);
	}
}

static void put_fields(json_t *json, const struct field *fields, const void *object)
{
	FOR_EACH_FIELD(field, fields)
		put(json, field->key, from_field(field, (const char *)object + field->offset));
}

static json_t *from_object(const struct field *fields, const void *object)
{
	json_t *json = json_object();

	put_fields(json, fields, object);
	return json;
}

void print_json(FILE *out, const struct report *report)
{
	CLEANUP(json_decref) json_t *json = json_object();

	put(json, "format_version", json_integer(FORMAT_VERSION));
	put_fields(json, record_fields, report->record);
	if (report->advice)
		put(json, "advice", from_object(advice_fields, report->advice));
	if (report->comparison)
		put(json, "comparison", from_object(comparison_fields, report->comparison));
	allocated(json_dumpf(json, out, JSON_INDENT(2) | JSON_REAL_PRECISION(DIGITS)) == 0 ? json
																					   : NULL);
	fputc('\n', out);
}

bool record_settle(struct record *record, struct error *error)
{
	const char *text = render(find_format("json"), &(struct report){ .record = record });

	return record_parse(text, strlen(text), record, error);
}
