/* Holds a trace against each of a study's clusters, before anything runs. */
#ifndef EXPERIMENTS_RUNNER_TRACE_CHECKS_H
#define EXPERIMENTS_RUNNER_TRACE_CHECKS_H

#include "experiments/runner/experiment.h"

/* Fails if its `first` draw has no costs on one, and warns if it would leave much of one idle. */
bool trace_check_on_clusters(const Experiment *experiment, const PreparedTrace *prepared,
                             Notes *notes, GError **error);

#endif
