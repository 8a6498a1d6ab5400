#include "models/additive/training_rows.h"

#include <math.h>
#include <stdalign.h>

/* Reweighting treats relative misses below this alike, or exact rows would take all the weight. */
static const double SMALL_MISS = 0.04;

/* Beyond the last row, the terms, targets and weights are 0. */
struct TrainingRows {
    const Dataset *data;
    size_t term_count;
    size_t block_count;
    TermBlock *blocks;
    double *seconds;
    double *scales; /* of each row's error */
    double *targets;
    double *weights;
};

/* Of a few signals, from the `first`. The rows set the ranges, and so need no clipping. */
static void expand_signals(TrainingRows *rows, Formula *formula, size_t first,
                           const TermSet *wanted, double *room)
{
    const Dataset *data = rows->data;
    const Signals *signals = &formula->signals;
    const size_t width = MIN(signals->count - first, SPREADS_AT_ONCE);
    const double *columns[SPREADS_AT_ONCE] = {0};
    for (size_t i = 0; i < width; i++, room += data->count) {
        signal_read(&signals->list[first + i], signals, formula->gap_s, all_rows(data), room);
        columns[i] = room;
    }
    spreads_of(columns, width, data->count, &formula->spreads[first]);
    for (size_t block = 0; block < rows->block_count; block++)
        for (size_t i = 0; i < width; i++)
            terms_set_signal(&rows->blocks[block], formula, first + i,
                             &columns[i][block * BLOCK_ROWS], CLIP_NEVER, wanted);
}

TrainingRows *training_rows_create(const Dataset *data, Formula *formula, const TermSet *wanted)
{
    const size_t block_count = (data->count + BLOCK_ROWS - 1) / BLOCK_ROWS;
    TrainingRows *rows = g_new(TrainingRows, 1);
    *rows = (TrainingRows){
        .data = data,
        .term_count = formula_term_count(formula),
        .block_count = block_count,
        .blocks = term_blocks_create(block_count),
        .seconds = g_new(double, data->count),
        .scales = g_new(double, data->count),
        .targets = g_new0(double, (block_count * BLOCK_ROWS)),
        .weights = g_new0(double, (block_count * BLOCK_ROWS)),
    };
    g_autofree double *room = g_new(double, (SPREADS_AT_ONCE * data->count));
    formula_read_seconds(formula, all_rows(data), rows->seconds);
    for (size_t row = 0; row < data->count; row++)
        room[row] = data->target[row] / rows->seconds[row];
    formula->target = spread_of(room, data->count);
    formula_error_scales(formula, data, rows->scales);
    if (formula->signals.clock != NO_NAME)
        formula->clock = spread_of(data->values[formula->signals.clock], data->count);
    for (size_t block = 0; block < block_count; block++)
        terms_start(&rows->blocks[block], formula, block_of(all_rows(data), block * BLOCK_ROWS),
                    CLIP_NEVER);
    for (size_t first = 0; first < formula->signals.count; first += SPREADS_AT_ONCE)
        expand_signals(rows, formula, first, wanted, room);
    return rows;
}

void training_rows_destroy(TrainingRows *rows)
{
    if (!rows)
        return;
    g_free(rows->blocks);
    g_free(rows->seconds);
    g_free(rows->scales);
    g_free(rows->targets);
    g_free(rows->weights);
    g_free(rows);
}

VECTORISED void training_rows_weigh(TrainingRows *rows, Link link)
{
    const size_t count = rows->data->count;
    double *targets = rows->targets;
    double *weights = rows->weights;
#pragma omp simd
    for (size_t row = 0; row < count; row++) {
        targets[row] = rows->data->target[row] / rows->seconds[row];
        weights[row] = rows->scales[row] / rows->seconds[row];
    }
    for (size_t row = 0; row < count && link != LINK_IDENTITY; row++) {
        targets[row] = link == LINK_ROOT ? sqrt(targets[row]) : log(targets[row]);
        weights[row] = link == LINK_ROOT ? sqrt(weights[row]) : 1;
    }
#pragma omp simd
    for (size_t row = 0; row < count; row++)
        weights[row] = 1 / weights[row];
}

