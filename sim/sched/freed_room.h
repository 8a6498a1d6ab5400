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

/* Notes that it had too little for the last job, and so for any that asks as much or more. */
void freed_room_refuse(FreedRoom *freed);
bool freed_room_is_refused(const FreedRoom *freed);

/* To be called once more could be freed than when a job was refused. */
void freed_room_forget_refusals(FreedRoom *freed);

#endif
