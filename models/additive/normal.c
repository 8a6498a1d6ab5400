#include "models/additive/normal.h"

#include "models/additive/cholesky.h"
#include "models/vectorised.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

enum {
    TILE_HEIGHT = 2,
    TILE_WIDTH = 4,
    FULL_EXCHANGE_TRIES = 3,
};

/* Keeps the equations positive definite, through rounding, when terms repeat one another. */
static const double LEAST_RIDGE = 1e-11;

/* The products are an upper triangle, with the target last, and room for whole tiles. */
void normal_start(NormalEquations *normal, size_t terms)
{
    g_assert(terms < MAX_NORMAL_COLUMNS);
    normal->terms = terms;
    normal->stride = (terms / TILE_WIDTH + 1) * TILE_WIDTH;
    memset(normal->products, 0, normal->stride * normal->stride * sizeof(double));
}

static double product(const NormalEquations *normal, size_t i, size_t j)
{
    return normal->products[MIN(i, j) * normal->stride + MAX(i, j)];
}

/* The columns of a few neighbouring products, which are worked out together to save loads. */
typedef struct {
    const Quad *down[TILE_HEIGHT];
    const Quad *across[TILE_WIDTH];
} ProductTile;

/* Each product's sums over every other quad of rows, from the first or the second. */
static void sum_alternate_quads(const ProductTile *tile, size_t first, Quad sums[][TILE_WIDTH])
{
#pragma GCC unroll 8
    for (size_t n = 0; n < (size_t)TILE_HEIGHT * TILE_WIDTH; n++)
        sums[n % TILE_HEIGHT][n / TILE_HEIGHT] =
            tile->down[n % TILE_HEIGHT][first] * tile->across[n / TILE_HEIGHT][first];
    for (size_t quad = first + 2; quad < BLOCK_ROWS / 4; quad += 2) {
#pragma GCC unroll 8
        for (size_t n = 0; n < (size_t)TILE_HEIGHT * TILE_WIDTH; n++)
            sums[n % TILE_HEIGHT][n / TILE_HEIGHT] +=
                tile->down[n % TILE_HEIGHT][quad] * tile->across[n / TILE_HEIGHT][quad];
    }
}

/* Adds (s[0] + s[2]) + (s[1] + s[3]) to each of four totals, where s is its `even` plus `odd`. */
static void add_lanes(const Quad *even, const Quad *odd, Quad *totals)
{
    const Quad a = even[0] + odd[0];
    const Quad b = even[1] + odd[1];
    const Quad c = even[2] + odd[2];
    const Quad d = even[3] + odd[3];
    const Quad ac = (Quad){a[0], a[1], c[0], c[1]} + (Quad){a[2], a[3], c[2], c[3]};
    const Quad bd = (Quad){b[0], b[1], d[0], d[1]} + (Quad){b[2], b[3], d[2], d[3]};
    *totals += (Quad){ac[0], bd[0], ac[2], bd[2]} + (Quad){ac[1], bd[1], ac[3], bd[3]};
}

VECTORISED void normal_add(NormalEquations *normal, ColumnBlock *columns)
{
    const size_t last = normal->terms;
    const size_t stride = normal->stride;
    double *products = normal->products;
    for (size_t j = 0; j <= last; j += TILE_WIDTH) {
        ProductTile tile;
#pragma GCC unroll 4
        for (size_t n = 0; n < TILE_WIDTH; n++)
            tile.across[n] = (const Quad *)columns[MIN(j + n, last)];
        for (size_t i = 0; i < MIN(j + TILE_WIDTH, last); i += TILE_HEIGHT) {
            tile.down[0] = (const Quad *)columns[i];
            tile.down[1] = (const Quad *)columns[i + 1];
            Quad even[TILE_HEIGHT][TILE_WIDTH];
            Quad odd[TILE_HEIGHT][TILE_WIDTH];
            sum_alternate_quads(&tile, 0, even);
            sum_alternate_quads(&tile, 1, odd);
            add_lanes(even[0], odd[0], (Quad *)&products[i * stride + j]);
            add_lanes(even[1], odd[1], (Quad *)&products[(i + 1) * stride + j]);
        }
    }
}

static double penalty(const NormalEquations *normal, size_t term, double ridge, bool about_zero)
{
    const double squares = product(normal, term, term);
    const double sum = about_zero ? 0 : product(normal, term, 0);
    const double variation = fmax(squares - sum * sum / product(normal, 0, 0), 0);
    return (term > 0 ? ridge * variation : 0) + LEAST_RIDGE * squares;
}

