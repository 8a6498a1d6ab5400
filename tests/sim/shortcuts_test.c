/*
 * The engine's pass against one with none of its shortcuts. That one looks at every waiting job and
 * every node, and tries the future out afresh for each question that it has.
 */
#include "sim/engine/engine.h"
#include "sim/sched/pack.h"
#include "tests/support/crowded_cases.h"

SUITE(shortcuts);

/* Which nodes a job of whole GPUs gets, as the manual words it */

typedef struct {
    const Capacity *capacity;
    const Job *job;
    uint32_t missing;
    uint32_t count;
    uint32_t nodes[64];
} PlainPlan;

static uint32_t usable_on(const PlainPlan *plan, uint32_t index)
{
    const Node *node = &plan->capacity->nodes[index];
    const uint64_t gpus = plan->job->gpus_milli / MILLI;
    uint64_t usable = node->free_gpus;
    while (usable * plan->job->cpus_milli > gpus * node->free_cpus_milli ||
           usable * plan->job->host_memory_mib > gpus * node->free_memory_mib)
        usable--;
    for (uint32_t i = 0; i < plan->count; i++)
        usable = plan->nodes[i] == index ? 0 : usable;
    return (uint32_t)usable;
}

/* The fewest free GPUs that suffice; else the most to give, and then the most free. */
static int64_t appeal_of(const PlainPlan *plan, uint32_t node)
{
    const int64_t free_gpus = plan->capacity->nodes[node].free_gpus;
    const int64_t usable = usable_on(plan, node);
    return usable >= plan->missing ? INT64_MAX - free_gpus : usable * (usable * 100 + free_gpus);
}

/* Returns false if there is no node to take. */
static bool take_best(PlainPlan *plan, const Group *group, bool in_group, bool awake)
{
    uint32_t best = NO_NODE;
    for (uint32_t n = 0; n < plan->capacity->node_count; n++) {
        const Group *own = capacity_group_of(plan->capacity, n);
        if ((in_group ? own == group : own->device == group->device) &&
            (plan->capacity->nodes[n].state == NODE_AWAKE) == awake &&
            appeal_of(plan, n) > (best == NO_NODE ? 0 : appeal_of(plan, best)))
            best = n;
    }
    if (best == NO_NODE || (plan->job->max_nodes == 1 && usable_on(plan, best) < plan->missing))
        return false;
    plan->missing -= MIN(plan->missing, usable_on(plan, best));
    plan->nodes[plan->count++] = best;
    return true;
}

static bool is_packed_plainly(const Capacity *capacity, uint32_t group, const Job *job,
                              const Part *parts)
{
    PlainPlan plan = {capacity, job, .missing = job->gpus_milli / MILLI};
    for (int step = 0; step < 4 && (step < 2 || plan.count > 0); step++)
        while (plan.missing > 0 &&
               take_best(&plan, &capacity->groups[group], step < 2, step % 2 == 0))
            continue;
    uint32_t agreed = 0;
    for (; parts && agreed < plan.count && parts->node == plan.nodes[agreed]; parts = parts->next)
        agreed++;
    return !parts && agreed == (plan.missing > 0 ? 0 : plan.count);
}

static void check_packing(Engine *engine, const Job *job)
{
    Capacity *capacity = &engine->state.capacity;
    if (job->gpus_milli < MILLI || job->min_nodes > 0 || job->max_nodes > 1 ||
        capacity->permits.by_job)
        return;
    for (uint32_t g = 0; g < capacity->group_count; g++) {
        Part *parts = pack_plan(capacity, g, job);
        if (!is_packed_plainly(capacity, g, job, parts))
            engine_blame(engine, "finds a job packed against the rule");
        parts_discard(&capacity->parts, parts);
    }
}

/* EASY */

typedef struct {
    const Job *head;
    uint32_t device;
    double last_due_s; /* the shadow time, with room for rounding */
    Nanowatts extra_nw;
} Promise;

static void move_due(ClusterState *state, double by_s,
                     void (*move)(ClusterState *, const Part *, Nanowatts))
{
    for (uint32_t slot = 0; slot < allocations_end(&state->allocations); slot++) {
        const Allocation *allocation = &state->allocations.slots[slot];
        if (allocation->parts && allocation->due_s <= by_s)
            move(state, allocation->parts, allocation->surplus_nw);
    }
}

