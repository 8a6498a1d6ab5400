#include "models/additive/formula.h"

#include "models/vectorised.h"

#include <math.h>

size_t term_set_count(TermSet terms)
{
    size_t count = 0;
    for (size_t term = 0; term < MAX_FORMULA_TERMS; term++)
        count += terms.has[term];
    return count;
}

TermSet term_set_either(TermSet a, TermSet b)
{
    for (size_t term = 0; term < MAX_FORMULA_TERMS; term++)
        a.has[term] |= b.has[term];
    return a;
}

TermSet term_set_without(TermSet a, TermSet b)
{
    for (size_t term = 0; term < MAX_FORMULA_TERMS; term++)
        a.has[term] &= !b.has[term];
    return a;
}

TermSet formula_used_terms(const Formula *formula)
{
    TermSet used = {0};
    for (size_t term = 0; term < formula_term_count(formula); term++)
        used.has[term] = formula->coefficients[term] != 0;
    return used;
}

void formula_read_seconds(const Formula *formula, InputRows rows, double *seconds)
{
    static const Signals UNTIMED = {.time = NO_NAME};
    signals_read_time(formula->per_second ? &formula->signals : &UNTIMED, rows, seconds);
}

void formula_error_scales(const Formula *formula, const Dataset *data, double *scales)
{
    const Spread *target = &formula->target;
    const double least = target->min > 0 ? target->mean / 10 : fmax(target->max, -target->min);
    formula_read_seconds(formula, all_rows(data), scales);
    for (size_t row = 0; row < data->count; row++)
        scales[row] = least > 0 ? at_least(least * scales[row], fabs(data->target[row])) : 1;
}

bool formula_uses(const Formula *formula, size_t input)
{
    const Signals *signals = &formula->signals;
    bool used = input == signals->time || input == signals->clock;
    for (size_t i = 0; i < signals->count; i++)
        used |= input == signals->list[i].input || input == signals->list[i].added;
    return used;
}

static double sum_of(const double *values, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    return sum;
}

void formula_describe(const Formula *formula, const Names *inputs, GString *out)
{
    static const char *const SCALES[] = {"", " to the square root", " to the logarithm"};
    g_string_append_printf(out, "what each signal adds%s, at its highest and the highest clock:\n",
                           SCALES[formula->link]);
    g_string_append_printf(out, "%10.4g  with no activity\n",
                           sum_of(formula->coefficients, BASE_TERMS));
    for (size_t i = 0; i < formula->signals.count; i++) {
        const double *coefficients = formula->coefficients + BASE_TERMS + SIGNAL_TERMS * i;
        g_string_append_printf(out, "%10.4g  ", sum_of(coefficients, SIGNAL_TERMS));
        signal_describe(&formula->signals.list[i], inputs, out);
        g_string_append_c(out, '\n');
    }
}
