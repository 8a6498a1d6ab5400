/*
 * Numbers for what jobs ask of the nodes, so that once one job finds no room, a pass can skip all
 * that ask for the same. Most traces have few shapes. Any past the first 63 share one number, and
 * are never skipped.
 */
#ifndef SIM_SCHED_SHAPES_H
#define SIM_SCHED_SHAPES_H

#include "sim/core/bitset.h"
#include "sim/state/permits.h"

enum {
    OTHER_SHAPES = 63,
    SHAPE_HASH_BITS = 8,
};

typedef struct {
    const Job *examples[OTHER_SHAPES];
    uint64_t devices[OTHER_SHAPES];
    const Permit *permits[OTHER_SHAPES];
    uint32_t count;
    uint64_t mixed; /* those with jobs of several kinds, which may draw differently */
    uint8_t by_hash[1 << SHAPE_HASH_BITS]; /* one more than a shape, at or after its place; or 0 */
} Shapes;

/* For a set of shapes to skip, so none for the other shapes. */
static inline uint64_t shape_bit(uint32_t shape)
{
    return shape == OTHER_SHAPES ? 0 : bit_of(shape);
}

static inline bool jobs_ask_alike(const Job *a, const Job *b)
{
    return a->gpus_milli == b->gpus_milli && a->cpus_milli == b->cpus_milli &&
           a->host_memory_mib == b->host_memory_mib && a->max_nodes == b->max_nodes &&
           a->min_nodes == b->min_nodes;
}

static inline uint32_t shape_hash(const Job *job)
{
    const uint32_t mixed = (job->gpus_milli * 31 + job->cpus_milli) * 1021 + job->host_memory_mib;
    return mixed * 0x9e3779b1U >> (32 - SHAPE_HASH_BITS);
}

static inline uint32_t shapes_number(Shapes *shapes, const Job *job, uint64_t devices,
                                     const Permit *permit)
{
    uint32_t place = shape_hash(job);
    for (; shapes->by_hash[place] > 0; place = (place + 1) % sizeof shapes->by_hash) {
        const uint32_t shape = shapes->by_hash[place] - 1U;
        if (jobs_ask_alike(job, shapes->examples[shape]) && devices == shapes->devices[shape] &&
            permit == shapes->permits[shape]) {
            shapes->mixed |= job->kind != shapes->examples[shape]->kind ? bit_of(shape) : 0;
            return shape;
        }
    }
    if (shapes->count == OTHER_SHAPES)
        return OTHER_SHAPES;
    const uint32_t shape = shapes->count++;
    shapes->by_hash[place] = (uint8_t)(shape + 1);
    shapes->examples[shape] = job;
    shapes->permits[shape] = permit;
    shapes->devices[shape] = devices;
    return shape;
}

#endif
