/* What the files of this folder share. */
#pragma once

#include <libmount.h>
#include <libudev.h>

#include "topology/cgroup.h"
#include "topology/topology.h"

DEFINE_CLEANUP(struct udev *, udev_unref)
DEFINE_CLEANUP(struct udev_device *, udev_device_unref)
DEFINE_CLEANUP(struct libmnt_table *, mnt_unref_table)

/* One walk down a stack. */
struct walk {
	struct udev *udev;
	struct libmnt_table *mounts;
	struct io_limits limits;
	unsigned nesting;
	unsigned visited;
};

/* volume.c: the filesystem that holds `path`, and its device. Returns false with errno set. */
bool read_volume(struct walk *walk, const char *path, struct volume *volume);

/* device.c */
struct device blank_device(const char *name, const char *kind);
struct device *device_by_number(struct walk *walk, dev_t number);
void add_member(struct walk *walk, struct device *device, const char *name);

/* Opens the device's node read-only, if we may and it really is that device; else -1. */
int open_node(const struct device *device);

/* attributes.c */
const char *attribute_text(struct udev_device *sysfs, const char *name);
double attribute_number(struct udev_device *sysfs, const char *name);
void read_attributes(struct udev_device *sysfs, struct device *device);

/* The number that a sysfs value starts with, if it is a plausible one. */
double parse_attribute(const char *text);

/* Each of these completes a device of its kind, whose members have been read. */
void describe_md(struct walk *walk, struct udev_device *sysfs, struct device *device);
void describe_mapper(struct walk *walk, struct udev_device *sysfs, struct device *device);
void describe_nvme(struct walk *walk, struct udev_device *sysfs, struct device *device);

/* btrfs.c: the device or devices of the filesystem that is mounted from `source`. */
struct device *btrfs_device(struct walk *walk, const char *source);
double btrfs_writes_in_place(const char *directory);

/* superblock.c */
void read_superblock(struct volume *volume);

/* cloud.c */
void recognize_cloud(struct device *device);

/* nvme.c: the formats in a page of Identify Namespace. */
enum { IDENTIFY_BYTES = 4096 };
struct lba_formats parse_lba_formats(const uint8_t page[static IDENTIFY_BYTES]);

/* md.c: from sync_completed and sync_speed. */
double parse_sync_seconds_left(const char *completed, const char *speed);
