#include "base/number.h"

#include "base/error.h"

#include <float.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

const Range RANGE_ANY = {.min = -DBL_MAX};
const Range RANGE_NOT_NEGATIVE = {0};
const Range RANGE_POSITIVE = {.above_min = true};

/* A double holds every whole number of this many digits, and these powers of ten, exactly. */
enum {
    EXACT_DIGITS = 15
};
static const double POWERS_OF_TEN[EXACT_DIGITS + 1] = {
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};

bool range_holds(Range range, double value)
{
    return (range.above_min ? value > range.min : value >= range.min) &&
           value <= (range.max != 0 ? range.max : DBL_MAX) &&
           (!range.whole || value == floor(value));
}

char *range_describe(Range range)
{
    const char *noun = range.whole ? "a whole number" : "a number";
    const NumberText min = number_format(range.min);
    const NumberText max = number_format(range.max);
    const bool has_min = range.min > -DBL_MAX;
    if (range.max == 0 || isinf(range.max)) {
        if (!has_min)
            return g_strdup(noun);
        return g_strdup_printf(range.above_min ? "%s above %s" : "%s, %s or more", noun, min.text);
    }
    if (!has_min)
        return g_strdup_printf("%s up to %s", noun, max.text);
    return g_strdup_printf(range.above_min ? "%s above %s, up to %s" : "%s from %s to %s", noun,
                           min.text, max.text);
}

/* Returns where they stop. */
static inline const char *add_digits(const char *text, const char *end, int64_t *number)
{
    for (; text < end && *text >= '0' && *text <= '9'; text++)
        *number = *number * 10 + (*text - '0');
    return text;
}

/*
 * One division of two exact doubles is correctly rounded (Clinger, 1990). That covers nearly every
 * number in a trace, several times faster than strtod.
 */
static inline bool parse_short_decimal(const char *text, size_t length, double *value)
{
    if (length > EXACT_DIGITS)
        return false;
    const char *end = text + length;
    int64_t digits = 0;
    const char *point = add_digits(text, end, &digits);
    if (point < end && (*point != '.' || length == 1 || add_digits(point + 1, end, &digits) < end))
        return false;
    *value = point < end ? (double)digits / POWERS_OF_TEN[end - point - 1] : (double)digits;
    return true;
}

/* Apart, so that short numbers do not pay for its stack frame. */
G_GNUC_NO_INLINE static bool parse_any(const char *text, size_t length, double *value)
{
    char copy[400];
    if (length >= sizeof copy)
        return false;
    memcpy(copy, text, length);
    copy[length] = '\0';
    char *end = NULL;
    const double parsed = g_ascii_strtod(copy, &end);
    if (end != copy + length || !isfinite(parsed) || strspn(copy, "0123456789+-.eE") != length)
        return false;
    *value = parsed == 0 ? 0 : parsed; /* no negative zero */
    return true;
}

bool number_parse(const char *text, size_t length, double *value)
{
    return length > 0 &&
           (parse_short_decimal(text, length, value) || parse_any(text, length, value));
}

bool number_read(const char *text, const char *what, Range range, double *value, GError **error)
{
    if (number_parse(text, strlen(text), value) && range_holds(range, *value))
        return true;
    g_autofree char *wanted = range_describe(range);
    return fail(error, "%s is '%s'; it must be %s", what, text, wanted);
}

NumberText number_format(double value)
{
    NumberText number;
    for (int digits = EXACT_DIGITS; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(number.text, sizeof number.text, "%.*g", digits, value);
        if (g_ascii_strtod(number.text, NULL) == value)
            break;
    }
    return number;
}
