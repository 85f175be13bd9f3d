#include "record/record.h"

const char *const mode_names[] = { [MODE_SEARCH] = "search",
								   [MODE_SMOKE] = "smoke",
								   [MODE_SWEEP] = "sweep",
								   [MODE_TOPOLOGY] = "topology",
								   NULL };

const char *const workload_names[] = {
	[WORKLOAD_MIXED] = "mixed", [WORKLOAD_OLTP] = "oltp", [WORKLOAD_ANALYTICS] = "analytics", NULL
};

void clear_object(const struct field *fields, void *object)
{
	FOR_EACH_FIELD(field, fields) {
		void *member = (char *)object + field->offset;

		if (field->type == FIELD_NUMBER || field->type == FIELD_FLAG)
			*(double *)member = UNKNOWN;
		else if (field->type == FIELD_ESTIMATE)
			*(struct estimate *)member = NO_ESTIMATE;
		else if (field->type == FIELD_OBJECT)
			clear_object(field->fields, member);
	}
}

struct record empty_record(void)
{
	struct record record = { 0 };

	clear_object(record_fields, &record);
	return record;
}
