/* The built-in policies. Each table is named after its file in policies/. */
#include "sim/setup/policy_setup.h"

#include "base/error.h"
#include "base/suggest.h"
#include "sim/setup/wanted_options.h"

#include <string.h>

#define EACH_POLICY(X)                                                                             \
    X(POLICY_FIRST_FIT)                                                                            \
    X(POLICY_ROUND_ROBIN)                                                                          \
    X(POLICY_RANDOM)                                                                               \
    X(POLICY_FASTEST)                                                                              \
    X(POLICY_MIN_POWER)                                                                            \
    X(POLICY_MIN_ENERGY)                                                                           \
    X(POLICY_MIN_EDP)                                                                              \
    X(POLICY_BEST_FIT)                                                                             \
    X(POLICY_SPREAD)                                                                               \
    X(POLICY_FGD)                                                                                  \
    X(POLICY_BALANCED)                                                                             \
    X(POLICY_ADAPTIVE)                                                                             \
    X(POLICY_DEFER)                                                                                \
    X(POLICY_SLURM)                                                                                \
    X(POLICY_RECORDED)

#define DECLARE(table) extern const JoulesimPolicy table;
#define ADDRESS(table) &(table),

EACH_POLICY(DECLARE)

static const JoulesimPolicy *const POLICIES[] = {EACH_POLICY(ADDRESS) NULL};

const JoulesimPolicy *const *policy_builtins(void)
{
    return POLICIES;
}

const JoulesimPolicy *policy_find(const char *name, GError **error)
{
    const char *names[G_N_ELEMENTS(POLICIES)] = {0};
    for (size_t i = 0; POLICIES[i]; i++) {
        names[i] = POLICIES[i]->name;
        if (strcmp(name, names[i]) == 0)
            return POLICIES[i];
    }
    if (strcmp(name, "srtf") == 0 || strcmp(name, "las") == 0)
        return fail_null(error, "%s is a queue, not a policy; write first-fit:queue=%s", name,
                         name);
    g_autofree char *remedy = suggest(name, names);
    return fail_null(error, "unknown policy '%s'; %s", name, remedy);
}

/* It goes by the hooks, since a table that wraps them may look at every option. */
static bool chooses_as(const JoulesimPolicy *policy, const JoulesimPolicy *builtin)
{
    return policy->score == builtin->score && policy->choose == builtin->choose;
}

WantedOptions policy_wanted_options(const JoulesimPolicy *policy)
{
    static const JoulesimPolicy *const TAKE_FIRST_OF_ALIKE[] = {
        &POLICY_FASTEST,  &POLICY_MIN_POWER, &POLICY_MIN_ENERGY, &POLICY_MIN_EDP,
        &POLICY_BALANCED, &POLICY_SLURM,     &POLICY_RECORDED};
    for (size_t i = 0; i < G_N_ELEMENTS(TAKE_FIRST_OF_ALIKE); i++)
        if (chooses_as(policy, TAKE_FIRST_OF_ALIKE[i]))
            return WANTS_UNLIKE;
    /* Not balanced, which learns each device's speed from a sum over every prospect. */
    if (chooses_as(policy, &POLICY_ADAPTIVE) || chooses_as(policy, &POLICY_DEFER))
        return WANTS_UNLIKE_PROSPECTS;
    if (chooses_as(policy, &POLICY_BEST_FIT) || chooses_as(policy, &POLICY_SPREAD) ||
        chooses_as(policy, &POLICY_FGD))
        return WANTS_LEAST_NODE_SCORE;
    if (chooses_as(policy, &POLICY_ROUND_ROBIN))
        return WANTS_NEXT_GROUP;
    return chooses_as(policy, &POLICY_FIRST_FIT) ? WANTS_FIRST_GROUP : WANTS_ALL;
}
