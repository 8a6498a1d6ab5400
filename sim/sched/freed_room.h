/*
 * Whether some running jobs would leave a node with room for a job that needs just one. Adding up
 * what they hold costs a tenth of taking them off their nodes, planning, and putting them back.
 */
#ifndef SIM_SCHED_FREED_ROOM_H
#define SIM_SCHED_FREED_ROOM_H

#include "sim/state/capacity.h"

typedef struct FreedRoom FreedRoom;

FreedRoom *freed_room_create(const Capacity *capacity);
void freed_room_destroy(FreedRoom *freed);

/* Forgets what was added. The capacity must not change until the next call. */
void freed_room_begin(FreedRoom *freed, const Job *job, uint64_t devices);

/* Whether a node of the parts may then hold the job. Shares of its GPUs are taken to add up. */
bool freed_room_add(FreedRoom *freed, const Part *parts);

#endif
