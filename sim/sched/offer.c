#include "sim/sched/offer.h"

#include "sim/core/inlining.h"
#include "sim/sched/estimate.h"
#include "sim/sched/pack.h"

void offer_init(Offer *offer, Placement *placement, const PolicySetup *setup, bool is_logged)
{
    ClusterState *state = placement->state;
    const JobBeliefs *beliefs = placement->beliefs;
    const size_t most_options = (size_t)state->capacity.group_count * beliefs->allowed.most_modes;
    const WantedOptions wanted = policy_wanted_options(&setup->policy);
    *offer = (Offer){
        .state = state,
        .beliefs = beliefs,
        .placement = placement,
        .may_slow = beliefs->table->has_span_slowdown || state->sharers.by_gpu,
        .job = JOULESIM_NO_JOB,
        .options = g_new0(JoulesimOption, most_options),
        .terms = g_new(OptionTerms, most_options),
        .plans = g_new0(Part *, state->capacity.group_count),
        .planned_groups = g_new(uint32_t, state->capacity.group_count),
        .takes_first_group = wanted == WANTS_FIRST_GROUP,
        .takes_turns = wanted == WANTS_NEXT_GROUP,
        .is_logged = is_logged,
    };
    if (state->capacity.group_count >= FEWEST_SHORTLISTED_GROUPS)
        offer->shortlist = shortlist_create(state, wanted);
}

void offer_clear(Offer *offer)
{
    g_free(offer->options);
    g_free(offer->terms);
    g_free(offer->plans);
    g_free(offer->planned_groups);
    shortlist_destroy(offer->shortlist);
    outlook_clear(&offer->outlook);
}

static void add_options(Offer *offer, const Job *job, const DeviceModes *list, uint32_t group,
                        const Reservation *reservation)
{
    ClusterState *state = offer->state;
    const Part *parts = offer->plans[group];
    const PlacementEstimate estimate = estimate_placement(state, group, job, parts);
    const double stated_s = beliefs_stated_s(offer->beliefs, job);
    const double slowdown =
        offer->may_slow ? estimate_slowdown(state, job, parts, &list->modes->mode) : 1;
    const bool is_resuming = beliefs_progress(offer->beliefs, offer->job).run_s > 0;
    Nanowatts allowance_nw = 0;
    bool allowance_known = false;

    for (const AllowedMode *mode = list->modes; mode != list->modes + list->count; mode++) {
        const double whole_s = cost_time_s(&mode->mode.belief, stated_s) * slowdown;
        const double time_s =
            is_resuming ? beliefs_option_s(offer->beliefs, offer->job, whole_s) : whole_s;
        const double due_s = estimate.start_s + time_s;
        if (budget_is_capped(&state->budget) &&
            budget_headroom_after(&state->budget, parts, mode->surplus_nw) < 0)
            continue;
        if (reservation && reservation_is_outlasted(reservation, due_s)) {
            if (!allowance_known) {
                allowance_nw = reservation_spare_nw(reservation, state, job, parts, 0);
                allowance_known = true;
                offer->reserved_count += allowance_nw < 0;
            }
            /* A node that must come up counts at up_w, which may cover some of the job's draw. */
            if (gpus_nw(job->gpus_milli, mode->surplus_nw) > allowance_nw &&
                (allowance_nw < 0 || estimate.awake ||
                 reservation_spare_nw(reservation, state, job, parts, mode->surplus_nw) < 0))
                continue;
        }
        JoulesimOption *option = &offer->options[offer->count];
        offer->terms[offer->count++] = (OptionTerms){mode, estimate.start_s, slowdown};
        estimate_option(option, &estimate, &mode->mode, time_s);
        option->node = parts->node;
        option->delay_s = estimate.start_s - state->now_s;
        option->default_clock = mode == list->modes;
        if (state->sleep.nodes)
            option->added_energy_j += estimate_sleep_j(state, parts, due_s);
    }
}

static void score_options(Offer *offer, const Job *job, uint32_t group, size_t first)
{
    const double score = placement_score(offer->placement, job, offer->plans[group]);
    for (size_t i = first; i < offer->count; i++)
        offer->options[i].node_score = score;
}

/* Where the rule's nodes are reserved for the head, those that `pack` finds may not be. */
SOME_JOBS static void add_scored_options(Offer *offer, const Job *job, const DeviceModes *list,
                                         uint32_t group, const Reservation *reservation)
{
    Capacity *capacity = &offer->state->capacity;
    const size_t first = offer->count;
    const uint32_t reserved_count = offer->reserved_count;
    if (offer->plan_count == 1)
        placement_begin(offer->placement, job);
    placement_improve(offer->placement, job, offer->plans[group]);
    add_options(offer, job, list, group, reservation);
    if (offer->count == first && reservation) {
        parts_discard(&capacity->parts, offer->plans[group]);
        offer->plans[group] = pack_plan(capacity, group, job);
        offer->reserved_count = reserved_count;
        add_options(offer, job, list, group, reservation);
    }
    score_options(offer, job, group, first);
}

static void keep_plan(Offer *offer, uint32_t group, Part *parts)
{
    offer->plans[group] = parts;
    offer->planned_groups[offer->plan_count++] = group;
}

