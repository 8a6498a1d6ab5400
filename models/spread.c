#include "models/spread.h"

#include "models/vectorised.h"

#include <math.h>

/* All ones in each lane where a comparison of quads holds. */
typedef int64_t QuadMask __attribute__((vector_size(sizeof(Quad))));

#define WHERE(mask, yes, no) ((Quad)(((mask) & (QuadMask)(yes)) | (~(mask) & (QuadMask)(no))))

/* A sum must be taken in the order of the rows, so the way to hurry it is to take several. */
VECTORISED void spreads_of(const double *const *columns, size_t width, size_t count,
                           Spread *spreads)
{
    const double *of[SPREADS_AT_ONCE];
    for (size_t i = 0; i < SPREADS_AT_ONCE; i++)
        of[i] = columns[MIN(i, width - 1)];
    const Quad zero = {0};
    Quad min = zero + INFINITY;
    Quad max = zero - INFINITY;
    Quad sum = zero;
    Quad known = zero;
    for (size_t row = 0; row < count; row++) {
        const Quad value = {of[0][row], of[1][row], of[2][row], of[3][row]};
        const QuadMask is_known = value <= INFINITY;
        min = WHERE(value <= min, value, min);
        max = WHERE(value >= max, value, max);
        sum += WHERE(is_known, value, zero);
        known += WHERE(is_known, zero + 1, zero);
    }
    /* Rounding must not give a constant column a deviation. */
    Quad mean = sum / known;
    mean = WHERE(mean > max, max, WHERE(mean < min, min, mean));
    Quad squares = zero;
    for (size_t row = 0; row < count; row++) {
        const Quad value = {of[0][row], of[1][row], of[2][row], of[3][row]};
        squares += WHERE(value <= INFINITY, (value - mean) * (value - mean), zero);
    }
    for (size_t i = 0; i < width; i++)
        spreads[i] = known[i] > 0 ? (Spread){min[i], max[i], mean[i], sqrt(squares[i] / known[i])}
                                  : (Spread){0};
}

Spread spread_of(const double *values, size_t count)
{
    Spread spread;
    spreads_of(&values, 1, count, &spread);
    return spread;
}

VECTORISED size_t spread_gaps(const double *values, size_t count)
{
    size_t gaps = 0;
#pragma omp simd reduction(+ : gaps)
    for (size_t row = 0; row < count; row++)
        gaps += isnan(values[row]) ? 1 : 0;
    return gaps;
}

void spread_fill_gaps(double *values, size_t count)
{
    const double mean = spread_of(values, count).mean;
    for (size_t row = 0; row < count; row++)
        if (isnan(values[row]))
            values[row] = mean;
}

double spread_score(const Spread *spread, double value)
{
    return spread->deviation > 0 ? (value - spread->mean) / spread->deviation : 0;
}

double spread_margin(const Spread *spread)
{
    return (spread->max - spread->min) / 2;
}

bool spread_is_far(const Spread *spread, double value)
{
    return value < spread->min - spread_margin(spread) ||
           value > spread->max + spread_margin(spread);
}

double spread_clip_far(const Spread *spread, double value)
{
    return CLAMP(value, spread->min - spread_margin(spread), spread->max + spread_margin(spread));
}

double spread_clip(const Spread *spread, double value)
{
    return CLAMP(value, spread->min, spread->max);
}

cJSON *spread_save(const Spread *spread)
{
    const double figures[] = {spread->min, spread->max, spread->mean, spread->deviation};
    return json_create_numbers(figures, G_N_ELEMENTS(figures));
}

bool spread_load(Json list, Spread *spread, GError **error)
{
    double figures[4];
    if (!numbers_load(list, figures, G_N_ELEMENTS(figures), error))
        return false;
    *spread = (Spread){figures[0], figures[1], figures[2], figures[3]};
    return true;
}

cJSON *spreads_save(const Spread *spreads, size_t count)
{
    cJSON *list = cJSON_CreateArray();
    for (size_t i = 0; i < count; i++)
        cJSON_AddItemToArray(list, spread_save(&spreads[i]));
    return list;
}

bool spreads_load(Json list, Spread *spreads, size_t count, GError **error)
{
    if (!cJSON_IsArray(list.item) || (size_t)cJSON_GetArraySize(list.item) != count)
        return json_fail(list, error, "expected a list of %zu ranges; train the model again",
                         count);
    for (Json each = json_first(list); each.item; each = json_next(each))
        if (!spread_load(each, spreads++, error))
            return false;
    return true;
}
