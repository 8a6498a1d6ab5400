#include "sim/sched/freed_room.h"

enum {
    MOST_REFUSALS = 32
};

typedef struct {
    const Job *job;
    uint64_t devices;
} RoomWanted;

typedef struct {
    uint64_t question; /* the rest is of use only while this is the present one */
    uint32_t gpus_milli;
    uint32_t cpus_milli;
    uint32_t memory_mib;
} FreedNode;

struct FreedRoom {
    const Capacity *capacity;
    RoomWanted wanted;
    RoomWanted refusals[MOST_REFUSALS];
    uint32_t refusal_count;
    uint64_t question;
    FreedNode nodes[];
};

FreedRoom *freed_room_create(const Capacity *capacity)
{
    FreedRoom *freed = g_malloc0(sizeof *freed + capacity->node_count * sizeof *freed->nodes);
    freed->capacity = capacity;
    return freed;
}

void freed_room_destroy(FreedRoom *freed)
{
    g_free(freed);
}

void freed_room_begin(FreedRoom *freed, const Job *job, uint64_t devices)
{
    freed->wanted = (RoomWanted){job, devices};
    freed->question++;
}

bool freed_room_add(FreedRoom *freed, const Part *parts)
{
    const Job *job = freed->wanted.job;
    for (const Part *part = parts; part; part = part->next) {
        const Node *now = &freed->capacity->nodes[part->node];
        FreedNode *then = &freed->nodes[part->node];
        if (then->question != freed->question)
            *then = (FreedNode){freed->question, now->free_milli, now->free_cpus_milli,
                                now->free_memory_mib};
        then->gpus_milli += part->gpus_milli;
        then->cpus_milli += part->cpus_milli;
        then->memory_mib += part->memory_mib;
        if (then->gpus_milli >= job->gpus_milli && then->cpus_milli >= job->cpus_milli &&
            then->memory_mib >= job->host_memory_mib &&
            freed->wanted.devices & bit_of(freed->capacity->groups[now->group].device))
            return true;
    }
    return false;
}

void freed_room_refuse(FreedRoom *freed)
{
    if (freed->refusal_count < MOST_REFUSALS)
        freed->refusals[freed->refusal_count++] = freed->wanted;
}

static bool wants_at_least(RoomWanted a, RoomWanted b)
{
    return a.job->gpus_milli >= b.job->gpus_milli && a.job->cpus_milli >= b.job->cpus_milli &&
           a.job->host_memory_mib >= b.job->host_memory_mib && (a.devices & ~b.devices) == 0;
}

bool freed_room_is_refused(const FreedRoom *freed)
{
    for (uint32_t i = 0; i < freed->refusal_count; i++)
        if (wants_at_least(freed->wanted, freed->refusals[i]))
            return true;
    return false;
}

void freed_room_forget_refusals(FreedRoom *freed)
{
    freed->refusal_count = 0;
}
