#include "base/random.h"
#include "models/additive/formula_fit.h"
#include "tests/support/made_rows.h"
#include "tests/support/support.h"

SUITE(formula);

enum {
    KERNELS = 37, /* over two blocks of rows, and not a whole number of them */
    FITS = 8,
};

static FormulaSettings any_settings(Random *random)
{
    return (FormulaSettings){
        .terms =
            (1 + (unsigned)random_below(random, 3)) | (random_below(random, 2) ? TERMS_CLOCKED : 0),
        .link = (Link)random_below(random, LINK_LOG + 1),
        .ridge = 0.01,
        .gap_s = random_below(random, 4) ? 2e-5 : 0,
        .non_negative = random_below(random, 2),
        .robust = random_below(random, 2),
    };
}

Test(formula, fits_that_share_their_work_are_the_same_as_alone)
{
    g_autoptr(Dataset) data = made_kernels(KERNELS);
    const Signals signals[] = {signals_of_columns(data), signals_of_units(data)};
    Random random = random_create(1, "formulas");
    for (int trial = 0; trial < 20; trial++) {
        FormulaSettings settings[FITS];
        FormulaFit fits[FITS];
        for (size_t i = 0; i < FITS; i++) {
            settings[i] = any_settings(&random);
            fits[i] =
                (FormulaFit){&settings[i], .signals = &signals[random_below(&random, 4) == 0]};
        }
        formulas_fit(fits, FITS, data);
        for (const FormulaFit *fit = fits; fit < fits + FITS; fit++) {
            FormulaFit alone = {fit->settings, .signals = fit->signals};
            formulas_fit(&alone, 1, data);
            cr_assert(alone.stable && fit->stable);
            cr_assert_arr_eq(fit->formula.coefficients, alone.formula.coefficients,
                             sizeof alone.formula.coefficients);
        }
    }
}

Test(formula, a_rows_prediction_does_not_depend_on_the_rows_beside_it)
{
    g_autoptr(Dataset) learnt = made_kernels(5);
    g_autoptr(Dataset) data = made_kernels(KERNELS);
    data->values[dataset_width(data) - 1][70] = NAN;
    g_autoptr(Regressor) regressor = made_fit("auto", learnt);
    g_autofree double *together = g_new(double, data->count);
    g_autofree bool *flagged = g_new(bool, data->count);
    cr_assert(regressor_predict(regressor, data, together, flagged, NULL));
    for (size_t row = 0; row < data->count; row++) {
        g_autoptr(Dataset) one = dataset_rows(data, &row, 1);
        double alone = 0;
        bool is_flagged = false;
        cr_assert(regressor_predict(regressor, one, &alone, &is_flagged, NULL));
        cr_assert(alone == together[row] && is_flagged == flagged[row], "row %zu", row);
    }
}

Test(formula, each_of_several_columns_gets_its_own_spread)
{
    const double cells[][3] = {{1, 3, NAN}, {NAN, NAN, NAN}, {0.1, 0.1, 0.1}, {NAN, -8, -2}};
    const double *columns[] = {cells[0], cells[1], cells[2], cells[3]};
    const Spread expected[] = {{1, 3, 2, 1}, {0, 0, 0, 0}, {0.1, 0.1, 0.1, 0}, {-8, -2, -5, 3}};
    for (size_t width = 1; width <= SPREADS_AT_ONCE; width++) {
        g_autofree Spread *spreads = g_new(Spread, width);
        spreads_of(columns, width, 3, spreads);
        cr_assert_arr_eq(spreads, expected, width * sizeof *spreads);
    }
}

/* Two of its columns repeat others. That, or a lack of noise, leaves it open which terms are 0. */
static Dataset *wide_rows(Random *random, double noise)
{
    g_autoptr(Dataset) line = made_line(60, 20);
    size_t rows[150];
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        rows[i] = random_below(random, line->count);
    Dataset *data = dataset_rows(line, rows, G_N_ELEMENTS(rows));
    double *core_mhz = dataset_add_column(data, "core_mhz");
    for (size_t row = 0; row < data->count; row++) {
        core_mhz[row] = 500 + 500 * random_uniform(random);
        data->target[row] *= 1 + noise * random_uniform(random);
        data->values[18][row] = data->values[0][row];
        data->values[19][row] = data->values[1][row];
    }
    return data;
}

Test(formula, a_non_negative_fit_does_not_depend_on_the_terms_tried_first)
{
    Random random = random_create(1, "refits");
    g_autoptr(Dataset) first = wide_rows(&random, 0);
    const Signals signals = signals_of_columns(first);
    const double ridges[] = {3e-3, 0.02, 1e-9, 0};
    FormulaSettings settings = {.terms = TERMS_STRAIGHT | TERMS_ROOTS | TERMS_CLOCKED,
                                .non_negative = true};
    for (size_t trial = 0; trial < 60; trial++) {
        g_autoptr(Dataset) data = wide_rows(&random, trial % 3 == 0 ? 0 : 0.25);
        settings.link = (Link)random_below(&random, LINK_LOG + 1);
        settings.ridge = ridges[trial % G_N_ELEMENTS(ridges)];
        FormulaFit afresh = {&settings, .signals = &signals};
        FormulaFit again = afresh;
        for (size_t term = 0; term < BASE_TERMS + SIGNAL_TERMS * signals.count; term++)
            again.proven.has[term] = random_below(&random, 4) == 0;
        formulas_fit(&afresh, 1, data);
        formulas_fit(&again, 1, data);
        cr_assert(afresh.stable && again.stable);
        cr_assert_arr_eq(again.formula.coefficients, afresh.formula.coefficients,
                         sizeof afresh.formula.coefficients, "trial %zu", trial);
    }
}
