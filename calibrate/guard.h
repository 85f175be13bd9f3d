/* Keeps a run away from disks that others are using. */
#pragma once

#include "topology/topology.h"

/* Fails if a server runs in this directory, or is keeping this volume's disk busy. */
bool refuse_live_server(const struct volume *volume, struct error *error);

/*
 * Waits until no other run is measuring this filesystem. Returns a descriptor that keeps the turn,
 * or -1. Anyone can hold the lock, so the wait is bounded; `ret_overlapped` tells if it ran out.
 */
int take_turn(const struct volume *volume, bool *ret_overlapped);