static double first_due_after(const Allocations *allocations, double time_s)
{
    double first_s = INFINITY;
    for (uint32_t slot = 0; slot < allocations_end(allocations); slot++)
        if (allocations->slots[slot].parts && allocations->slots[slot].due_s > time_s)
            first_s = fmin(first_s, allocations->slots[slot].due_s);
    return first_s;
}

/* The most that the head would leave under the cap at the shadow time; negative if it cannot fit.
 */
static Nanowatts try_head(Engine *engine, const Promise *promise)
{
    ClusterState *state = &engine->state;
    const DeviceModes *list =
        &beliefs_modes(&engine->beliefs, promise->head)->by_device[promise->device];
    Nanowatts best_nw = -1;
    move_due(state, promise->last_due_s, state_vacate);
    for (uint32_t g = 0; g < state->capacity.group_count && list->count > 0; g++) {
        if (state->capacity.groups[g].device != promise->device && promise->head->gpus_milli > 0)
            continue;
        Part *parts = pack_plan(&state->capacity, g, promise->head);
        const Nanowatts left_nw =
            budget_headroom_after(&state->budget, parts, list->modes->surplus_nw);
        if (parts && left_nw >= 0)
            best_nw = MAX(best_nw, left_nw + state->budget.transition_excess_nw);
        parts_discard(&state->capacity.parts, parts);
    }
    move_due(state, promise->last_due_s, state_occupy);
    return best_nw;
}

static Promise make_promise(Engine *engine, const Job *head)
{
    const ClusterState *state = &engine->state;
    const double margin = 1 + 2 * INSTANT_ERROR;
    Promise promise = {head, NO_DEVICE, state->now_s * margin, -1};
    double due_s = first_due_after(&state->allocations, -1);
    while (due_s != INFINITY) {
        promise.last_due_s = fmax(due_s, state->now_s) * margin;
        for (promise.device = 0; promise.device < state->capacity.device_count; promise.device++)
            if ((promise.extra_nw = try_head(engine, &promise)) >= 0)
                return promise;
        due_s = first_due_after(&state->allocations, promise.last_due_s);
    }
    promise.device = NO_DEVICE;
    return promise;
}

/* A shadow time that is off only by rounding would seldom show in a schedule. */
static void check_shadow(Engine *engine, uint32_t head, const Promise *promise)
{
    const Reservation made =
        reservation_make(&engine->state, &engine->offer.outlook, &engine->beliefs, head);
    if (reservation_last_due_s(&made) != promise->last_due_s)
        engine_blame(engine, "finds a wrong shadow time");
}

/* The extra watts are asked of a job that cannot end in time, at its least draw. */
static bool is_within_extra(const Engine *engine, const Promise *promise, const Job *job)
{
    return !promise->head ||
           engine->state.now_s + beliefs_shortest_s(&engine->beliefs, job) <= promise->last_due_s ||
           gpus_nw(job->gpus_milli, beliefs_modes(&engine->beliefs, job)->least_surplus_nw) <=
               promise->extra_nw;
}

static bool outlasts(const Engine *engine, const Promise *promise, size_t option)
{
    const Offer *offer = &engine->offer;
    return promise->head &&
           offer->terms[option].start_s + offer->options[option].time_s > promise->last_due_s;
}

static bool keeps_promise(Engine *engine, const Promise *promise, size_t option)
{
    const JoulesimOption *own = &engine->offer.options[option];
    const OptionTerms *terms = &engine->offer.terms[option];
    if (!outlasts(engine, promise, option))
        return true;
    if (promise->device == NO_DEVICE)
        return false;
    const Part *parts = engine->offer.plans[own->group];
    state_occupy(&engine->state, parts, terms->mode->surplus_nw);
    const bool fits = try_head(engine, promise) >= 0;
    state_vacate(&engine->state, parts, terms->mode->surplus_nw);
    return fits;
}

/* Returns whether the job started. */
static bool start_if_possible(Engine *engine, uint32_t job, Promise *promise)
{
    JoulesimSim *sim = &engine->sim;
    size_t count = 0;
    const JoulesimOption *options = sim->options(sim, job, &count);
    size_t best = count;
    for (size_t i = 0; i < count; i++) {
        if (keeps_promise(engine, promise, i) &&
            (best == count || engine->policy->score(sim, NULL, &options[i]) <
                                  engine->policy->score(sim, NULL, &options[best])))
            best = i;
    }
    const Job *own = &engine->jobs[job];
    if (best == count || !is_within_extra(engine, promise, own))
        return false;
    if (outlasts(engine, promise, best))
        promise->extra_nw -= gpus_nw(own->gpus_milli, engine->offer.terms[best].mode->surplus_nw);
    check_packing(engine, own);
    sim->start(sim, job, best);
    return true;
}

