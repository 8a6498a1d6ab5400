#include "experiments/bound/bound.h"

#include "experiments/bound/programme.h"
#include "sim/core/instant.h"

#include <float.h>

/* The energy meter counts power in whole nanowatts, and adds up millions of terms. */
static const double METER_TOLERANCE = 1e-9;

/*
 * The engine rounds each job's end to a double, so a perfect run can take a hair less time and
 * energy than its jobs' exact sum. This is a generous estimate of that hair, as a fraction.
 */
static double rounding_margin(const BoundDemand *demand, const Summary *summary)
{
    const double clock_s = fabs(summary->first_submit_s) + summary->makespan_s;
    const double mean_time_s = demand->least_total_s / (double)summary->completed;
    return 1e-13 + (mean_time_s > 0 ? (INSTANT_ERROR + DBL_EPSILON) * clock_s / mean_time_s : 0);
}

double bound_energy_j(const Simulation *simulation, const Summary *summary)
{
    if (summary->completed == 0 || simulation->measured)
        return NAN;

    g_auto(BoundDemand) demand = demand_gather(simulation);
    const double margin = fmin(1, rounding_margin(&demand, summary));
    const Supply supply = {
        .cluster = simulation->cluster,
        .floor_w = demand.floor_w,
        .may_sleep = policy_setup_may_sleep(simulation->policy, simulation->cluster),
        .shortest_s = fmin(demand.earliest_end_s - summary->first_submit_s, summary->makespan_s),
        .longest_s = summary->makespan_s * (1 + margin),
    };
    return programme_solve(&demand, &supply) * (1 - margin) * (1 - METER_TOLERANCE);
}
