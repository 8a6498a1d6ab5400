#include "sim/engine/engine.h"

#include "base/error.h"

static double most_gpu_w(const Costs *costs, const Fleet *fleet, uint32_t device)
{
    double most_w = fleet->devices[device].idle_w;
    for (uint32_t k = 0; k < costs->table.kind_count; k++) {
        const KindModes *kind = &costs->table.kinds[k];
        for (uint32_t m = 0; m < kind->mode_count; m++)
            if (kind->modes[m].device == device)
                most_w = fmax(most_w, costs_truth(costs, &kind->modes[m])->power_w);
    }
    return most_w;
}

/* More than the cluster can ever draw. */
static double draw_ceiling_w(const Cluster *cluster, const Costs *costs)
{
    double total_w = 0;
    for (uint32_t d = 0; d < cluster->fleet.count && cluster->fleet.gpus[d] > 0; d++)
        total_w += cluster->fleet.gpus[d] * most_gpu_w(costs, &cluster->fleet, d);
    for (uint32_t g = 0; g < cluster->group_count; g++) {
        const NodeGroup *group = &cluster->groups[g];
        double node_w = fmax(group->sleep.asleep_w, fmax(group->sleep.down_w, group->sleep.up_w));
        for (size_t i = 0; i < group->host_points; i++)
            node_w = fmax(node_w, group->host_w[i]);
        total_w += group->count * node_w;
    }
    return total_w;
}

static bool check_inputs(const Simulation *simulation, GError **error)
{
    const Cluster *cluster = simulation->cluster;
    if (draw_ceiling_w(cluster, simulation->costs) > MAX_DRAW_W) {
        return fail(error, "cluster '%s' could draw over %g GW; check that its powers are in watts",
                    cluster->name, MAX_DRAW_W / 1e9);
    }
    if (cluster->power_cap_w < cluster_idle_w(cluster)) {
        return fail(error,
                    "cluster '%s' draws %g W when idle, over its cap of %g W; raise power_cap_w",
                    cluster->name, cluster_idle_w(cluster), cluster->power_cap_w);
    }
    return policy_setup_check_signals(simulation->policy, simulation->carbon, simulation->price,
                                      error);
}

static void note_sleepless(const Simulation *simulation)
{
    const Cluster *cluster = simulation->cluster;
    bool any_can_sleep = false;
    for (uint32_t g = 0; g < cluster->group_count; g++)
        any_can_sleep |= cluster->groups[g].can_sleep;
    notes_add(simulation->notes,
              any_can_sleep
                  ? "no node of cluster '%s' sleeps, since none could wake under its power cap"
                  : "sleep was asked for, but no node of cluster '%s' can sleep; give its node "
                    "groups a \"sleep\" entry",
              cluster->name);
}

static void init_state(ClusterState *state, const Simulation *simulation, double now_s)
{
    const bool wants_sleep = policy_setup_may_sleep(simulation->policy, simulation->cluster);
    state->cluster = simulation->cluster;
    state->now_s = now_s;
    capacity_init(&state->capacity, state->cluster);
    permits_init(&state->capacity.permits, state->cluster, simulation->trace);
    budget_init(&state->budget, &state->capacity, state->cluster->power_cap_w);
    sleep_init(&state->sleep, &state->budget, simulation->policy, state->cluster, now_s);
    allocations_init(&state->allocations, simulation->trace->count);
    sharers_init(&state->sharers, &state->allocations, state->capacity.gpu_count,
                 state->cluster->sharing_exponent);
    if (wants_sleep && !state->sleep.nodes)
        note_sleepless(simulation);
}

static void init_scheduling(Engine *engine)
{
    const Simulation *simulation = engine->simulation;
    ClusterState *state = &engine->state;
    init_state(state, simulation, engine->first_submit_s);
    beliefs_init(&engine->beliefs, simulation->trace, &simulation->costs->table, state->cluster,
                 &state->capacity, simulation->policy);
    admission_init(&engine->admission, state, &engine->beliefs);
    queue_init(&engine->queue, simulation->policy, &engine->beliefs, &state->capacity.permits);
    placement_init(&engine->placement, state, &engine->beliefs, simulation->policy,
                   simulation->seed);
    offer_init(&engine->offer, &engine->placement, simulation->policy, simulation->log != NULL);
    prospects_init(&engine->prospects, state, &engine->beliefs,
                   engine->offer.shortlist ? engine->offer.shortlist->models : NULL,
                   policy_wanted_options(engine->policy) == WANTS_UNLIKE_PROSPECTS);
    pass_init(&engine->pass, &engine->queue, &engine->offer, simulation->policy);
    if (engine->queue.priorities)
        engine->ordering =
            ordering_create(state, &engine->queue, simulation->trace, simulation->policy);
    if (simulation->policy->reservations > 0)
        engine->backfill = backfill_create(&engine->pass, simulation->policy,
                                           names_count(simulation->trace->users));
    if (policy_setup_preempts_by_priority(simulation->policy))
        engine->preemption = preemption_create(engine->ordering, &engine->offer);
    if (simulation->policy->throttles && budget_is_capped(&state->budget))
        engine->throttle = throttle_create(state, &engine->beliefs);
    engine->settles = state->sleep.nodes || state->sharers.by_gpu || engine->ordering ||
                      engine->backfill || engine->throttle;
}