static int by_time(const void *left, const void *right, void *sim)
{
    JoulesimSim *own = sim;
    const uint32_t a = *(const uint32_t *)left;
    const uint32_t b = *(const uint32_t *)right;
    const double a_s = instant_after(0, own->job(own, a)->shortest_s);
    const double b_s = instant_after(0, own->job(own, b)->shortest_s);
    return a_s < b_s || (a_s == b_s && a < b) ? -1 : 1;
}

static void pass_plainly(JoulesimSim *sim)
{
    Engine *engine = (Engine *)sim;
    const PolicySetup *setup = engine->simulation->policy;
    Promise promise = {0};
    uint32_t job = sim->next_waiting(sim, JOULESIM_NO_JOB);
    while (job != JOULESIM_NO_JOB && start_if_possible(engine, job, &promise))
        job = sim->next_waiting(sim, job);
    if (job == JOULESIM_NO_JOB)
        return;
    check_packing(engine, &engine->jobs[job]);
    if (setup->queue != QUEUE_GREEDY) {
        promise = make_promise(engine, &engine->jobs[job]);
        check_shadow(engine, job, &promise);
    }
    g_autoptr(GArray) behind = g_array_new(false, false, sizeof(uint32_t));
    while (behind->len + 1 < setup->depth && (job = sim->next_waiting(sim, job)) != JOULESIM_NO_JOB)
        g_array_append_val(behind, job);
    if (setup->backfills_shortest)
        g_array_sort_with_data(behind, by_time, sim);
    for (guint i = 0; i < behind->len; i++)
        start_if_possible(engine, g_array_index(behind, uint32_t, i), &promise);
}

/* The comparison */

static double score_energy(JoulesimSim *sim, const JoulesimJob *job, const JoulesimOption *option)
{
    (void)sim, (void)job;
    return option->added_energy_j + option->energy_j;
}

/* These clusters are too small for a crowd of ends, which an outlook treats in its own way. */
static double score_as_if_crowded(JoulesimSim *sim, const JoulesimJob *job,
                                  const JoulesimOption *option)
{
    ((Engine *)sim)->offer.outlook.has_met_crowd = true;
    return score_energy(sim, job, option);
}

/* Returns how many jobs started before the one that came just before them. */
static int compare_passes(uint64_t seed, int groups)
{
    g_autoptr(CrowdedCase) drawn = crowded_case_create(seed, groups);
    JoulesimPolicy table = {.score = seed % 3 ? score_energy : score_as_if_crowded};
    g_autoptr(Played) played = crowded_case_play(drawn, table);
    table.pass = pass_plainly;
    g_autoptr(Played) plain = crowded_case_play(drawn, table);
    assert_same_schedule(played, plain, seed);
    int overtakes = 0;
    for (size_t job = 1; job < played->trace->count; job++)
        overtakes += !played->jobs[job].rejection &&
                     played->jobs[job].start_s < played->jobs[job - 1].start_s;
    return overtakes;
}

Test(shortcuts, backfilling_starts_each_job_when_and_where_the_plain_rule_does)
{
    int overtakes = 0;
    for (uint64_t seed = 0; seed < 300; seed++)
        overtakes += compare_passes(seed, 1 + (int)(seed % 5));
    for (uint64_t seed = 300; seed < 320; seed++)
        overtakes += compare_passes(seed, FEWEST_SHORTLISTED_GROUPS);
    cr_assert_gt(overtakes, 5000);
}

/* Nothing is assumed of a policy's own scorer, so each job is tried on every node. */
static void disown_scorer(JoulesimSim *sim)
{
    ((Engine *)sim)->placement.is_built_in = false;
}

Test(shortcuts, a_built_in_rule_for_nodes_backfills_as_if_nothing_were_known_of_it)
{
    static const char *const RULES[] = {",placement=best-fit", ",placement=spread",
                                        ",placement=fgd,mix=trace",
                                        ",placement=fgd,mix=trace,power_weight=0.5"};
    for (uint64_t seed = 0; seed < 120; seed++) {
        g_autoptr(CrowdedCase) drawn = crowded_case_create(seed, 1 + (int)(seed % 5));
        g_string_append(drawn->policy, RULES[seed % G_N_ELEMENTS(RULES)]);
        JoulesimPolicy table = {.score = score_energy};
        g_autoptr(Played) played = crowded_case_play(drawn, table);
        table.begin = disown_scorer;
        g_autoptr(Played) plain = crowded_case_play(drawn, table);
        assert_same_schedule(played, plain, seed);
    }
}