VECTORISED void training_rows_reweigh(TrainingRows *rows, const Formula *earlier)
{
    training_rows_weigh(rows, earlier->link);
    for (size_t start = 0; start < rows->data->count; start += BLOCK_ROWS) {
        const TermBlock *block = &rows->blocks[start / BLOCK_ROWS];
        const double *targets = &rows->data->target[start];
        const double *scales = &rows->scales[start];
        double *weights = &rows->weights[start];
        ColumnBlock predicted;
        terms_predict(block, earlier, predicted);
#pragma omp simd
        for (size_t row = 0; row < block->rows; row++) {
            const double miss = fabs(predicted[row] - targets[row]);
            weights[row] /= sqrt(at_least(miss / scales[row], SMALL_MISS));
        }
    }
}

static void weigh_column(Quad *weighted, TermFactors term, const Quad *weights)
{
#pragma GCC unroll 16
    for (size_t quad = 0; quad < BLOCK_ROWS / 4; quad++)
        weighted[quad] = weights[quad] * (term.shape[quad] * term.factor[quad]);
}

VECTORISED void training_rows_sum(const TrainingRows *rows, const TermSet *terms,
                                  NormalEquations *normal)
{
    size_t listed[MAX_FORMULA_TERMS];
    size_t count = 0;
    for (size_t term = 0; term < rows->term_count; term++)
        if (terms->has[term])
            listed[count++] = term;
    alignas(CACHE_LINE_BYTES) ColumnBlock columns[MAX_FORMULA_TERMS + 1];
    normal_start(normal, count);
    for (size_t start = 0; start < rows->data->count; start += BLOCK_ROWS) {
        const TermBlock *block = &rows->blocks[start / BLOCK_ROWS];
        const Quad *weights = (const Quad *)&rows->weights[start];
        const TermFactors target = {(const Quad *)&rows->targets[start], (const Quad *)block->ones};
        for (size_t i = 0; i < count; i++)
            weigh_column((Quad *)columns[i], term_factors(block, listed[i]), weights);
        weigh_column((Quad *)columns[count], target, weights);
        normal_add(normal, columns);
    }
}

static void add_products(Quad *sum, TermFactors term, const Quad *misses)
{
    Quad products = *sum;
#pragma GCC unroll 16
    for (size_t quad = 0; quad < BLOCK_ROWS / 4; quad++)
        products += term.shape[quad] * term.factor[quad] * misses[quad];
    *sum = products;
}

/* No term is negative, so raising each target by the tolerance lowers each slope by at least it. */
VECTORISED TermSet training_rows_promising(const TrainingRows *rows, const Formula *formula,
                                           const TermSet *candidates)
{
    Quad slopes[MAX_FORMULA_TERMS] = {0};
    for (size_t start = 0; start < rows->data->count; start += BLOCK_ROWS) {
        const TermBlock *block = &rows->blocks[start / BLOCK_ROWS];
        const double *targets = &rows->targets[start];
        const double *weights = &rows->weights[start];
        alignas(CACHE_LINE_BYTES) ColumnBlock misses;
        terms_sum(block, formula, misses);
#pragma omp simd
        for (size_t row = 0; row < BLOCK_ROWS; row++)
            misses[row] = (misses[row] - targets[row] - NORMAL_TOLERANCE * fabs(targets[row])) *
                          weights[row] * weights[row];
        for (size_t term = 0; term < rows->term_count; term++)
            if (candidates->has[term])
                add_products(&slopes[term], term_factors(block, term), (const Quad *)misses);
    }
    TermSet promising = {0};
    for (size_t term = 0; term < rows->term_count; term++)
        promising.has[term] =
            !(slopes[term][0] + slopes[term][1] + slopes[term][2] + slopes[term][3] >= 0);
    return promising;
}
