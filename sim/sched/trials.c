#include "sim/sched/trials.h"

void trials_clear(Trials *trials)
{
    parts_clear(&trials->stock);
}

void trials_forget(Trials *trials)
{
    while (trials->count > 0)
        parts_discard(&trials->stock, trials->list[--trials->count].parts);
}

void trials_add(Trials *trials, const Part *parts, Nanowatts surplus_nw, Nanowatts spare_nw)
{
    if (trials->count == MOST_TRIALS)
        return;
    Trial *trial = &trials->list[trials->count++];
    *trial = (Trial){NULL, surplus_nw, spare_nw};
    for (Part **link = &trial->parts; parts; parts = parts->next, link = &(*link)->next) {
        *link = parts_take(&trials->stock);
        **link = *parts;
    }
}

static bool are_same(const Part *a, const Part *b)
{
    for (; a && b; a = a->next, b = b->next)
        if (a->node != b->node || a->gpu != b->gpu || a->gpus_milli != b->gpus_milli ||
            a->cpus_milli != b->cpus_milli || a->memory_mib != b->memory_mib)
            return false;
    return !a && !b;
}

const Trial *trials_find(const Trials *trials, const Part *parts, Nanowatts surplus_nw)
{
    for (const Trial *trial = trials->list; trial < trials->list + trials->count; trial++) {
        const bool settles_it =
            trial->spare_nw < 0 ? trial->surplus_nw <= surplus_nw : trial->surplus_nw == surplus_nw;
        if (settles_it && are_same(trial->parts, parts))
            return trial;
    }
    return NULL;
}
