/* Applying a fitted formula to rows. */
#ifndef MODELS_ADDITIVE_FORMULA_PREDICT_H
#define MODELS_ADDITIVE_FORMULA_PREDICT_H

#include "models/additive/formula_fit.h"

/* A signal that is NAN counts as its training mean. */
void formula_predict(const Formula *formula, InputRows rows, double *predicted);

/* How far each prediction would move if signals far outside their range were not cut back. */
void formula_clipping_effects(const Formula *formula, InputRows rows, double *effects);

/* Adds to each one's sum of relative misses, or makes it infinite. They were fitted together. */
void formulas_add_misses(const FormulaFit *fits, size_t count, const Dataset *tested,
                         double *misses);

#endif
