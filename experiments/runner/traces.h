/* Opens and draws a study's traces. Large ones are let go, and opened again when they are run. */
#ifndef EXPERIMENTS_RUNNER_TRACES_H
#define EXPERIMENTS_RUNNER_TRACES_H

#include "experiments/runner/experiment.h"

/* Fills in and checks the experiment's traces and replicates. Its clusters must be open. */
bool experiment_open_traces(Experiment *experiment, Notes *notes, GError **error);
void experiment_close_traces(Experiment *experiment);

/* One replicate's trace, for the caller to destroy. Safe from any thread. */
Trace *experiment_draw_trace(const Experiment *experiment, RunIndex run, GError **error);

#endif
