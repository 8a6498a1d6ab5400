#include "sim/api/queries.h"

#include "sim/api/checks.h"
#include "sim/engine/hooks.h"
#include "sim/engine/job_state.h"
#include "sim/sched/estimate.h"
#include "traces/columns.h"

/* Blanks, unlike NULL, let a mistaken policy live long enough to be told. */
static const JoulesimGroup NO_SUCH_GROUP = {.name = "", .device_name = ""};
static const JoulesimJob NO_SUCH_JOB = {JOULESIM_NO_JOB, .id = "", .app = "", .size = "",
                                        .user = ""};

static const JoulesimGroup *get_group(JoulesimSim *sim, uint32_t group)
{
    Engine *engine = engine_of(sim);
    if (!check_number(engine, "group", group, engine->state.capacity.group_count))
        return &NO_SUCH_GROUP;
    const NodeGroup *spec = engine->state.capacity.groups[group].spec;
    const Device *device = &engine->simulation->cluster->fleet.devices[spec->device];
    engine->views.group = (JoulesimGroup){
        .name = spec->name,
        .device_name = cluster_device_name(engine->simulation->cluster, spec),
        .device = spec->device,
        .first_node = engine->state.capacity.groups[group].first_node,
        .node_count = spec->count,
        .gpus_per_node = spec->gpus,
        .cpus_per_node = (double)spec->cpus_milli / MILLI,
        .gpu_idle_w = spec->gpus > 0 ? device->idle_w : 0,
        .host_idle_w = node_group_host_w(spec, 0),
        .host_full_w = node_group_host_w(spec, 1),
        .can_sleep = spec->can_sleep,
        .asleep_w = spec->sleep.asleep_w,
        .down_s = spec->sleep.down_s,
        .down_w = spec->sleep.down_w,
        .up_s = spec->sleep.up_s,
        .up_w = spec->sleep.up_w,
        .host_memory_mib = spec->host_memory_mib,
    };
    return &engine->views.group;
}

static const JoulesimJob *get_job(JoulesimSim *sim, uint32_t job)
{
    Engine *engine = engine_of(sim);
    if (!check_arrived(engine, job))
        return &NO_SUCH_JOB;
    hooks_describe_job(engine, job, &engine->views.job);
    return &engine->views.job;
}

static uint32_t next_waiting(JoulesimSim *sim, uint32_t job)
{
    Engine *engine = engine_of(sim);
    if (engine->error || (job != JOULESIM_NO_JOB && !check_arrived(engine, job)))
        return JOULESIM_NO_JOB;
    return queue_next(&engine->queue, job);
}

static double free_gpus(JoulesimSim *sim, uint32_t device)
{
    Engine *engine = engine_of(sim);
    if (!check_number(engine, "device", device, engine->state.capacity.device_count))
        return NAN;
    return (double)engine->state.capacity.open[device].milli / MILLI;
}

static double sleeping_gpus(JoulesimSim *sim, uint32_t device)
{
    Engine *engine = engine_of(sim);
    if (!check_number(engine, "device", device, engine->state.capacity.device_count))
        return NAN;
    return engine->state.capacity.open[device].sleeping;
}

static double free_at_s(JoulesimSim *sim, uint32_t device, double gpus)
{
    Engine *engine = engine_of(sim);
    if (!check_number(engine, "device", device, engine->state.capacity.device_count) ||
        !check_may_command(engine, "free_at_s"))
        return NAN;
    return reservation_free_at_s(&engine->state, device, gpus);
}

static uint32_t first_node_of(Engine *engine, uint32_t job)
{
    Allocations *allocations = &engine->state.allocations;
    return holds_resources(engine, job)
               ? allocations->slots[allocations_slot_of(allocations, job)].parts->node
               : NO_NODE;
}

static const JoulesimOption *prospects(JoulesimSim *sim, uint32_t job, size_t *count)
{
    Engine *engine = engine_of(sim);
    *count = check_arrived(engine, job)
                 ? prospects_list(&engine->prospects, job, first_node_of(engine, job))
                 : 0;
    return engine->prospects.options;
}

static double read_signal(JoulesimSim *sim, JoulesimSignal signal, double time_s, double *until_s)
{
    Engine *engine = engine_of(sim);
    const uint32_t flags = engine->simulation->policy->flags;
    const bool is_carbon = signal == JOULESIM_CARBON;
    const Series *series = is_carbon ? engine->simulation->carbon : engine->simulation->price;
    double value = NAN;
    double ends_s = INFINITY;
    if (!(flags & (is_carbon ? JOULESIM_READS_CARBON : JOULESIM_READS_PRICE))) {
        engine_blame(engine, "read a signal without declaring JOULESIM_READS_%s",
                     is_carbon ? "CARBON" : "PRICE");
    } else if (!(time_s <= engine->state.now_s) && !(flags & JOULESIM_PERFECT_FORECAST)) {
        engine_blame(engine, "read a signal's future without declaring JOULESIM_PERFECT_FORECAST");
    } else {
        const size_t step = series_step_at(series, time_s);
        value = series->values[step];
        ends_s = step + 1 < series->count ? series->times_s[step + 1] : INFINITY;
    }
    if (until_s)
        *until_s = ends_s;
    return value;
}

static const char *read_column(JoulesimSim *sim, uint32_t job, const char *name)
{
    Engine *engine = engine_of(sim);
    if (!(engine->simulation->policy->flags & JOULESIM_READS_COLUMNS)) {
        engine_blame(engine, "read a column without declaring JOULESIM_READS_COLUMNS");
        return NULL;
    }
    if (!check_arrived(engine, job) || !name || !g_utf8_validate(name, -1, NULL))
        return NULL;
    g_autofree char *key = name_key(name);
    return trace_public_cell(engine->simulation->trace, &engine->jobs[job], key,
                             &engine->views.cell);
}

static double recorded_start_s(JoulesimSim *sim, uint32_t job)
{
    Engine *engine = engine_of(sim);
    if (!(engine->simulation->policy->flags & JOULESIM_READS_RECORDED_STARTS))
        engine_blame(engine,
                     "called recorded_start_s() without declaring JOULESIM_READS_RECORDED_STARTS");
    if (!check_arrived(engine, job) || engine->error)
        return NAN;
    return instant_after(engine->jobs[job].submit_s, engine->jobs[job].recorded_wait_s);
}

static double draw_random(JoulesimSim *sim)
{
    return random_uniform(&engine_of(sim)->random);
}

void queries_bind(Engine *engine)
{
    const Simulation *simulation = engine->simulation;
    JoulesimSim *sim = &engine->sim;
    sim->values = simulation->policy->values;
    sim->job_count = (uint32_t)simulation->trace->count;
    sim->device_count = engine->state.capacity.device_count;
    sim->group_count = engine->state.capacity.group_count;
    sim->node_count = engine->state.capacity.node_count;
    sim->power_cap_w = simulation->cluster->power_cap_w;
    sim->sleep_after_s = engine->state.sleep.after_s;
    sim->save_s = simulation->cluster->restart.save_s;
    sim->restore_s = simulation->cluster->restart.restore_s;
    sim->resting_w = sleep_resting_w(&engine->state.sleep);

    sim->group = get_group;
    sim->job = get_job;
    sim->next_waiting = next_waiting;
    sim->free_gpus = free_gpus;
    sim->sleeping_gpus = sleeping_gpus;
    sim->free_at_s = free_at_s;
    sim->prospects = prospects;
    sim->signal = read_signal;
    sim->column = read_column;
    sim->random = draw_random;
    sim->recorded_start_s = recorded_start_s;
}
