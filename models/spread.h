/* How a column's values lay in the training rows, for scaling and clipping later ones. */
#ifndef MODELS_SPREAD_H
#define MODELS_SPREAD_H

#include "models/saved.h"

typedef struct {
    double min;
    double max;
    double mean;
    double deviation; /* of the population */
} Spread;

/* Of the values that are not NAN; all zeros if there are none. */
Spread spread_of(const double *values, size_t count);

enum {
    SPREADS_AT_ONCE = 4
};

/* The same for up to that many columns, in about the time of one. */
void spreads_of(const double *const *columns, size_t width, size_t count, Spread *spreads);

/* How many are NAN. */
size_t spread_gaps(const double *values, size_t count);

/* Replaces each NAN by the mean of the rest. */
void spread_fill_gaps(double *values, size_t count);

/* The z-score; 0 if the column was constant. */
double spread_score(const Spread *spread, double value);

/* Half the range's width. */
double spread_margin(const Spread *spread);

/* Whether the value is further outside the range than that. */
bool spread_is_far(const Spread *spread, double value);

/* The nearest value in the range. */
double spread_clip(const Spread *spread, double value);

/* The same, but it leaves alone a value that is outside the range and not far outside. */
double spread_clip_far(const Spread *spread, double value);

/* In a saved model a spread is a list of its four figures. */
cJSON *spread_save(const Spread *spread);
bool spread_load(Json list, Spread *spread, GError **error);

cJSON *spreads_save(const Spread *spreads, size_t count);

/* Reads exactly `count` of them. */
bool spreads_load(Json list, Spread *spreads, size_t count, GError **error);

#endif
