#include "io/extents.h"

#include <linux/fiemap.h>
#include <linux/fs.h>
#include <sys/ioctl.h>

#include "base/pool.h"
#include "io/layout.h"

enum { EXTENTS_PER_CALL = 256 };

bool extents_read(int fd, struct extents *ret_extents, struct error *error)
{
	struct fiemap *map = pool_alloc(sizeof *map + EXTENTS_PER_CALL * sizeof *map->fm_extents);
	struct extents extents = { 0 };
	uint64_t next = 0;

	do {
		*map = (struct fiemap){ .fm_start = next,
								.fm_length = FIEMAP_MAX_OFFSET,
								.fm_extent_count = EXTENTS_PER_CALL };
		if (ioctl(fd, FS_IOC_FIEMAP, map) != 0)
			return fail(error, "could not map the scratch file to its device: %m");
		for (unsigned i = 0; i < map->fm_mapped_extents; i++) {
			const struct fiemap_extent *found = &map->fm_extents[i];
			bool plain = !(found->fe_flags & ~(unsigned)FIEMAP_EXTENT_LAST);

			next = found->fe_logical + found->fe_length;
			if (plain && found->fe_length >= LAYOUT_PIECE_BYTES)
				APPEND(extents,
					   (struct extent){ found->fe_logical, found->fe_physical, found->fe_length });
		}
	} while (map->fm_mapped_extents == EXTENTS_PER_CALL);

	if (extents.count == 0)
		return fail(error, "the scratch file has no plain extents on its device");
	*ret_extents = extents;
	return true;
}

uint64_t extents_locate(const struct extents *extents, uint64_t offset, unsigned bytes)
{
	size_t low = 0;

	for (size_t high = extents->count; high - low > 1;) {
		size_t middle = (low + high) / 2;

		*(extents->items[middle].offset <= offset ? &low : &high) = middle;
	}
	const struct extent *extent = &extents->items[low];
	uint64_t within = offset - extent->offset;
	return extent->device_offset + (within <= extent->bytes - bytes ? within : 0);
}
