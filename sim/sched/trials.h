/*
 * What came of trying the head beside some plans. Until a job starts, those behind it that ask
 * alike get the same plan, and one trial serves them all.
 */
#ifndef SIM_SCHED_TRIALS_H
#define SIM_SCHED_TRIALS_H

#include "sim/core/watts.h"
#include "sim/state/parts.h"

#include <stdbool.h>

enum {
    MOST_TRIALS = 64
};

typedef struct {
    Part *parts;          /* a copy */
    Nanowatts surplus_nw; /* of each of their GPUs */
    Nanowatts spare_nw;   /* negative if the head did not fit */
} Trial;

/* One of zeros is empty. */
typedef struct {
    Trial list[MOST_TRIALS];
    uint32_t count;
    PartStock stock;
} Trials;

void trials_clear(Trials *trials);
void trials_forget(Trials *trials);

/* Any past the most are dropped. */
void trials_add(Trials *trials, const Part *parts, Nanowatts surplus_nw, Nanowatts spare_nw);

/* One of those parts at that draw, or one that failed at a lower draw; or NULL. */
const Trial *trials_find(const Trials *trials, const Part *parts, Nanowatts surplus_nw);

#endif
