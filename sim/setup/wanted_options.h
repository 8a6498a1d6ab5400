/* Which options a built-in policy can do without. A plug-in is always shown every one. */
#ifndef SIM_SETUP_WANTED_OPTIONS_H
#define SIM_SETUP_WANTED_OPTIONS_H

#include "sim/policy.h"

typedef enum {
    WANTS_ALL,
    WANTS_UNLIKE,           /* of those that are the same but for `group` and `node`, the first */
    WANTS_UNLIKE_PROSPECTS, /* likewise of prospects too, but always those of a job's own group */
    WANTS_FIRST_GROUP,      /* of those that have any */
    WANTS_NEXT_GROUP,       /* the same, from after the last that was taken, and round again */
    WANTS_LEAST_NODE_SCORE, /* and the first of those */
} WantedOptions;

WantedOptions policy_wanted_options(const JoulesimPolicy *policy);

#endif
