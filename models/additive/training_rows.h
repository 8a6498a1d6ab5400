/* A table's rows as the terms, targets and weights of a least-squares problem. */
#ifndef MODELS_ADDITIVE_TRAINING_ROWS_H
#define MODELS_ADDITIVE_TRAINING_ROWS_H

#include "models/additive/terms.h"

typedef struct TrainingRows TrainingRows;

/* Measures the formula's spreads, and works out its `wanted` terms for every row. */
TrainingRows *training_rows_create(const Dataset *data, Formula *formula, const TermSet *wanted);
void training_rows_destroy(TrainingRows *rows);

/* Puts the targets on the link's scale, with the weights that make a miss there a relative one. */
void training_rows_weigh(TrainingRows *rows, Link link);

/* The same, but the square of a miss like that of `earlier` counts as its absolute value. */
void training_rows_reweigh(TrainingRows *rows, const Formula *earlier);

void training_rows_sum(const TrainingRows *rows, const TermSet *terms, NormalEquations *normal);

/* Those `candidates` that might lower the formula's error, to within NORMAL_TOLERANCE, by rising.
 */
TermSet training_rows_promising(const TrainingRows *rows, const Formula *formula,
                                const TermSet *candidates);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TrainingRows, training_rows_destroy)

#endif
