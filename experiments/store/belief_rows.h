/* Trained beliefs in a results file, so that later runs and `explain` need not train again. */
#ifndef EXPERIMENTS_STORE_BELIEF_ROWS_H
#define EXPERIMENTS_STORE_BELIEF_ROWS_H

#include "experiments/store/database.h"
#include "models/predictors/kept_beliefs.h"

/* Adds to `kept` those that this build stored, unless they are damaged. */
void belief_rows_read(Database *database, KeptBeliefs *kept);

/* Replaces any that are damaged. */
void belief_rows_add(Database *database, const KeptBeliefs *kept);

#endif