static void init_accounts(Engine *engine)
{
    const Simulation *simulation = engine->simulation;
    const size_t job_count = simulation->trace->count;
    segments_init(&engine->segments, job_count);
    metrics_init(&engine->metrics, simulation->trace, simulation->measured);
    meter_init(&engine->meter, &engine->state.budget, simulation->carbon, simulation->price,
               engine->metrics.measured, engine->first_submit_s);
    engine->histories.job_count = job_count;
    engine->diagnosis = (Diagnosis){.open = simulation->log,
                                    .pass = &engine->pass,
                                    .backfill = engine->backfill,
                                    .preempts = engine->preemption};
    engine->reported_nw = -1;
    if (simulation->sink.job_ended || simulation->sink.segment_ended ||
        admission_has_shares(&engine->admission))
        engine->gpu_list = g_new(uint32_t, MAX(engine->state.capacity.gpu_count, 1));
}

Engine *engine_create(const Simulation *simulation, GError **error)
{
    if (!check_inputs(simulation, error))
        return NULL;
    const Trace *trace = simulation->trace;
    Engine *engine = g_new0(Engine, 1);
    engine->simulation = simulation;
    engine->jobs = trace->jobs;
    engine->policy = &simulation->policy->policy;
    engine->first_submit_s = trace->count > 0 ? trace->jobs[0].submit_s : 0;
    engine->timeout_s = INFINITY;
    engine->random = random_create(simulation->seed, "policy");
    init_scheduling(engine);
    init_accounts(engine);

    const Admission *admission = &engine->admission;
    engine->job_states = g_new0(uint8_t, trace->count);
    engine->unfinished = (uint32_t)trace->count - (admission->rejections->len - 1);
    engine->next_rejection = &g_array_index(admission->rejections, Rejection, 0);
    engine->next_demand = &g_array_index(admission->demand_changes, DemandChange, 0);
    engine->sim.state = g_malloc0(engine->policy->state_size);
    return engine;
}

void engine_destroy(Engine *engine)
{
    histories_clear(&engine->histories);
    metrics_clear(&engine->metrics);
    meter_clear(&engine->meter);
    segments_clear(&engine->segments);
    throttle_destroy(engine->throttle);
    backfill_destroy(engine->backfill);
    preemption_destroy(engine->preemption);
    ordering_destroy(engine->ordering);
    prospects_clear(&engine->prospects);
    offer_clear(&engine->offer);
    placement_clear(&engine->placement);
    queue_clear(&engine->queue);
    admission_clear(&engine->admission);
    beliefs_clear(&engine->beliefs);
    sharers_clear(&engine->state.sharers);
    allocations_clear(&engine->state.allocations);
    sleep_clear(&engine->state.sleep);
    budget_clear(&engine->state.budget);
    capacity_clear(&engine->state.capacity);
    heap_clear(&engine->agenda);
    g_clear_error(&engine->error);
    g_free(engine->sim.state);
    g_free(engine->views.free_shares);
    g_free(engine->gpu_list);
    g_free(engine->job_states);
    g_free(engine->held_until_s);
    g_free(engine);
}

static void note_outlasted(const Engine *engine, const Series *series, const char *name)
{
    if (series && engine->state.now_s > series->end_s) {
        notes_add(engine->simulation->notes,
                  "a run outlasts the %s series, whose last value is held to the end", name);
    }
}

static void count_rejections(const Engine *engine, Summary *summary)
{
    const Simulation *simulation = engine->simulation;
    const Rejection *rejection = &g_array_index(engine->admission.rejections, Rejection, 0);
    for (; rejection->reason; rejection++) {
        if (simulation->rejected)
            g_array_append_val(simulation->rejected, rejection->job);
        if (simulation->rejection_reasons)
            names_add(simulation->rejection_reasons, rejection->reason);
        if (!metrics_counts(&engine->metrics, &engine->jobs[rejection->job]))
            continue;
        summary->rejected++;
        summary->rejected_digest =
            random_bits(&(Random){summary->rejected_digest + rejection->job});
    }
}

void engine_summarise(Engine *engine, Summary *summary)
{
    const Simulation *simulation = engine->simulation;
    const EnergyMeter *meter = &engine->meter;
    *summary = (Summary){
        .first_submit_s = engine->first_submit_s,
        .makespan_s = engine->state.now_s - engine->first_submit_s,
        .energy_j = meter->energy_j,
        .idle_energy_j = meter->idle_energy_j,
        .peak_power_w = to_watts(meter->peak_nw),
        .over_cap_s = meter->over_cap_s,
        .carbon_g = simulation->cluster->pue * meter_carbon_g(meter),
        .cost = simulation->cluster->pue * meter_cost(meter),
        .resting_power_w = sleep_resting_w(&engine->state.sleep),
        .gpus_allocated = peak_fraction(&engine->state.capacity, engine->peak.most_milli),
        .gpus_stranded = peak_fraction(&engine->state.capacity, engine->peak.stranded_milli),
    };
    count_rejections(engine, summary);
    sleep_count_boots(&engine->state.sleep, &summary->power_cycles_per_node,
                      &summary->max_power_cycles);
    const size_t admitted = simulation->trace->count - (engine->admission.rejections->len - 1);
    metrics_summarise(&engine->metrics, &simulation->cluster->fleet, admitted, summary);
    summary->jobs = summary->completed + summary->rejected;
    note_outlasted(engine, simulation->carbon, "carbon");
    note_outlasted(engine, simulation->price, "price");
}

void engine_blame(Engine *engine, const char *format, ...)
{
    if (!engine->error) {
        va_list arguments;
        va_start(arguments, format);
        engine->error = g_error_new_valist(JOULESIM_ERROR, ERROR_FAILED, format, arguments);
        va_end(arguments);
        g_prefix_error(&engine->error, "policy %s ", engine->simulation->policy->label);
    }
}
