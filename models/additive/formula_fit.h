/* Fitting formulas to a table's rows, for the least relative error. */
#ifndef MODELS_ADDITIVE_FORMULA_FIT_H
#define MODELS_ADDITIVE_FORMULA_FIT_H

#include "models/additive/formula.h"

typedef enum {
    TERMS_STRAIGHT = 1,
    TERMS_ROOTS = 2,
    TERMS_CLOCKED = 4,
} TermChoice;

typedef struct {
    const char *name;
    unsigned terms; /* TermChoice flags */
    Link link;
    double ridge;
    double gap_s;
    bool non_negative;
    bool robust;       /* it minimises absolute error rather than its square */
    bool extrapolates; /* it clips a signal only when that is far outside the training range */
} FormulaSettings;

typedef struct {
    const FormulaSettings *settings;
    const Signals *signals;
    Formula formula;
    bool stable;    /* false if the equations have no stable solution, and the formula is no use */
    TermSet proven; /* terms that its fits so far have used, to be tried first */
} FormulaFit;

static inline bool fits_share_terms(const FormulaFit *a, const FormulaFit *b)
{
    return a->signals == b->signals && a->settings->gap_s == b->settings->gap_s;
}

/*
 * Gives each its `formula` and `stable`, the same as it would get alone. Neighbours that share
 * their terms share most of the work.
 */
void formulas_fit(FormulaFit *fits, size_t count, const Dataset *data);

#endif
