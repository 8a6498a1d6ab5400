/* Seeded runs with long queues, each with its own mix of the things that keep a job waiting. */
#ifndef TESTS_SUPPORT_CROWDED_CASES_H
#define TESTS_SUPPORT_CROWDED_CASES_H

#include "tests/support/scenario.h"

typedef struct {
    GString *cluster;
    GString *trace;
    GString *policy; /* named "crowded" */
    const char *predictor;
} CrowdedCase;

/* Its groups are of three models of node, or fewer. */
CrowdedCase *crowded_case_create(uint64_t seed, int groups);
void crowded_case_destroy(CrowdedCase *drawn);

Played *crowded_case_play(const CrowdedCase *drawn, JoulesimPolicy table);

/* That every job had the same times, first node and energy in both. */
void assert_same_schedule(const Played *played, const Played *expected, uint64_t seed);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CrowdedCase, crowded_case_destroy)

#endif
