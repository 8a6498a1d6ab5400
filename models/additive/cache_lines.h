/*
 * Memory that starts on a cache line. The C library's aligned allocator asks for more than it
 * keeps, so it cannot reuse what one fit freed for the next: page faults then took a tenth of
 * training.
 */
#ifndef MODELS_ADDITIVE_CACHE_LINES_H
#define MODELS_ADDITIVE_CACHE_LINES_H

#include "models/vectorised.h"

#include <glib.h>
#include <stdint.h>

/* The byte before it tells how far it is from the start of its allocation. */
static inline void *cache_lines_alloc(size_t bytes)
{
    uint8_t *start = g_malloc(bytes + CACHE_LINE_BYTES);
    const size_t gap = CACHE_LINE_BYTES - (uintptr_t)start % CACHE_LINE_BYTES;
    start[gap - 1] = (uint8_t)gap;
    return start + gap;
}

static inline void cache_lines_free(void *memory)
{
    uint8_t *lines = memory;
    g_free(lines - lines[-1]);
}

#endif
