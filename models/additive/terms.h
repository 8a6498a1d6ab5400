/* A formula's terms, a block of rows at a time, so that each step is a loop over vectors. */
#ifndef MODELS_ADDITIVE_TERMS_H
#define MODELS_ADDITIVE_TERMS_H

#include "models/additive/formula.h"
#include "models/additive/normal.h"
#include "models/vectorised.h"

/* How far outside its training range a signal may go. */
typedef enum {
    CLIP_TO_RANGE,
    CLIP_IF_FAR,
    CLIP_NEVER,
} Clipping;

typedef struct {
    ColumnBlock ones;
    ColumnBlock clock;
    ColumnBlock voltage_squared;
    ColumnBlock seconds;                 /* what the sum is multiplied by */
    ColumnBlock shapes[2 * MAX_SIGNALS]; /* x and sqrt(x), for each signal */
    size_t rows;
} TermBlock;

/* A term is the product of two columns, which halves the room that a table's terms take. */
typedef struct {
    const Quad *shape;
    const Quad *factor;
} TermFactors;

static inline TermFactors term_factors(const TermBlock *block, size_t term)
{
    if (term < BASE_TERMS)
        return (TermFactors){(const Quad *)(term == 0 ? block->ones : block->clock),
                             (const Quad *)(term < 2 ? block->ones : block->voltage_squared)};
    const size_t signal = (term - BASE_TERMS) / SIGNAL_TERMS;
    const size_t kind = (term - BASE_TERMS) % SIGNAL_TERMS;
    return (TermFactors){(const Quad *)block->shapes[2 * signal + kind % 2],
                         (const Quad *)(kind < 2 ? block->ones : block->voltage_squared)};
}

/* An array of `count`, of which the last starts as zeros. Free it with g_free(). */
TermBlock *term_blocks_create(size_t count);

/* The block of `rows` that starts so many rows in. */
static inline InputRows block_of(InputRows rows, size_t start)
{
    return (InputRows){rows.values, rows.first + start, MIN(rows.count - start, BLOCK_ROWS)};
}

/* Sets all that does not depend on a signal. */
void terms_start(TermBlock *block, const Formula *formula, InputRows rows, Clipping clipping);

/* Then sets those of one signal's terms that are `wanted`, from what signal_read() gave. */
void terms_set_signal(TermBlock *block, const Formula *formula, size_t signal, const double *values,
                      Clipping clipping, const TermSet *wanted);

/* Each row's sum with the formula's coefficients. It reads no term whose coefficient is 0. */
void terms_sum(const TermBlock *block, const Formula *formula, ColumnBlock sums);

/* That sum, with the link undone. */
void terms_evaluate(const TermBlock *block, const Formula *formula, ColumnBlock values);

/* That value, kept near the targets of training, and times the row's seconds. */
void terms_predict(const TermBlock *block, const Formula *formula, double *predicted);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TermBlock, g_free)

#endif