/* The woken nodes count at up_w with or without their jobs, so the head must wait for `long`. */
Test(shortcuts, a_job_that_is_due_frees_no_power_on_a_node_that_is_yet_to_come_up)
{
    Scenario scenario = {
        "{" DEVICES_A_B ",'power_cap_w':880,'nodes':[{'count':1,'device':'b','gpus':2},"
        "{'count':6,'device':'a','gpus':1,"
        "'sleep':{'asleep_w':0,'down_s':1,'down_w':10,'up_s':50,'up_w':120}}]}",
        "on_a,a,1000,10,100\non_b,b,1000,10,100\nlight,b,1000,10,30\n",
        "job_id,submit_s,duration_s,gpus,app\nlong,0,1000,1,on_b\nwide,10,10,6,on_a\n"
        "head,11,10,1,on_b\nsmall,11,200,1,light\n",
        .policy = "first-fit:sleep_after_s=1"};
    g_autoptr(Played) played = scenario_play(scenario);
    assert_starts(played, "0 60 211 11");
    scenario.table = &(JoulesimPolicy){JOULESIM_ABI_VERSION, .name = "first-fit",
                                       .score = score_energy, .pass = pass_plainly};
    g_autoptr(Played) plain = scenario_play(scenario);
    assert_starts(plain, "0 60 211 11");
}

/* The 65th allocation moves the slots, and the outlook stops following them in mid-pass. */
Test(shortcuts, an_outlook_that_is_begun_afresh_counts_what_the_pass_has_placed)
{
    g_autoptr(GString) trace = g_string_new("job_id,submit_s,duration_s,gpus,devices\n"
                                            "p,0,50,0.6,a\nq,0,50,0.6,a\n");
    for (int i = 0; i < 62; i++)
        g_string_append_printf(trace, "%d,0,999,1,b\n", i);
    g_string_append(trace, "head,1,9,1,a\nfirst,1,99,0.3,a\nsecond,1,99,0.3,a\n");
    g_autoptr(Played) played =
        scenario_play((Scenario){"{" DEVICES_A_B ",'nodes':[{'count':2,'device':'a','gpus':1},"
                                 "{'count':1,'device':'b','gpus':62}]}",
                                 .trace = trace->str});
    cr_assert_eq(played->jobs[64].start_s, 50);
    cr_assert_eq(played->jobs[65].start_s, 1);
    cr_assert_eq(played->jobs[66].start_s, 50);
}

Test(shortcuts, a_group_that_is_kept_for_the_head_does_not_stand_for_those_like_it)
{
    enum {
        GROUPS = FEWEST_SHORTLISTED_GROUPS
    };
    g_autoptr(GString) cluster = g_string_new("{" DEVICES_A_B ",'nodes':[");
    g_autoptr(GString) trace = g_string_new("job_id,submit_s,duration_s,gpus\n");
    for (int g = 0; g < GROUPS; g++) {
        g_string_append(cluster, "{'count':1,'device':'a','gpus':1}");
        g_string_append(cluster, g + 1 < GROUPS ? "," : "]}");
        g_string_append_printf(trace, "%d,0,%d,0.6\n", g, g == 0 ? 50 : 999);
    }
    g_string_append(trace, "head,1,9,1\nfirst,1,99,0.3\nsecond,1,99,0.3\n");
    g_autoptr(Played) played =
        scenario_play((Scenario){cluster->str, .trace = trace->str, .policy = "min-energy"});
    cr_assert_eq(played->jobs[GROUPS].start_s, 50);
    cr_assert_eq(played->jobs[GROUPS + 2].start_s, 1);
}

Test(shortcuts, a_job_without_gpus_frees_room_on_every_device_that_it_spans)
{
    g_autoptr(Played) played = scenario_play((Scenario){
        "{" DEVICES_A_B ",'power_cap_w':9999,'nodes':[{'count':1,'device':'a','gpus':2,'cpus':7},"
        "{'count':1,'device':'b','gpus':1,'cpus':6,'host':{'power_w':[30,90]}}]}",
        .trace = "job_id,submit_s,duration_s,gpus,cpus,devices\np,0,10,1,1,a\nq,0,200,1,1,a\n"
                 "cpus,0,50,0,8,\nhead,1,9,1,4,b\nlong,1,99,1,1,b\n"});
    assert_starts(played, "0 0 0 50 59");
}
