#include "models/additive/formula_fit.h"

#include "models/additive/training_rows.h"

#include <assert.h>
#include <math.h>

enum {
    LINKS = LINK_LOG + 1,
    REWEIGHTINGS = 3,
    MANY_TERMS = 64, /* among fewer, it is quicker to sum every product than to choose */
};

static_assert((int)MAX_FORMULA_TERMS < (int)MAX_NORMAL_COLUMNS, "the target takes a column too");

/* Weighted least squares for some terms. */
typedef struct {
    NormalEquations normal;
    TermSet terms;
    double solution[MAX_FORMULA_TERMS]; /* the last, for those terms alone */
} TermEquations;

static TermSet terms_of(const FormulaFit *fit)
{
    const Signals *signals = fit->signals;
    const unsigned choice = fit->settings->terms;
    const bool has_clock = signals->clock != NO_NAME;
    TermSet terms = {0};
    for (size_t term = 0; term < (has_clock ? BASE_TERMS : 1); term++)
        terms.has[term] = true;
    for (size_t i = 0; i < signals->count; i++)
        for (size_t term = 0; term < SIGNAL_TERMS; term++) {
            const bool shape = term % 2 == 0 ? choice & TERMS_STRAIGHT
                                             : choice & TERMS_ROOTS && signals->list[i].concave;
            terms.has[BASE_TERMS + SIGNAL_TERMS * i + term] =
                shape && (term < 2 || (choice & TERMS_CLOCKED && has_clock));
        }
    return terms;
}

static void build(TermEquations *equations, const TrainingRows *rows, TermSet terms)
{
    equations->terms = terms;
    training_rows_sum(rows, &terms, &equations->normal);
}

/* For those of the formula's terms that the equations have. */
static bool solve(FormulaFit *fit, TermEquations *equations)
{
    const TermSet own = terms_of(fit);
    bool usable[MAX_FORMULA_TERMS];
    for (size_t term = 0, i = 0; term < MAX_FORMULA_TERMS; term++)
        if (equations->terms.has[term])
            usable[i++] = own.has[term];
    if (!normal_solve(&equations->normal, usable, fit->settings->ridge, fit->settings->non_negative,
                      equations->solution))
        return false;
    double *coefficients = fit->formula.coefficients;
    for (size_t term = 0, i = 0; term < MAX_FORMULA_TERMS; term++) {
        coefficients[term] = equations->terms.has[term] ? equations->solution[i++] : 0;
        if (!isfinite(coefficients[term]))
            return false;
    }
    return true;
}

/*
 * Most of a non-negative formula's coefficients are 0, and the rest depend to the bit only on which
 * those are. So this starts from the proven terms, and adds those that would help until none would.
 * False if that leaves in doubt where a search among all the terms would end.
 */
static bool solve_sparsely(FormulaFit *fit, const TrainingRows *rows, TermEquations *equations)
{
    TermSet tried = fit->proven;
    tried.has[0] = true; /* the equations start with the intercept */
    while (true) {
        build(equations, rows, tried);
        if (!solve(fit, equations))
            return false;
        const TermSet unused = term_set_without(terms_of(fit), formula_used_terms(&fit->formula));
        const TermSet promising = training_rows_promising(rows, &fit->formula, &unused);
        if (term_set_count(term_set_without(promising, tried)) == 0)
            return term_set_count(promising) == 0 &&
                   normal_is_clear_cut(&equations->normal, fit->settings->ridge,
                                       equations->solution);
        tried = term_set_either(tried, promising);
    }
}

static bool solve_alone(FormulaFit *fit, const TrainingRows *rows, TermEquations *equations)
{
    const TermSet own = terms_of(fit);
    if (fit->settings->non_negative && term_set_count(fit->proven) > 0 &&
        term_set_count(own) > MANY_TERMS && solve_sparsely(fit, rows, equations))
        return true;
    build(equations, rows, own);
    return solve(fit, equations);
}

static bool shares_equations(const FormulaFit *fit, Link link)
{
    return !fit->settings->non_negative && fit->formula.link == link;
}

static void solve_together(FormulaFit *fits, size_t count, Link link, TrainingRows *rows,
                           TermEquations *equations)
{
    TermSet terms = {0};
    for (const FormulaFit *fit = fits; fit < fits + count; fit++)
        if (shares_equations(fit, link))
            terms = term_set_either(terms, terms_of(fit));
    if (term_set_count(terms) == 0)
        return;
    training_rows_weigh(rows, link);
    build(equations, rows, terms);
    for (FormulaFit *fit = fits; fit < fits + count; fit++)
        if (shares_equations(fit, link))
            fit->stable = solve(fit, equations);
}

static void finish_alone(FormulaFit *fit, TrainingRows *rows, TermEquations *equations)
{
    if (fit->settings->non_negative) {
        training_rows_weigh(rows, fit->formula.link);
        fit->stable = solve_alone(fit, rows, equations);
        fit->proven = term_set_either(fit->proven, formula_used_terms(&fit->formula));
    }
    for (size_t pass = 0; fit->stable && fit->settings->robust && pass < REWEIGHTINGS; pass++) {
        training_rows_reweigh(rows, &fit->formula);
        fit->stable = solve_alone(fit, rows, equations);
    }
}

/* They share their terms. */
static void fit_together(FormulaFit *fits, size_t count, const Dataset *data,
                         TermEquations *equations)
{
    Formula common = {
        .signals = *fits->signals,
        .gap_s = fits->settings->gap_s,
        .per_second = g_ascii_strcasecmp(data->target_name, "energy_j") == 0,
    };
    TermSet wanted = {0};
    for (const FormulaFit *fit = fits; fit < fits + count; fit++)
        wanted = term_set_either(wanted, terms_of(fit));
    g_autoptr(TrainingRows) rows = training_rows_create(data, &common, &wanted);
    for (FormulaFit *fit = fits; fit < fits + count; fit++) {
        fit->formula = common;
        fit->formula.extrapolates = fit->settings->extrapolates;
        fit->formula.link = common.target.min > 0 ? fit->settings->link : LINK_IDENTITY;
    }
    for (size_t link = 0; link < LINKS; link++)
        solve_together(fits, count, (Link)link, rows, equations);
    for (FormulaFit *fit = fits; fit < fits + count; fit++)
        finish_alone(fit, rows, equations);
}

void formulas_fit(FormulaFit *fits, size_t count, const Dataset *data)
{
    g_autofree TermEquations *equations = g_new(TermEquations, 1);
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && fits_share_terms(&fits[end], &fits[first]))
            end++;
        fit_together(&fits[first], end - first, data, equations);
    }
}
