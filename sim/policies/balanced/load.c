#include "load.h"

#include "min_max.h"

#include <math.h>
#include <stdlib.h>

/* Tuned on the frontier study and on batches, where the cost is flat around these values. */
static const double MEAN_ARRIVALS = 16; /* for each GPU, over which `usual_jobs` is taken */
static const double END_BIAS = 3;       /* how far to lean towards arrivals being nearly over */

bool load_init(ClusterLoad *load, const WaitLists *lists, const JoulesimSim *sim)
{
    *load = (ClusterLoad){
        .lists = lists,
        .of_device = calloc(sim->device_count, sizeof(DeviceLoad)),
        .first_arrival_s = INFINITY,
        .last_end_s = -INFINITY,
    };
    if (!load->of_device)
        return false;
    for (uint32_t device = 0; device < sim->device_count; device++) {
        load->of_device[device].speed = 1;
        load->gpus += lists->of_device[device].device_gpus;
    }
    load->throughput = load->gpus;
    return true;
}

void load_clear(ClusterLoad *load)
{
    free(load->of_device);
}

static void add_unplaced(ClusterLoad *load, const JoulesimJob *job)
{
    load->unplaced_gpu_s += job->gpus * job->shortest_s;
    load->deadline_jobs += isfinite(job->deadline_s) ? 1 : 0;
}

void load_note_arrival(ClusterLoad *load, const JoulesimSim *sim, const JoulesimJob *job)
{
    load->first_arrival_s = lesser(load->first_arrival_s, sim->now_s);
    load->last_arrival_s = sim->now_s;
    add_unplaced(load, job);

    const double queued = (sim->waiting_jobs - 1) / load->throughput;
    const double step = 1 / (MEAN_ARRIVALS * load->gpus);
    for (uint32_t device = 0; device < sim->device_count; device++) {
        const WaitList *list = &load->lists->of_device[device];
        DeviceLoad *own = &load->of_device[device];
        const double waiting = list->jobs + queued * list->device_gpus * own->speed;
        /* The floor stops a long calm from decaying it into slow, subnormal numbers. */
        own->usual_jobs = greater(own->usual_jobs + step * (waiting - own->usual_jobs), 1e-100);
    }
}

/* `last_end_s` stands, since a job that has been stopped is unlikely to end sooner for it. */
void load_note_preempted(ClusterLoad *load, JoulesimSim *sim, const JoulesimJob *job)
{
    JoulesimJob rest;
    load->any_preempted = true;
    add_unplaced(load, load_rest_of(load, sim, job, &rest));
}

void load_note_placed(ClusterLoad *load, const JoulesimJob *job, double end_s)
{
    load->unplaced_gpu_s = greater(load->unplaced_gpu_s - job->gpus * job->shortest_s, 0);
    load->deadline_jobs -= isfinite(job->deadline_s) ? 1 : 0;
    load_expect_end(load, end_s);
}

void load_expect_end(ClusterLoad *load, double end_s)
{
    load->last_end_s = greater(load->last_end_s, end_s);
}

void load_learn_speeds(ClusterLoad *load, JoulesimSim *sim, const JoulesimJob *job,
                       const JoulesimOption *prospects, size_t count)
{
    if (load->any_preempted && sim->progress(sim, job->index)->preemptions > 0)
        return; /* its times include a restore, which says nothing of speed */
    double throughput = load->throughput;
    for (size_t i = 0; i < count; i++) {
        if (!prospects[i].default_clock || prospects[i].time_s <= 0 || job->shortest_s <= 0)
            continue;
        const uint32_t device = prospects[i].device;
        DeviceLoad *own = &load->of_device[device];
        own->best_time_s += job->shortest_s;
        own->own_time_s += prospects[i].time_s;
        const double speed = own->best_time_s / own->own_time_s;
        throughput += (speed - own->speed) * load->lists->of_device[device].device_gpus;
        own->speed = speed;
    }
    load->throughput = throughput;
}

double load_chance_of_no_arrival(const ClusterLoad *load, double until_s)
{
    const double ahead_s = END_BIAS * (until_s - load->last_arrival_s);
    const double past_s = load->last_arrival_s - load->first_arrival_s;
    return past_s > 0 ? ahead_s / (ahead_s + past_s) : 1;
}
