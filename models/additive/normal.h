/* Ridge regression by the normal equations, built up a block of rows at a time. */
#ifndef MODELS_ADDITIVE_NORMAL_H
#define MODELS_ADDITIVE_NORMAL_H

#include <stdbool.h>
#include <stddef.h>

enum {
    BLOCK_ROWS = 64,
    MAX_NORMAL_COLUMNS = 196, /* a multiple of four */
};

typedef double ColumnBlock[BLOCK_ROWS];

/* Term 0 is the intercept. */
typedef struct {
    double products[MAX_NORMAL_COLUMNS * MAX_NORMAL_COLUMNS]; /* of each pair of columns */
    size_t terms;
    size_t stride;
} NormalEquations;

/* Makes them the equations of no rows. */
void normal_start(NormalEquations *normal, size_t terms);

/* A block for each term and then the target's, weighted already. Unused rows hold zeros. */
void normal_add(NormalEquations *normal, ColumnBlock *columns);

/*
 * Solves as if there were only the `usable` terms; the others get 0. `ridge` is the penalty as a
 * share of each term's variance, or of its mean square if no coefficient may be negative. False if
 * the equations have no stable solution.
 */
bool normal_solve(NormalEquations *normal, const bool *usable, double ridge, bool non_negative,
                  double *coefficients);

/*
 * The search for non-negative coefficients leaves a term at 0 unless the error's slope along it is
 * below minus this share of its product with the target.
 */
#define NORMAL_TOLERANCE 1e-9

/* Of the best non-negative coefficients: whether none is so small that a search might leave it. */
bool normal_is_clear_cut(const NormalEquations *normal, double ridge, const double *coefficients);

#endif
