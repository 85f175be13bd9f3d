/* The stack under a directory, drawn as lsblk does. */
#include "report/table.h"

static void add_if(struct strings *details, bool condition, const char *text)
{
	if (condition && text)
		APPEND(*details, text);
}

static void add_identity(struct strings *details, const struct device *device)
{
	add_if(details, true, device->label);
	add_if(details, true, device->model);
	add_if(details, true, device->cloud);
	add_if(details, true, device->transport);
	add_if(details, device->paths > 1, format("%g paths", device->paths));
	add_if(details, known(device->link_lanes) && known(device->link_gt_per_s),
		   format("%g GT/s x%g", device->link_gt_per_s, device->link_lanes));
	add_if(details, known(device->start_bytes),
		   format("from sector %.0f", device->start_bytes / 512));
	add_if(details, device->backing_file != NULL,
		   format("on %s", text_or(device->backing_file, "")));
	add_if(details, device->backing_direct == 0, "cached");
	add_if(details, !same(device->state, "in_sync"), device->state);
}

static void add_array(struct strings *details, const struct device *device)
{
	add_if(details, !same(device->level, device->kind), device->level);
	add_if(details, known(device->raid_disks), format("%g disks", device->raid_disks));
	add_if(details, device->missing_disks > 0, format("%g missing", device->missing_disks));
	add_if(details, known(device->chunk_bytes),
		   format("%s chunk", show_bytes(device->chunk_bytes)));
	add_if(details, known(device->thin_chunk_bytes),
		   format("allocates by %s", show_bytes(device->thin_chunk_bytes)));
	add_if(details, true, device->layout);
	add_if(details, !same(device->sync_action, "idle"), device->sync_action);
	add_if(details, device->bitmap && !same(device->bitmap, "none"), "bitmap");
	add_if(
		details, known(device->stripe_cache_pages),
		format("stripe cache %g, %g threads", device->stripe_cache_pages, device->stripe_threads));
}

static const char *lba_sizes(const struct device *device)
{
	struct strings sizes = { 0 };

	FOR_EACH(each, device->lba_formats)
		APPEND(sizes, format("%s%g%s:%g", each->in_use > 0 ? "*" : "", each->data_bytes,
							 each->metadata_bytes > 0 ? format("+%g", each->metadata_bytes) : "",
							 each->rank));
	return sizes.count > 0 ? format("LBA size:rank %s", join(sizes, " ")) : NULL;
}

/* What a stacked device says of these is inherited, or meaningless. */
static void add_abilities(struct strings *details, const struct device *device)
{
	add_if(details, device->rotational > 0, "rotational");
	add_if(details, true, device->write_cache);
	add_if(details, device->fua > 0, "FUA");
	add_if(details, device->poll_queues > 0, format("%g poll queues", device->poll_queues));
	add_if(details, device->atomic_write_max_bytes > 0,
		   format("atomic to %s", show_bytes(device->atomic_write_max_bytes)));
	add_if(details, device->write_streams > 0, format("%g write streams", device->write_streams));
	add_if(details, true, lba_sizes(device));
}

static const char *known_bytes(double bytes)
{
	return known(bytes) ? show_bytes(bytes) : "-";
}

static const char *sectors_of(const struct device *device)
{
	if (device->physical_block_bytes > device->logical_block_bytes)
		return format("%g/%g", device->logical_block_bytes, device->physical_block_bytes);
	return known(device->logical_block_bytes) ? format("%g", device->logical_block_bytes) : "-";
}

static void add_device(struct libscols_table *table, struct libscols_line *parent,
					   const struct device *device)
{
	struct strings details = { 0 };

	add_identity(&details, device);
	add_array(&details, device);
	if (device->members.count == 0)
		add_abilities(&details, device);
	struct libscols_line *line =
		table_add_row(table, parent,
					  (const char *[]){ text_or(device->name, "?"), text_or(device->kind, "?"),
										known_bytes(device->size_bytes), sectors_of(device),
										join(details, ", ") });
	FOR_EACH(member, device->members)
		add_device(table, line, member);
}

static const char *filesystem_details(const struct volume *volume)
{
	const struct filesystem *filesystem = &volume->filesystem;
	struct strings details = { 0 };

	add_if(&details, known(filesystem->free_bytes),
		   format("%s free", show_bytes(filesystem->free_bytes)));
	add_if(&details, !volume->device && !same(filesystem->source, filesystem->type),
		   filesystem->source);
	add_if(&details, filesystem->stripe_width_bytes > 0,
		   format("%s stripe", show_bytes(filesystem->stripe_width_bytes)));
	add_if(&details, true,
		   filesystem->options ? replace_all(filesystem->options, ",", ", ") : NULL);
	return join(details, ", ");
}

/* Tells libsmartcols to break the details after a comma, not inside a word. */
static char *next_chunk(const struct libscols_column *column, char *text, void *width)
{
	char *last = NULL;

	if (!text || strlen(text) <= *(const size_t *)width)
		return NULL;
	for (char *space = text; (space = strchr(space, ' ')) &&
							 (!last || (size_t)(space - text) <= *(const size_t *)width);
		 space++)
		last = space;
	if (last)
		*last++ = '\0';
	return last;
}

static size_t chunk_width(const struct libscols_column *column, const char *text, void *width)
{
	return text && strlen(text) < *(const size_t *)width ? strlen(text) : *(const size_t *)width;
}

static size_t name_width(const struct device *device)
{
	size_t width = strlen(text_or(device->name, ""));

	FOR_EACH(member, device->members)
		width = (size_t)fmax((double)width, (double)name_width(member) + 2);
	return width;
}

void print_device_tree(FILE *out, const struct report *report, const struct volume *volume)
{
	const double other_columns = 36;
	const struct filesystem *filesystem = &volume->filesystem;
	const char *mount_point = text_or(filesystem->mount_point, "?");
	double names = fmax((double)strlen(mount_point),
						volume->device ? (double)name_width(volume->device) + 2 : 0);
	size_t details_width = (size_t)fmax(report->width - names - other_columns, 16);
	CLEANUP(scols_unref_table) struct libscols_table *table = table_new(report);

	table_add_column(table, "NAME", SCOLS_FL_TREE);
	table_add_column(table, "KIND", 0);
	table_add_column(table, "SIZE", SCOLS_FL_RIGHT);
	table_add_column(table, "BLOCK", SCOLS_FL_RIGHT);
	table_add_column(table, "DETAILS", SCOLS_FL_WRAP);
	scols_column_set_wrapfunc(scols_table_get_column(table, 4), chunk_width, next_chunk,
							  &details_width);

	struct libscols_line *root = table_add_row(
		table, NULL,
		(const char *[]){
			mount_point, text_or(filesystem->type, "?"), known_bytes(filesystem->size_bytes),
			known(filesystem->block_bytes) ? format("%.0f", filesystem->block_bytes) : "-",
			filesystem_details(volume) });
	if (volume->device)
		add_device(table, root, volume->device);
	table_print(out, table);
}
