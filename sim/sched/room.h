/* What the cluster has on offer, in the terms in which waiting jobs are searched. */
#ifndef SIM_SCHED_ROOM_H
#define SIM_SCHED_ROOM_H

#include "sim/sched/needs.h"
#include "sim/state/cluster_state.h"

/* What is free now, to jobs of those shapes, for any length of time. */
static inline void room_measure(Room *room, const ClusterState *state, uint64_t shapes)
{
    room->devices = state->capacity.demand.has_cpu_jobs ? UINT64_MAX : 0;
    for (uint32_t d = 0; d < state->capacity.device_count; d++) {
        const Vacancies *open = &state->capacity.open[d];
        room->free_milli[d] = open->whole > 0 ? open->whole * MILLI : MIN(open->milli, MILLI - 1);
        room->extra_milli[d] = UINT32_MAX;
        room->devices |= room->free_milli[d] > 0 ? bit_of(d) : 0;
    }
    room->shapes = room->extra_shapes = shapes;
    room->headroom_w = (float)to_watts(budget_most_surplus_nw(&state->budget));
    room->slack_s = INFINITY;
    room->extra_w = INFINITY;
    room->spent_users = NULL;
}

/* Leaves out the GPUs for which there are too few CPUs or too little memory. */
static inline void room_drop_stranded(Room *room, const Capacity *capacity)
{
    for (uint32_t d = 0; d < capacity->device_count; d++) {
        const Vacancies *open = &capacity->open[d];
        if (open->whole > 0)
            room->free_milli[d] = MILLI * demand_most_gpus(&capacity->demand, open->whole,
                                                           open->cpus_milli, open->memory_mib);
    }
}

/* Enough for any job of those shapes. */
static inline void room_unlimited(Room *room, const ClusterState *state, uint64_t shapes)
{
    room->devices = 0;
    for (uint32_t d = 0; d < state->capacity.device_count; d++) {
        room->free_milli[d] = room->extra_milli[d] = UINT32_MAX;
        room->devices |= bit_of(d);
    }
    room->shapes = room->extra_shapes = shapes;
    room->headroom_w = room->slack_s = room->extra_w = INFINITY;
    room->spent_users = NULL;
}

#endif
