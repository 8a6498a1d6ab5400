#include "models/additive/terms.h"

#include <math.h>

enum {
    SUMS_AT_ONCE = 8 /* quads, which stay in registers */
};

TermBlock *term_blocks_create(size_t count)
{
    TermBlock *blocks = g_new(TermBlock, count);
    memset(&blocks[count - 1], 0, sizeof *blocks);
    return blocks;
}

static void fill(double *column, size_t count, double value)
{
#pragma omp simd
    for (size_t row = 0; row < count; row++)
        column[row] = value;
}

/* Each value as a share of the way from `zero` to the highest. An empty cell takes the mean. */
static void scale(const double *values, size_t count, const Spread *spread, double zero,
                  Clipping clipping, double *shares)
{
    const double margin = clipping == CLIP_IF_FAR ? spread_margin(spread) : 0;
    const double least = clipping == CLIP_NEVER ? -INFINITY : spread->min - margin;
    const double most = clipping == CLIP_NEVER ? INFINITY : spread->max + margin;
    const double mean = spread->mean;
    const double range = spread->max - zero;
#pragma omp simd
    for (size_t row = 0; row < count; row++) {
        const double raised = values[row] < least ? least : values[row];
        const double clipped = values[row] > most ? most : raised;
        shares[row] = ((isnan(values[row]) ? mean : clipped) - zero) / range;
    }
}

VECTORISED void terms_start(TermBlock *block, const Formula *formula, InputRows rows,
                            Clipping clipping)
{
    double *clock = block->clock;
    block->rows = rows.count;
    formula_read_seconds(formula, rows, block->seconds);
    fill(block->ones, rows.count, 1);
    if (formula->signals.clock == NO_NAME)
        fill(clock, rows.count, 1);
    else
        scale(input_column(rows, formula->signals.clock), rows.count, &formula->clock, 0, clipping,
              clock);
#pragma omp simd
    for (size_t row = 0; row < rows.count; row++)
        block->voltage_squared[row] = (clock[row] * clock[row]) * (clock[row] * clock[row]);
}

VECTORISED void terms_set_signal(TermBlock *block, const Formula *formula, size_t signal,
                                 const double *values, Clipping clipping, const TermSet *wanted)
{
    const size_t count = block->rows;
    const Spread *spread = &formula->spreads[signal];
    ColumnBlock x;
    if (spread->max > spread->min)
        scale(values, count, spread, MIN(spread->min, 0), clipping, x);
    else
        fill(x, count, 0);

    const size_t first = BASE_TERMS + SIGNAL_TERMS * signal;
    const double *pace =
        formula->signals.list[signal].kind == SIGNAL_SHARE ? block->clock : block->ones;
    ColumnBlock *shapes = &block->shapes[2 * signal];
    if (wanted->has[first] || wanted->has[first + 2]) {
#pragma omp simd
        for (size_t row = 0; row < count; row++)
            shapes[0][row] = x[row] * pace[row];
    }
    if (wanted->has[first + 1] || wanted->has[first + 3]) {
#pragma omp simd
        for (size_t row = 0; row < count; row++)
            shapes[1][row] = sqrt(at_least(x[row], 0)) * pace[row];
    }
}

VECTORISED void terms_sum(const TermBlock *block, const Formula *formula, ColumnBlock sums)
{
    for (size_t first = 0; first < BLOCK_ROWS / 4; first += SUMS_AT_ONCE) {
        Quad strip[SUMS_AT_ONCE] = {0};
        for (size_t term = 0; term < formula_term_count(formula); term++) {
            const double coefficient = formula->coefficients[term];
            if (coefficient == 0)
                continue;
            const TermFactors of = term_factors(block, term);
#pragma GCC unroll 8
            for (size_t i = 0; i < SUMS_AT_ONCE; i++)
                strip[i] += coefficient * (of.shape[first + i] * of.factor[first + i]);
        }
#pragma GCC unroll 8
        for (size_t i = 0; i < SUMS_AT_ONCE; i++)
            ((Quad *)sums)[first + i] = strip[i];
    }
}

void terms_evaluate(const TermBlock *block, const Formula *formula, ColumnBlock values)
{
    terms_sum(block, formula, values);
    for (size_t row = 0; row < block->rows && formula->link != LINK_IDENTITY; row++)
        values[row] =
            formula->link == LINK_ROOT ? at_least(values[row], 0) * values[row] : exp(values[row]);
}

/* Signals that are each in range can still combine as they never did in training. */
VECTORISED void terms_predict(const TermBlock *block, const Formula *formula, double *predicted)
{
    const Spread *target = &formula->target;
    const double least = target->min - spread_margin(target);
    const double most = target->max + spread_margin(target);
    const bool positive = target->min > 0;
    const double floor = target->min / 2;
    ColumnBlock values;
    terms_evaluate(block, formula, values);
#pragma omp simd
    for (size_t row = 0; row < block->rows; row++) {
        const double value = CLAMP(values[row], least, most);
        predicted[row] = (positive ? at_least(value, floor) : value) * block->seconds[row];
    }
}
