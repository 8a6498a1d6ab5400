/*
 * Gives each job the device and clock, free now or worth waiting for, that costs least in joules:
 * the energy that it adds to the cluster, plus `weight_w` for each second by which it delays itself
 * or the jobs behind it. docs/policies.md explains the terms.
 *
 * A job that waits for a busy device leaves the queue for that device's wait list, so no pass looks
 * at it again until its turn comes. It does so for a limited time, and a second time only to meet
 * its deadline, so it cannot starve.
 *
 * It does badly where run times are far from what is believed, since it then waits for the wrong
 * things, and it cannot foresee a burst that arrives just after it has chosen a slow clock.
 */
#include "prices.h"

#include <math.h>
#include <stdlib.h>

enum {
    WEIGHT_W
};

enum {
    MOST_WAITS = 2
};

/* What the job in hand would find on a device, which is the same for all its groups. */
typedef struct {
    bool is_clear;
    double wait_s; /* NAN until the device looks better with no wait at all */
} DeviceWait;

typedef struct {
    DeviceWait *waits;
    WaitLists lists;
    ClusterLoad load;
    Prices prices;
} Balanced;

typedef struct {
    int option; /* JOULESIM_DECLINE where it means joining the device's wait list */
    uint32_t device;
    double wait_s;
    double time_s;
    ChoiceCost cost;
} PricedChoice;

static PricedChoice priced(int place, const JoulesimOption *option, double wait_s, ChoiceCost cost)
{
    return (PricedChoice){place, option->device, wait_s, option->delay_s + option->time_s, cost};
}

static PricedChoice best_start(JoulesimSim *sim, const JoulesimJob *job,
                               const JoulesimOption *options, size_t count)
{
    const Balanced *self = sim->state;
    const bool may_delay = self->lists.entries[job->index].waits > 0 || isfinite(job->deadline_s);
    PricedChoice best = {.option = JOULESIM_DECLINE, .cost = {INFINITY, INFINITY}};
    for (size_t i = 0; i < count; i++) {
        const ChoiceCost cost = prices_cost(&self->prices, sim, job, &options[i], 0);
        if (is_cheaper(cost, best.cost) &&
            (may_delay || !wait_lists_would_delay(&self->lists, sim, job, &options[i])))
            best = priced((int)i, &options[i], 0, cost);
    }
    return best;
}

/* Returns whether there are any. */
static bool find_busy_devices(JoulesimSim *sim, const JoulesimJob *job)
{
    const Balanced *self = sim->state;
    bool any = false;
    for (uint32_t device = 0; device < sim->device_count; device++) {
        self->waits[device] =
            (DeviceWait){wait_lists_are_clear(&self->lists, sim, device, job->gpus), NAN};
        any |= !self->waits[device].is_clear;
    }
    return any;
}

/* The best wait for a busy device, if one is cheaper than `best`. */
static PricedChoice best_wait(JoulesimSim *sim, const JoulesimJob *job, PricedChoice best)
{
    Balanced *self = sim->state;
    size_t count = 0;
    const JoulesimOption *prospects = sim->prospects(sim, job->index, &count);
    for (const JoulesimOption *prospect = prospects; prospect != prospects + count; prospect++) {
        DeviceWait *wait = &self->waits[prospect->device];
        if (wait->is_clear)
            continue;
        if (isnan(wait->wait_s)) {
            if (!is_cheaper(prices_cost(&self->prices, sim, job, prospect, 0), best.cost))
                continue;
            wait->wait_s = wait_lists_wait_s(&self->lists, sim, prospect->device, job->gpus);
        }
        const ChoiceCost cost = prices_cost(&self->prices, sim, job, prospect, wait->wait_s);
        if (is_cheaper(cost, best.cost))
            best = priced(JOULESIM_DECLINE, prospect, wait->wait_s, cost);
    }
    load_learn_speeds(&self->load, sim, job, prospects, count);
    return best;
}

/*
 * A job gives up when waiting has cost it what it stood to gain, when it has waited twice as long
 * as it expected and its own run time besides, or when its deadline says so.
 */
static double give_up_s(const JoulesimSim *sim, const JoulesimJob *job, const PricedChoice *wait,
                        const PricedChoice *start)
{
    const double weight_w = sim->values[WEIGHT_W].number;
    double patience_s = wait->wait_s + wait->time_s;
    if (start->cost.late_s > wait->cost.late_s)
        return sim->now_s + wait->wait_s + patience_s;
    if (weight_w > 0)
        patience_s = lesser(patience_s, (start->cost.cost_j - wait->cost.cost_j) / weight_w);
    return lesser(sim->now_s + wait->wait_s + patience_s, job->deadline_s - start->time_s);
}

