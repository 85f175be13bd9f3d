#include "report/table.h"

#include <stdlib.h>

DEFINE_CLEANUP(struct libscols_symbols *, scols_unref_symbols)

/* libsmartcols would choose by the locale, which an HTML page does not depend on. */
static void set_branches(struct libscols_table *table, bool unicode)
{
	CLEANUP(scols_unref_symbols)
	struct libscols_symbols *symbols = allocated(scols_new_symbols());

	scols_symbols_set_branch(symbols, unicode ? "├─" : "|-");
	scols_symbols_set_vertical(symbols, unicode ? "│ " : "| ");
	scols_symbols_set_right(symbols, unicode ? "└─" : "`-");
	scols_table_set_symbols(table, symbols);
}

struct libscols_table *table_new(const struct report *report)
{
	struct libscols_table *table = allocated(scols_new_table());

	scols_table_set_termforce(table, SCOLS_TERMFORCE_ALWAYS);
	scols_table_set_termwidth(table, (size_t)report->width);
	scols_table_set_column_separator(table, "  ");
	set_branches(table, report->unicode);
	return table;
}

void table_add_column(struct libscols_table *table, const char *heading, int flags)
{
	allocated(scols_table_new_column(table, heading, 0, flags));
}

struct libscols_line *table_add_row(struct libscols_table *table, struct libscols_line *parent,
									const char *const *cells)
{
	struct libscols_line *line = allocated(scols_table_new_line(table, parent));

	for (size_t i = 0; i < scols_table_get_ncols(table); i++)
		if (cells[i])
			allocated(scols_line_set_data(line, i, printable(cells[i])) == 0 ? line : NULL);
	return line;
}

void table_print(FILE *out, struct libscols_table *table)
{
	char *text = NULL;

	if (scols_print_table_to_string(table, &text) == 0) {
		struct strings lines = split(text, "\n");

		/* Without the padding at the end of each line. */
		FOR_EACH(line, lines) {
			int length = (int)strlen(*line);

			while (length > 0 && (*line)[length - 1] == ' ')
				length--;
			fprintf(out, "%.*s\n", length, *line);
		}
	}
	free(text);
}
