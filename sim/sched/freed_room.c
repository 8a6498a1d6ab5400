#include "sim/sched/freed_room.h"

typedef struct {
    uint64_t question; /* the rest is of use only while this is the present one */
    uint32_t gpus_milli;
    uint32_t cpus_milli;
    uint32_t memory_mib;
} FreedNode;

struct FreedRoom {
    const Capacity *capacity;
    const Job *job;
    uint64_t devices;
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
    freed->job = job;
    freed->devices = devices;
    freed->question++;
}

bool freed_room_add(FreedRoom *freed, const Part *parts)
{
    const Job *job = freed->job;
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
            freed->devices & bit_of(freed->capacity->groups[now->group].device))
            return true;
    }
    return false;
}
