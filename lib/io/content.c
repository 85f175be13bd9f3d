#include "io/content.h"

#include "base/random.h"

enum { SECTOR_BYTES = 512, SECTOR_WORDS = SECTOR_BYTES / 8, NOISE_SECTORS = 16 };

static uint64_t noise[NOISE_SECTORS][SECTOR_WORDS];

void content_init(void)
{
	uint64_t state = 0;

	for (int sector = 0; sector < NOISE_SECTORS; sector++)
		for (int i = 0; i < SECTOR_WORDS; i++)
			noise[sector][i] = random_next(&state);
}

/* Fixed noise under a fresh key shares no run of bytes with any other sector, at memcpy's speed. */
void content_make(void *buffer, uint64_t seed, uint64_t offset, size_t bytes)
{
	uint64_t *restrict words = buffer;

	for (uint64_t at = offset; at < offset + bytes; at += SECTOR_BYTES, words += SECTOR_WORDS) {
		const uint64_t *restrict source = noise[at / SECTOR_BYTES % NOISE_SECTORS];
		uint64_t key = random_next(&(uint64_t){ seed + at });

		for (int i = 0; i < SECTOR_WORDS; i++)
			words[i] = source[i] ^ key;
	}
}
