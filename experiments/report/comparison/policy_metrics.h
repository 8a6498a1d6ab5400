/* The figures that a study's policies reported of their own accord, as metrics. */
#ifndef EXPERIMENTS_REPORT_COMPARISON_POLICY_METRICS_H
#define EXPERIMENTS_REPORT_COMPARISON_POLICY_METRICS_H

#include "experiments/report/comparison/metrics.h"

/*
 * An array of Metric that ends in one with no name. A name that a table could need for a column of
 * its own is put after POLICY_PREFIX. The study must outlive the array, which the caller unrefs.
 */
GArray *policy_metrics_find(const StoredStudy *study);

/* The same, of all that the built-in policies may report. */
GArray *policy_metrics_built_in(void);

#endif
