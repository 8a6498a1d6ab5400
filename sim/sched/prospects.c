#include "sim/sched/prospects.h"

#include "sim/sched/estimate.h"

void prospects_init(Prospects *prospects, const ClusterState *state, const JobBeliefs *beliefs,
                    const uint32_t *models, bool skips_alike)
{
    const Capacity *capacity = &state->capacity;
    *prospects = (Prospects){
        .state = state,
        .beliefs = beliefs,
        .options =
            g_new0(JoulesimOption, (size_t)capacity->group_count * beliefs->allowed.most_modes),
        .models = models,
        .skips_alike = skips_alike,
        .least_memory_mib = UINT32_MAX,
        .groups = g_new(GroupProspects, capacity->group_count),
    };
    for (uint32_t g = capacity->group_count, next = g; models && g-- > 0;) {
        prospects->groups[g].next_model = next;
        next = models[g] == g ? g : next;
        prospects->least_memory_mib =
            MIN(prospects->least_memory_mib, capacity->groups[g].pool.most_memory_mib);
    }
}

void prospects_clear(Prospects *prospects)
{
    g_free(prospects->options);
    g_free(prospects->groups);
}

/* Groups of one model differ only to a job that is short of memory or of permission on some. */
static bool models_hold_for(const Prospects *prospects, const Job *job)
{
    const Permit *permit = permit_of(&prospects->state->capacity.permits, job);
    return prospects->models && job->host_memory_mib <= prospects->least_memory_mib &&
           (!permit || permit->is_everywhere);
}

/* Like the next, it adds to so many options, and returns how many there are then. */
static uint32_t work_out(Prospects *prospects, uint32_t job, bool is_placed, uint32_t group,
                         uint32_t count)
{
    GroupProspects *own = &prospects->groups[group];
    own->first = count;
    own->count = estimate_prospects(prospects->state, prospects->beliefs, job, is_placed, group,
                                    &prospects->options[count]);
    return count + own->count;
}

static uint32_t repeat_model(Prospects *prospects, uint32_t group, uint32_t count)
{
    const GroupProspects model = prospects->groups[prospects->models[group]];
    JoulesimOption *options = prospects->options;
    for (uint32_t i = model.first; i < model.first + model.count; i++) {
        options[count] = options[i];
        options[count++].group = group;
    }
    return count;
}

size_t prospects_list(Prospects *prospects, uint32_t job, uint32_t node)
{
    const Capacity *capacity = &prospects->state->capacity;
    const bool has_models = models_hold_for(prospects, &prospects->beliefs->jobs[job]);
    const bool skips = has_models && prospects->skips_alike;
    uint32_t count = 0;
    for (uint32_t g = 0; g < capacity->group_count;
         g = skips ? prospects->groups[g].next_model : g + 1)
        count = has_models && prospects->models[g] != g
                    ? repeat_model(prospects, g, count)
                    : work_out(prospects, job, node != NO_NODE, g, count);
    const uint32_t own = node == NO_NODE ? 0 : capacity->nodes[node].group;
    return skips && prospects->models[own] != own ? repeat_model(prospects, own, count) : count;
}
