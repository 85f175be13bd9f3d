/* A volume under review, and how warnings name its parts. */
#pragma once

#include "advice/rules.h"

struct site {
	const struct volume *volume;
	const struct filesystem *filesystem;
	double page_bytes;
	struct advice *advice;
};

void warn_of_filesystem(const struct site *site);
void warn_of_devices(const struct site *site);

/* Why reads do not reach a disk, or NULL. */
const char *cache_in_layout(const struct volume *volume);

static inline const char *node_of(const struct device *device)
{
	return shell_word(device->label ? format("/dev/mapper/%s", device->label)
									: format("/dev/%s", text_or(device->name, "DEVICE")));
}

static inline const char *name_for(const struct device *device)
{
	return text_or(device->label, text_or(device->name, "the device"));
}

static inline const char *sysfs_file(const struct device *device, const char *attribute)
{
	return shell_word(format("/sys/block/%s/%s", text_or(device->name, "DEVICE"), attribute));
}

static inline const char *mount_word(const struct site *site)
{
	return shell_word(text_or(site->filesystem->mount_point, "MOUNT-POINT"));
}

static inline const char *source_word(const struct site *site)
{
	return shell_word(text_or(site->filesystem->source, "DEVICE"));
}