static void add_group(Offer *offer, const Job *job, const DeviceModes *list, uint32_t group,
                      const Reservation *reservation)
{
    Capacity *capacity = &offer->state->capacity;
    if (list->count == 0 || job->gpus_milli > capacity->open[capacity->groups[group].device].milli)
        return;
    Part *parts = pack_plan(capacity, group, job);
    if (!parts)
        return;
    keep_plan(offer, group, parts);
    if (offer->placement->score)
        add_scored_options(offer, job, list, group, reservation);
    else
        add_options(offer, job, list, group, reservation);
}

static bool has_enough(const Offer *offer)
{
    return (offer->takes_first_group || offer->takes_turns) && offer->count > 0;
}

static inline void add_shortlisted_between(Offer *offer, const Job *job, const JobModes *modes,
                                           const Reservation *reservation, uint32_t g, uint32_t end)
{
    const Capacity *capacity = &offer->state->capacity;
    for (; !has_enough(offer) && (g = shortlist_next(offer->shortlist, g)) < end; g++) {
        const DeviceModes *list = &modes->by_device[capacity->groups[g].device];
        const size_t first = offer->count;
        add_group(offer, job, list, g, reservation);
        const bool is_all_offered = offer->count - first == list->count;
        shortlist_note(offer->shortlist, g, offer->plans[g],
                       is_all_offered ? &offer->options[first] : NULL);
    }
}

SOME_JOBS static void add_shortlisted(Offer *offer, const Job *job, const JobModes *modes,
                                      const Reservation *reservation)
{
    shortlist_begin(offer->shortlist, job, modes->devices);
    add_shortlisted_between(offer, job, modes, reservation, offer->next_group,
                            offer->state->capacity.group_count);
    if (offer->next_group > 0)
        add_shortlisted_between(offer, job, modes, reservation, 0, offer->next_group);
}

static void make(Offer *offer, uint32_t job, const Reservation *reservation, bool is_short)
{
    const Capacity *capacity = &offer->state->capacity;
    const PowerBudget *budget = &offer->state->budget;
    const Job *wanted = &offer->beliefs->jobs[job];
    const JobModes *modes = beliefs_modes(offer->beliefs, wanted);
    if (offer->job != JOULESIM_NO_JOB)
        offer_withdraw(offer);
    offer->job = job;
    offer->over_cap =
        budget_is_capped(budget) &&
        gpus_nw(wanted->gpus_milli, modes->least_surplus_nw) > budget_most_surplus_nw(budget);
    if (offer->over_cap)
        return;
    if (is_short && offer->shortlist) {
        add_shortlisted(offer, wanted, modes, reservation);
        return;
    }
    for (uint32_t g = 0; g < capacity->group_count; g++) {
        add_group(offer, wanted, &modes->by_device[capacity->groups[g].device], g, reservation);
        if (is_short && offer->takes_first_group && offer->count > 0)
            return;
    }
}

EVERY_JOB void offer_make(Offer *offer, uint32_t job, const Reservation *reservation)
{
    make(offer, job, reservation, false);
}

/* A scorer of nodes tells alike groups apart, so only a shortlist that goes by score serves it. */
static bool may_shorten(const Offer *offer, const Reservation *reservation)
{
    if (!offer->shortlist || !offer->shortlist->goes_by_score)
        return !offer->placement->score;
    return offer->placement->is_built_in && !reservation &&
           !budget_is_capped(&offer->state->budget);
}

EVERY_JOB void offer_make_short(Offer *offer, uint32_t job, const Reservation *reservation)
{
    make(offer, job, reservation, !offer->is_logged && may_shorten(offer, reservation));
}

static void score_only_plan(Offer *offer, const Job *job, uint32_t group)
{
    if (offer->placement->score) {
        placement_begin(offer->placement, job);
        score_options(offer, job, group, 0);
    }
}

void offer_make_on(Offer *offer, uint32_t job, uint32_t node)
{
    Capacity *capacity = &offer->state->capacity;
    const Job *wanted = &offer->beliefs->jobs[job];
    const uint32_t group = capacity->nodes[node].group;
    const JobModes *modes = beliefs_modes(offer->beliefs, wanted);
    offer_withdraw(offer);
    offer->job = job;
    Part *parts = pack_plan_on(capacity, node, wanted);
    if (!parts)
        return;
    keep_plan(offer, group, parts);
    add_options(offer, wanted, &modes->by_device[capacity->groups[group].device], group, NULL);
    score_only_plan(offer, wanted, group);
}

void offer_make_one(Offer *offer, uint32_t job, Part *parts, const AllowedMode *mode)
{
    const Job *wanted = &offer->beliefs->jobs[job];
    const uint32_t group = offer->state->capacity.nodes[parts->node].group;
    offer_withdraw(offer);
    offer->job = job;
    keep_plan(offer, group, parts);
    add_options(offer, wanted, &(DeviceModes){mode, 1, 1}, group, NULL);
    offer->options->default_clock =
        mode == beliefs_modes(offer->beliefs, wanted)->by_device[mode->mode.device].modes;
    score_only_plan(offer, wanted, group);
}

void offer_withdraw(Offer *offer)
{
    while (offer->plan_count > 0) {
        Part **plan = &offer->plans[offer->planned_groups[--offer->plan_count]];
        parts_discard(&offer->state->capacity.parts, g_steal_pointer(plan));
    }
    offer->job = JOULESIM_NO_JOB;
    offer->count = 0;
    offer->reserved_count = 0;
}

Part *offer_take(Offer *offer, size_t option)
{
    Part *parts = g_steal_pointer(&offer->plans[offer->options[option].group]);
    offer_withdraw(offer);
    return parts;
}
