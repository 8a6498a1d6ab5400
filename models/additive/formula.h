/*
 * Power as a sum over signals. With f the clock as a share of its highest, and x a signal scaled
 * to its training range:
 *
 *     link(power) = a + b f + c f^5 + the sum of (p x + q sqrt(x) + (r x + s sqrt(x)) f^4)
 *
 * The fourth power of the clock stands for the square of the voltage, which is level at low clocks
 * and climbs steeply at high ones. The terms of a SIGNAL_SHARE take one more factor of f.
 */
#ifndef MODELS_ADDITIVE_FORMULA_H
#define MODELS_ADDITIVE_FORMULA_H

#include "models/additive/signals.h"

enum {
    BASE_TERMS = 3,
    SIGNAL_TERMS = 4, /* x, sqrt(x), x f^4, sqrt(x) f^4 */
    MAX_FORMULA_TERMS = BASE_TERMS + SIGNAL_TERMS * MAX_SIGNALS,
};

/* Saved models hold these numbers. */
typedef enum {
    LINK_IDENTITY,
    LINK_ROOT,
    LINK_LOG,
} Link;

typedef struct {
    Signals signals;
    Link link;
    double gap_s;
    bool extrapolates;
    bool per_second; /* the sum is power, and the target is that times the run time */
    Spread target;
    Spread clock;
    Spread spreads[MAX_SIGNALS];
    double coefficients[MAX_FORMULA_TERMS];
} Formula;

typedef struct {
    bool has[MAX_FORMULA_TERMS];
} TermSet;

size_t term_set_count(TermSet terms);
TermSet term_set_either(TermSet a, TermSet b);
TermSet term_set_without(TermSet a, TermSet b);

static inline size_t formula_term_count(const Formula *formula)
{
    return BASE_TERMS + SIGNAL_TERMS * formula->signals.count;
}

/* Those whose coefficient is not 0. */
TermSet formula_used_terms(const Formula *formula);

/* What each row's sum is multiplied by: its run time if the formula is `per_second`, else 1. */
void formula_read_seconds(const Formula *formula, InputRows rows, double *seconds);

/* What a miss in each row is measured against: its value, but not far less than is typical. */
void formula_error_scales(const Formula *formula, const Dataset *data, double *scales);

bool formula_uses(const Formula *formula, size_t input);
void formula_describe(const Formula *formula, const Names *inputs, GString *out);

cJSON *formula_save(const Formula *formula);
bool formula_load(Formula *formula, Json object, size_t inputs, GError **error);

#endif
