#include "models/additive/formula_predict.h"

#include "models/additive/terms.h"

#include <math.h>

static void expand(TermBlock *block, const Formula *formula, InputRows rows, Clipping clipping,
                   const TermSet *wanted)
{
    const Signals *signals = &formula->signals;
    terms_start(block, formula, rows, clipping);
    for (size_t i = 0; i < signals->count; i++) {
        ColumnBlock values;
        signal_read(&signals->list[i], signals, formula->gap_s, rows, values);
        terms_set_signal(block, formula, i, values, clipping, wanted);
    }
}

static Clipping usual_clipping(const Formula *formula)
{
    return formula->extrapolates ? CLIP_IF_FAR : CLIP_TO_RANGE;
}

void formula_predict(const Formula *formula, InputRows rows, double *predicted)
{
    g_autoptr(TermBlock) block = term_blocks_create(1);
    const TermSet used = formula_used_terms(formula);
    for (size_t start = 0; start < rows.count; start += BLOCK_ROWS) {
        expand(block, formula, block_of(rows, start), usual_clipping(formula), &used);
        terms_predict(block, formula, &predicted[start]);
    }
}

void formula_clipping_effects(const Formula *formula, InputRows rows, double *effects)
{
    g_autoptr(TermBlock) block = term_blocks_create(1);
    const TermSet used = formula_used_terms(formula);
    for (size_t start = 0; start < rows.count; start += BLOCK_ROWS) {
        ColumnBlock unclipped;
        ColumnBlock clipped;
        expand(block, formula, block_of(rows, start), CLIP_NEVER, &used);
        terms_evaluate(block, formula, unclipped);
        expand(block, formula, block_of(rows, start), CLIP_IF_FAR, &used);
        terms_evaluate(block, formula, clipped);
        for (size_t row = 0; row < block->rows; row++)
            effects[start + row] = fabs(unclipped[row] - clipped[row]) * block->seconds[row];
    }
}

/* Of formulas whose terms are the same. */
static void add_misses(const FormulaFit *fits, size_t count, const Dataset *tested, double *misses)
{
    const Formula *first = &fits->formula;
    g_autoptr(TermBlock) block = term_blocks_create(1);
    g_autofree double *scales = g_new(double, tested->count);
    formula_error_scales(first, tested, scales);
    TermSet used = {0};
    for (size_t i = 0; i < count; i++)
        used = term_set_either(used, formula_used_terms(&fits[i].formula));
    for (size_t start = 0; start < tested->count; start += BLOCK_ROWS) {
        expand(block, first, block_of(all_rows(tested), start), usual_clipping(first), &used);
        for (size_t i = 0; i < count; i++) {
            ColumnBlock predicted;
            terms_predict(block, &fits[i].formula, predicted);
            double sum = misses[i];
            for (size_t row = 0; row < block->rows; row++)
                sum += fabs(predicted[row] - tested->target[start + row]) / scales[start + row];
            misses[i] = sum;
        }
    }
}

void formulas_add_misses(const FormulaFit *fits, size_t count, const Dataset *tested,
                         double *misses)
{
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && fits_share_terms(&fits[end], &fits[first]) &&
               fits[end].formula.extrapolates == fits[first].formula.extrapolates)
            end++;
        add_misses(&fits[first], end - first, tested, &misses[first]);
    }
    for (size_t i = 0; i < count; i++)
        if (!fits[i].stable)
            misses[i] = INFINITY;
}