/* A job without GPUs has no device to wait for, and takes none from the jobs that do. */
static int choose_host(const JoulesimSim *sim, const JoulesimJob *job,
                       const JoulesimOption *options, size_t count)
{
    int best = 0;
    ChoiceCost least = {INFINITY, INFINITY};
    for (size_t i = 0; i < count; i++) {
        const double held_s = options[i].delay_s + options[i].time_s;
        const ChoiceCost cost = {
            .late_s = greater(sim->now_s + held_s - job->deadline_s, 0),
            .cost_j = options[i].added_energy_j + sim->values[WEIGHT_W].number * held_s,
        };
        if (is_cheaper(cost, least)) {
            best = (int)i;
            least = cost;
        }
    }
    return best;
}

static int start_or_wait(JoulesimSim *sim, const JoulesimJob *job, const JoulesimOption *options,
                         size_t count)
{
    Balanced *self = sim->state;
    wait_lists_remove(&self->lists, job->index);
    prices_update(&self->prices, &self->load, sim, job);
    const PricedChoice start = best_start(sim, job, options, count);
    const int waits = self->lists.entries[job->index].waits;
    const bool is_late = sim->now_s + start.time_s > job->deadline_s;
    if (waits >= (is_late ? MOST_WAITS : 1) || !find_busy_devices(sim, job))
        return start.option;
    const PricedChoice best = best_wait(sim, job, start);
    if (best.option != JOULESIM_DECLINE || (waits > 0 && best.cost.late_s > 0))
        return start.option;

    const double until_s = give_up_s(sim, job, &best, &start);
    if (isinf(best.cost.cost_j) || until_s <= sim->now_s) /* it cannot wait, whoever it delays */
        return start.option == JOULESIM_DECLINE ? 0 : start.option;
    wait_lists_add(&self->lists, best.device, job, best.time_s);
    load_expect_end(&self->load, sim->now_s + best.wait_s + best.time_s);
    sim->hold(sim, job->index, until_s);
    return JOULESIM_DECLINE;
}

/*
 * A job may be asked again after others have been saved to make room for it. It must not wait then,
 * or they would have stopped for nothing.
 */
static int choose(JoulesimSim *sim, const JoulesimJob *job, const JoulesimOption *options,
                  size_t count)
{
    if (job->gpus == 0)
        return choose_host(sim, job, options, count);
    Balanced *self = sim->state;
    JoulesimJob rest;
    const int choice =
        start_or_wait(sim, load_rest_of(&self->load, sim, job, &rest), options, count);
    if (choice != JOULESIM_DECLINE)
        self->lists.entries[job->index].waits = MOST_WAITS;
    return choice;
}

/* A job that is released may take another device after all, and so leave room for the next. */
static void pass(JoulesimSim *sim)
{
    WaitLists *lists = &((Balanced *)sim->state)->lists;
    for (wait_lists_release(lists, sim); sim->waiting_jobs > 0; wait_lists_release(lists, sim)) {
        sim->run_queue(sim);
        if (sim->waiting_jobs > 0)
            return;
    }
}

static void job_arrived(JoulesimSim *sim, const JoulesimJob *job)
{
    Balanced *self = sim->state;
    load_note_arrival(&self->load, sim, job);
}

static void job_placed(JoulesimSim *sim, const JoulesimJob *job, const JoulesimOption *option)
{
    Balanced *self = sim->state;
    JoulesimJob rest;
    load_note_placed(&self->load, load_rest_of(&self->load, sim, job, &rest),
                     sim->now_s + option->delay_s + option->time_s);
}

static void job_preempted(JoulesimSim *sim, const JoulesimJob *job)
{
    Balanced *self = sim->state;
    self->lists.entries[job->index].waits = 0;
    load_note_preempted(&self->load, sim, job);
}

static void begin(JoulesimSim *sim)
{
    Balanced *self = sim->state;
    self->waits = calloc(sim->device_count, sizeof(DeviceWait));
    if (!self->waits || !wait_lists_init(&self->lists, sim) ||
        !load_init(&self->load, &self->lists, sim) ||
        !prices_init(&self->prices, sim, sim->values[WEIGHT_W].number))
        sim->abort_run(sim, "out of memory");
}

static void end(JoulesimSim *sim)
{
    Balanced *self = sim->state;
    prices_clear(&self->prices);
    load_clear(&self->load);
    wait_lists_clear(&self->lists);
    free(self->waits);
}

static const JoulesimParameter PARAMETERS[] = {
    [WEIGHT_W] = {"weight_w", JOULESIM_NUMBER, "50",
                  "joules worth spending to save a job one second: 0 is thriftiest, 1e6 fastest",
                  .max = 1e12},
    {0},
};

const JoulesimPolicy JOULESIM_POLICY = {
    .abi_version = JOULESIM_ABI_VERSION,
    .flags = JOULESIM_HANDLES_RESTARTS,
    .name = "balanced",
    .help = "weighs the energy that each device, clock or wait adds against the delay it causes",
    .parameters = PARAMETERS,
    .state_size = sizeof(Balanced),
    .choose = choose,
    .pass = pass,
    .begin = begin,
    .end = end,
    .job_arrived = job_arrived,
    .job_placed = job_placed,
    .job_preempted = job_preempted,
    .job_resumed = job_placed,
};
