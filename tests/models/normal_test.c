#include "base/random.h"
#include "models/additive/cholesky.h"
#include "models/additive/normal.h"
#include "tests/support/support.h"

#include <gsl/gsl_linalg.h>

SUITE(normal);

static NormalEquations *equations_of(ColumnBlock *columns, size_t terms)
{
    NormalEquations *normal = g_new(NormalEquations, 1);
    normal_start(normal, terms);
    normal_add(normal, columns);
    return normal;
}

Test(normal, solves_a_case_worked_by_hand)
{
    ColumnBlock columns[] = {{1, 1, 1}, {0, 1, 2}, {5, 3, 1}};
    g_autofree NormalEquations *normal = equations_of(columns, 2);
    const bool both[] = {true, true};
    double line[2];
    cr_assert(normal_solve(normal, both, 0, false, line));
    assert_near(line[0], 5, 1e-8);
    assert_near(line[1], -2, 1e-8);
    cr_assert(normal_solve(normal, both, 1, false, line));
    assert_near(line[1], -1, 1e-8);
    cr_assert(normal_solve(normal, both, 0, true, line));
    assert_near(line[0], 3, 1e-8);
    cr_assert_eq(line[1], 0);
    cr_assert(normal_solve(normal, (bool[]){false, true}, 0, true, line));
    cr_assert_eq(line[0], 0);
    assert_near(line[1], 1, 1e-8);
}

Test(normal, a_coefficient_within_the_tolerance_of_zero_is_not_clear_cut)
{
    ColumnBlock columns[] = {{1, 1, 1}, {0, 1, 2}, {1, 3, 5}};
    g_autofree NormalEquations *normal = equations_of(columns, 2);
    cr_assert(normal_is_clear_cut(normal, 0.01, (double[]){1, 2}));
    cr_assert(normal_is_clear_cut(normal, 0.01, (double[]){0, 2}));
    cr_assert_not(normal_is_clear_cut(normal, 0.01, (double[]){1, 1e-7}));
    cr_assert_not(normal_is_clear_cut(normal, 0.01, (double[]){1e-5, 2}));
    cr_assert_not(normal_is_clear_cut(normal, 0, (double[]){1, 2}));
}

enum {
    TERMS = 12
};

static double slope_of(ColumnBlock *columns, const double *coefficients, size_t term)
{
    double slope = 0;
    for (size_t row = 0; row < BLOCK_ROWS; row++) {
        double miss = -columns[TERMS][row];
        for (size_t i = 0; i < TERMS; i++)
            miss += coefficients[i] * columns[i][row];
        slope += miss * columns[term][row];
    }
    return slope;
}

Test(normal, no_allowed_move_improves_a_non_negative_solution)
{
    Random random = random_create(1, "normal");
    for (int trial = 0; trial < 50; trial++) {
        ColumnBlock columns[TERMS + 1];
        for (size_t i = 0; i <= TERMS; i++)
            for (size_t row = 0; row < BLOCK_ROWS; row++)
                columns[i][row] = random_uniform(&random);
        g_autofree NormalEquations *normal = equations_of(columns, TERMS);
        bool every_term[TERMS];
        memset(every_term, true, sizeof every_term);
        double coefficients[TERMS];
        cr_assert(normal_solve(normal, every_term, 0, true, coefficients));
        for (size_t term = 0; term < TERMS; term++) {
            const double slope = slope_of(columns, coefficients, term);
            cr_assert(coefficients[term] >= 0 && slope > -1e-6);
            cr_assert(coefficients[term] == 0 || slope < 1e-6);
        }
    }
}

/* The order that stored results rest on. */
static double dot(const double *a, const double *b)
{
    double s[8] = {0};
    for (size_t row = 0; row < BLOCK_ROWS; row++)
        s[row % 8] += a[row] * b[row];
    return ((s[0] + s[4]) + (s[2] + s[6])) + ((s[1] + s[5]) + (s[3] + s[7]));
}

Test(normal, products_are_summed_in_one_order_for_any_number_of_terms)
{
    Random random = random_create(1, "products");
    for (size_t terms = 1; terms < MAX_NORMAL_COLUMNS; terms += terms < 15 ? 1 : 60) {
        g_autofree ColumnBlock *columns = g_new(ColumnBlock, terms + 1);
        for (size_t i = 0; i <= terms; i++)
            for (size_t row = 0; row < BLOCK_ROWS; row++)
                columns[i][row] = random_normal(&random);
        g_autofree NormalEquations *normal = equations_of(columns, terms);
        for (size_t i = 0; i < terms; i++)
            for (size_t j = i; j <= terms; j++)
                if (normal->products[i * normal->stride + j] != dot(columns[i], columns[j]))
                    cr_assert_fail("%zu by %zu of %zu", i, j, terms);
    }
}

/* Not to the bit, which depends on GSL's version and BLAS; the release's results hold us to that.
 */
Test(normal, cholesky_agrees_with_gsl_at_every_size)
{
    Random random = random_create(1, "cholesky");
    for (size_t size = 1; size < MAX_NORMAL_COLUMNS; size += size < 70 ? 1 : 25) {
        g_auto(Triangle) ours = triangle_create(size);
        g_autofree double *cells = g_new0(double, (size * size));
        g_autofree double *solution = g_new(double, size);
        for (size_t column = 0; column < size; column++) {
            solution[column] = random_normal(&random);
            for (size_t row = column; row < size; row++)
                cells[row * size + column] = triangle_column(&ours, column)[row] =
                    row == column ? (double)size : random_uniform(&random);
        }
        g_autofree double *expected = g_memdup2(solution, size * sizeof *solution);
        gsl_matrix_view matrix = gsl_matrix_view_array(cells, size, size);
        gsl_vector_view vector = gsl_vector_view_array(expected, size);
        gsl_linalg_cholesky_decomp1(&matrix.matrix);
        gsl_linalg_cholesky_svx(&matrix.matrix, &vector.vector);
        cr_assert(cholesky_solve(&ours, solution));
        for (size_t i = 0; i < size; i++)
            assert_near(solution[i], expected[i], 1e-13);
    }
}

Test(normal, cholesky_refuses_a_matrix_that_is_not_positive_definite)
{
    enum {
        SIZE = 40
    };
    for (size_t flaw = 0; flaw < SIZE; flaw++) {
        g_auto(Triangle) matrix = triangle_create(SIZE);
        for (size_t i = 0; i < SIZE; i++)
            triangle_column(&matrix, i)[i] = i == flaw ? 0 : 1;
        cr_assert_not(cholesky_solve(&matrix, (double[SIZE]){0}));
    }
}