/* Solves for the free terms, with the rest held at zero. */
static bool solve_free(const NormalEquations *normal, const double *penalties, const bool *is_free,
                       double *coefficients)
{
    g_autofree size_t *terms = g_new(size_t, normal->terms);
    size_t count = 0;
    for (size_t term = 0; term < normal->terms; term++)
        if (is_free[term])
            terms[count++] = term;
    g_auto(Triangle) matrix = triangle_create(count);
    g_autofree double *solution = g_new(double, count + 1);
    for (size_t i = 0; i < count; i++) {
        const double *row = &normal->products[terms[i] * normal->stride];
        double *cells = triangle_column(&matrix, i);
        for (size_t j = i; j < count; j++)
            cells[j] = row[terms[j]];
        cells[i] += penalties[terms[i]];
        solution[i] = row[normal->terms];
    }
    if (!cholesky_solve(&matrix, solution))
        return false;
    for (size_t term = 0, i = 0; term < normal->terms; term++)
        coefficients[term] = is_free[term] ? solution[i++] : 0;
    return true;
}

/* Fills in the lower triangle, so that each term's products lie in one row. */
static void mirror(NormalEquations *normal)
{
    for (size_t i = 0; i <= normal->terms; i++)
        for (size_t j = 0; j < i; j++)
            normal->products[i * normal->stride + j] = product(normal, i, j);
}

/* Lists the free terms that came out negative, and the held ones that would lower the error. */
VECTORISED static size_t list_misplaced(const NormalEquations *mirrored, const bool *usable,
                                        const bool *is_free, const double *coefficients,
                                        size_t *misplaced)
{
    const size_t terms = mirrored->terms;
    const double *pulls = &mirrored->products[terms * mirrored->stride];
    g_autofree double *slopes = g_new(double, terms);
    for (size_t term = 0; term < terms; term++)
        slopes[term] = -pulls[term];
    for (size_t other = 0; other < terms; other++)
        add_scaled_row(slopes, &mirrored->products[other * mirrored->stride], coefficients[other],
                       terms);
    size_t count = 0;
    for (size_t term = 0; term < terms; term++)
        if (is_free[term] ? coefficients[term] < 0
                          : usable[term] && slopes[term] < -NORMAL_TOLERANCE * fabs(pulls[term]))
            misplaced[count++] = term;
    return count;
}

/* Block principal pivoting (Judice and Pires, 1994). Exchanging one term at a time cannot cycle. */
static bool solve_non_negative(NormalEquations *normal, const bool *usable, const double *penalties,
                               bool *is_free, double *coefficients)
{
    g_autofree size_t *misplaced = g_new(size_t, normal->terms);
    size_t fewest = SIZE_MAX;
    size_t tries = 0;
    mirror(normal);
    for (size_t step = 0; step < 100 * normal->terms; step++) {
        if (!solve_free(normal, penalties, is_free, coefficients))
            return false;
        const size_t count = list_misplaced(normal, usable, is_free, coefficients, misplaced);
        if (count == 0)
            return true;
        tries = count < fewest ? 0 : tries + 1;
        fewest = MIN(fewest, count);
        for (size_t i = tries <= FULL_EXCHANGE_TRIES ? 0 : count - 1; i < count; i++)
            is_free[misplaced[i]] = !is_free[misplaced[i]];
    }
    return false;
}

bool normal_solve(NormalEquations *normal, const bool *usable, double ridge, bool non_negative,
                  double *coefficients)
{
    g_autofree double *penalties = g_new0(double, normal->terms);
    g_autofree bool *is_free = g_new0(bool, normal->terms);
    for (size_t term = 0; term < normal->terms; term++) {
        penalties[term] = penalty(normal, term, ridge, non_negative);
        is_free[term] = usable[term] && product(normal, term, term) > 0;
    }
    return non_negative ? solve_non_negative(normal, usable, penalties, is_free, coefficients)
                        : solve_free(normal, penalties, is_free, coefficients);
}

/*
 * Holding terms at 0 leaves one of them a slope of at least its coefficient times its penalty. The
 * intercept has none, but the others stand in for it only at a share of theirs.
 */
bool normal_is_clear_cut(const NormalEquations *normal, double ridge, const double *coefficients)
{
    for (size_t term = 0; term < normal->terms; term++) {
        const double share = term > 0 ? ridge : ridge / (ridge + MAX_NORMAL_COLUMNS);
        const double least_slope = coefficients[term] * share * product(normal, term, term);
        const double pull = product(normal, term, normal->terms);
        if (coefficients[term] > 0 && least_slope <= 2 * NORMAL_TOLERANCE * fabs(pull))
            return false;
    }
    return true;
}
