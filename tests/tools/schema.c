/* Prints docs/record.schema.json, from the tables that save and load records. */
#include "base/pool.h"
#include "report/json.h"

static json_t *definitions;

static json_t *nullable(const char *type)
{
	return json_pack("{s:[s,s]}", "type", type, "null");
}

static json_t *reference(const char *name)
{
	return json_pack("{s:s}", "$ref", format("#/$defs/%s", name));
}

static json_t *schema_of(const struct field *field);

static json_t *object_of(const struct field *fields)
{
	json_t *properties = json_object();
	json_t *required = json_array();

	FOR_EACH_FIELD(field, fields) {
		json_object_set_new(properties, field->key, schema_of(field));
		json_array_append_new(required, json_string(field->key));
	}
	return json_pack("{s:s,s:o,s:o}", "type", "object", "properties", properties, "required",
					 required);
}

/* A definition is named for the first key that uses it. */
static json_t *defined(const char *key, const struct field *fields)
{
	static LIST(struct field) seen;

	FOR_EACH(earlier, seen)
		if (earlier->fields == fields)
			return reference(earlier->key);
	APPEND(seen, (struct field){ .key = key, .fields = fields });
	json_object_set_new(definitions, key, object_of(fields));
	return reference(key);
}

static json_t *choices_of(const char *const *names)
{
	json_t *list = json_array();

	for (; *names; names++)
		json_array_append_new(list, json_string(*names));
	return json_pack("{s:o}", "enum", list);
}

static json_t *schema_of(const struct field *field)
{
	switch (field->type) {
	case FIELD_NUMBER:
		return nullable("number");
	case FIELD_FLAG:
		return nullable("boolean");
	case FIELD_TEXT:
		return nullable("string");
	case FIELD_CHOICE:
		return choices_of(field->choices);
	case FIELD_ESTIMATE:
		return reference("estimate");
	case FIELD_OBJECT:
		return defined(field->key, field->fields);
	case FIELD_POINTER:
		return json_pack("{s:[o,{s:s}]}", "anyOf", defined(field->key, field->fields), "type",
						 "null");
	case FIELD_LIST:
		return json_pack("{s:s,s:o}", "type", "array", "items", defined(field->key, field->fields));
	default:
		return json_pack("{s:[s,s],s:o}", "type", "array", "null", "items",
						 defined(field->key, field->fields));
	}
}

int main(void)
{
	definitions = json_pack("{s:{s:[s,s],s:{s:{s:s,s:i},s:o,s:o},s:[s,s,s]}}", "estimate", "type",
							"object", "null", "properties", "value", "type", "number", "minimum", 0,
							"low", nullable("number"), "high", nullable("number"), "required",
							"value", "low", "high");
	CLEANUP(json_decref) json_t *record = object_of(record_fields);
	CLEANUP(json_decref)
	json_t *schema =
		json_pack("{s:s,s:s}", "$schema", "https://json-schema.org/draft/2020-12/schema", "title",
				  "pg-calibrate record");
	json_t *properties = json_object_get(record, "properties");

	json_object_set_new(properties, "format_version", json_pack("{s:i}", "const", FORMAT_VERSION));
	json_object_set_new(properties, "advice", defined("advice", advice_fields));
	json_object_set_new(properties, "comparison", defined("comparison", comparison_fields));
	json_object_set_new(
		record, "required",
		json_pack("[s,s,s,s,s]", "format_version", "topology", "points", "findings", "advice"));
	json_object_update(schema, record);
	json_object_set_new(schema, "$defs", definitions);
	json_dumpf(schema, stdout, JSON_INDENT(1));
	return puts("") < 0;
}
