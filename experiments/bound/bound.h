/* A lower bound on a run's energy, from the linear programme that docs/bound.md describes. */
#ifndef EXPERIMENTS_BOUND_BOUND_H
#define EXPERIMENTS_BOUND_BOUND_H

#include "sim/api/sim.h"

/*
 * No schedule could finish the run's completed jobs within its makespan on less energy than this.
 * Call it after sim_run(), which must have been given a `rejected` array. It is NAN if no job
 * completed, the summary is of a `measured` span, or the programme was not solved. Any number of
 * threads may call it at once.
 */
double bound_energy_j(const Simulation *simulation, const Summary *summary);

#endif
