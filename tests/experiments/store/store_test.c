#include "experiments/store/results.h"
#include "tests/support/sample_runs.h"
#include "tests/support/support.h"

SUITE(store);

Test(store, views_show_what_was_saved)
{
    const StudyPlan plan = sample_plan("s", 1);
    sample_store("r.db", &plan, 0, 1, 4);
    assert_rows("r.db",
                "SELECT run_id, study, cluster, trace, policy, predictor, seed, settings, modelled,"
                " jobs, energy_j, energy_bound_j, cost, power_cap_w, estimates, identity FROM runs",
                "1|s|lab|it's \"a\"; DROP TABLE run|first-fit|oracle|1|{}|1|4|1000.0|900.0|||exact|"
                "ffffffffffffffff0000000000000000");
    assert_rows("r.db", "SELECT * FROM jobs",
                "1|000|lud|256|completed||0.0|0.5|10.5|kepler-1|k40c|745|3004|1|100.0|90.0||0|\n"
                "1|001|||completed||1.0|1.5|11.5|kepler-1|k40c|666|3004|3|100.0|90.0|o'neil|1|200\n"
                "1|002|||completed||2.0|2.5|12.5|fermi-0|c2075|||0.25|100.0|90.0||0|\n"
                "1|003|||rejected|needs 9 GPUs|3.0|||||||9||||0|");
    assert_rows("r.db", "SELECT run_id, device, gpus, utilisation_pct FROM devices",
                "1|k40c|4|50.0\n1|c2075|1|25.0");
}

Test(store, nothing_is_written_before_the_first_save)
{
    const StudyPlan plan = sample_plan("s", 2);
    g_autoptr(Store) store = store_open("r.db", &plan, NULL, NULL);
    cr_assert(store_flush(store, NULL));
    cr_assert_not(g_file_test("r.db", G_FILE_TEST_EXISTS));
    cr_assert(store_finish(store, NULL));
    assert_rows("r.db", "SELECT seed FROM missing_runs", "1\n2");
}

Test(store, detail_replaces_a_summary_but_not_the_reverse)
{
    const StudyPlan plan = sample_plan("s", 2);
    sample_store("r.db", &plan, 0, 2, 0);
    g_autoptr(Store) store = store_open("r.db", &plan, NULL, NULL);
    cr_assert(store_holds(store, 0, false));
    cr_assert_not(store_holds(store, 0, true) || store_holds(store, 1, false));

    sample_store("r.db", &plan, 0, 2, 4);
    sample_store("r.db", &plan, 0, 2, 4);
    sample_store("r.db", &plan, 0, 1, 0);
    assert_rows("r.db", "SELECT run_id, has_detail FROM runs", "1|1\n2|0");
    assert_rows("r.db", "SELECT count(*) FROM job", "4");
}

Test(store, a_changed_identity_is_a_new_run_and_the_old_one_stays)
{
    const StudyPlan plan = sample_plan("s", 1);
    sample_store("r.db", &plan, 0, 1, 4);
    RunKey changed = plan.runs[0];
    changed.identity.low++;
    const StudyPlan later = {"s", "{}", &changed, 1};
    g_autoptr(Store) store = store_open("r.db", &later, NULL, NULL);
    cr_assert_not(store_holds(store, 0, false));

    sample_store("r.db", &later, 0, 1, 4);
    assert_rows("r.db", "SELECT run_id, latest FROM runs ORDER BY 1", "1|0\n2|1");
    sample_store("r.db", &plan, 1, 1, 4);
    assert_rows("r.db", "SELECT run_id, latest FROM runs ORDER BY 1", "1|1\n2|0");
}

Test(store, a_run_asked_for_twice_counts_once)
{
    const StudyPlan plan = sample_plan("s", 2);
    const RunKey keys[] = {plan.runs[1], plan.runs[0], plan.runs[1]};
    sample_store("r.db", &(StudyPlan){"s", "{}", keys, 3}, 0, 1, 4);
    g_autoptr(Results) results = results_open("r.db", NULL);
    const StoredStudy *study = results_study(results, NULL, NULL);
    cr_assert_eq(study->count, 2);
    cr_assert_eq(study->runs[0].key.seed, 2);
}

Test(store, threads_give_the_same_views_as_one)
{
    const StudyPlan plan = sample_plan("s", 100);
    sample_store("one.db", &plan, 0, 1, 8);
    g_autoptr(Store) store = store_open("many.db", &plan, NULL, NULL);
    int failures = 0;
#pragma omp parallel for num_threads(4) schedule(dynamic) reduction(+ : failures)
    for (size_t i = 0; i < plan.count; i++) {
        failures += !sample_save(store, &plan, plan.count - 1 - i, 8, NULL);
        failures += i % 16 == 0 && !store_flush(store, NULL);
    }
    cr_assert(failures == 0 && store_finish(store, NULL));
    g_autofree char *one = views_text("one.db");
    g_autofree char *many = views_text("many.db");
    cr_assert_str_eq(many, one);
}

Test(store, any_name_is_a_file_name)
{
    static const char *const NAMES[] = {":memory:", "file:r.db?mode=memory", "it's 100%.db"};
    const StudyPlan plan = sample_plan("s", 1);
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        sample_store(NAMES[i], &plan, 0, 1, 0);
        cr_assert(g_file_test(NAMES[i], G_FILE_TEST_IS_REGULAR), "%s", NAMES[i]);
    }
}

/* Users compare two runs job by job, which without an index of SQLite's making is quadratic. */
Test(store, joining_two_runs_on_job_id_is_not_quadratic)
{
    const StudyPlan plan = sample_plan("s", 2);
    sample_store("r.db", &plan, 0, 1, 4);
    g_autofree char *steps = query("r.db", "EXPLAIN QUERY PLAN SELECT * FROM jobs a JOIN jobs b"
                                           " USING (job_id) WHERE a.run_id = 1 AND b.run_id = 2");
    assert_contains(steps, "INDEX (job_id=?)");
}
