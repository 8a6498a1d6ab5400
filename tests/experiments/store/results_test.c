#include "experiments/store/detail.h"
#include "tests/support/sample_runs.h"
#include "tests/support/support.h"

SUITE(results);

static void check_summary(const StoredRun *run)
{
    const Summary *summary = &run->result.summary;
    cr_assert(run->key.identity.high == UINT64_MAX && run->key.seed == 1);
    cr_assert_str_eq(run->key.policy, "first-fit");
    cr_assert(summary->completed == 3 && summary->rejected_digest == UINT64_MAX);
    cr_assert(summary->energy_j == 1000 && summary->p95_wait_s == 1.0 / 3 && isnan(summary->cost));
    cr_assert(summary->queue_keeps_growing && run->result.modelled && !run->result.hosts_counted);
    cr_assert(isinf(run->result.power_cap_w) && run->result.energy_bound_j == 900);
    cr_assert(run->device_count == 2 && run->devices[1].gpus == 1);
    cr_assert_str_eq(run->devices[1].device, "c2075");
    cr_assert(run->devices[1].utilisation == 0.25 && summary->utilisation[1] == 0.25);
}

static void check_detail(const RunDetail *detail, size_t jobs)
{
    cr_assert(detail->group_count == 2 && detail->groups[0].nodes == 2);
    cr_assert_str_eq(detail->groups[1].name, "fermi");
    cr_assert_eq(detail->job_count, jobs / 4 * 3);
    const StoredJob *last = &detail->jobs[detail->job_count - 3];
    cr_assert_str_eq(detail->jobs[2].id, "002");
    cr_assert_str_eq(last[0].app, "lud");
    cr_assert(last[0].gpu_count == 1 && last[0].gpus[0] == 3 && last[0].core_mhz == 745);
    cr_assert(last[1].gpu_count == 3 && last[1].share == 1 && last[1].device == last[0].device);
    cr_assert_arr_eq(last[1].gpus, ((uint32_t[]){2, 3, 0}), 3 * sizeof(uint32_t));
    cr_assert(last[2].share == 0.25 && last[2].core_mhz == 0 && last[2].gpus[0] == 4);
    cr_assert(last[2].end_s == (double)jobs + 8.5 && last[2].predicted_energy_j == 90);

    cr_assert_eq(detail->power_w.count, jobs);
    cr_assert_eq(detail->power_w.times_s[jobs - 1], (double)(jobs - 1) / 3);
    cr_assert_eq(detail->power_w.values[jobs - 1], (double)jobs + 99);
    const NodeChange change = detail->node_changes[1];
    cr_assert(change.time_s == 8 && change.node == 2 && change.state == NODE_ASLEEP);
    cr_assert(detail->carbon.count == 2 && detail->price.count == 0);
    cr_assert(detail->carbon.times_s[0] == -10 && detail->carbon.values[1] == 200);
}

static void check_first_run(const char *path, size_t jobs)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Results) results = results_open(path, &error);
    assert_ok(error);
    const StoredStudy *study = results_study(results, NULL, &error);
    assert_ok(error);
    cr_assert_str_eq(study->settings, "{\"seeds\":2}");
    check_summary(&study->runs[0]);
    g_autoptr(RunDetail) detail =
        run_detail_read(results_database(results), &study->runs[0], &error);
    assert_ok(error);
    check_detail(detail, jobs);
}

Test(results, a_run_reads_back_whole_across_the_parts_of_its_blocks)
{
    const StudyPlan plan = sample_plan("s", 1);
    sample_store("r.db", &plan, 0, 1, 40000);
    assert_rows("r.db", "SELECT max(part) FROM block", "1");
    check_first_run("r.db", 40000);
}

Test(results, a_file_of_version_1_opens_whole_and_takes_more_runs)
{
    g_autofree char *path = source_path("tests/experiments/store/version-1.sql");
    g_autofree char *script = read_file(path);
    sql_execute("old.db", script);
    check_first_run("old.db", 4);

    const StudyPlan plan = sample_plan("s", 3);
    g_autoptr(Store) store = store_open("old.db", &plan, NULL, NULL);
    cr_assert(store_holds(store, 0, true) && !store_holds(store, 1, false));
    sample_store("old.db", &plan, 1, 1, 4);
    assert_rows("old.db", "SELECT run_id, sum(energy_j) FROM jobs GROUP BY 1",
                "1|300.0\n2|600.0\n3|900.0");
}

Test(results, the_latest_study_is_the_one_last_asked_for)
{
    const StudyPlan first = sample_plan("first", 1);
    const StudyPlan second = sample_plan("second", 1);
    sample_store("r.db", &first, 0, 1, 0);
    sample_store("r.db", &second, 0, 1, 0);
    sample_store("r.db", &first, 1, 1, 0);

    g_autoptr(Results) results = results_open("r.db", NULL);
    cr_assert_str_eq(results_study(results, NULL, NULL)->name, "first");
    cr_assert_eq(results_study(results, "second", NULL)->runs[0].run_id, 2);
    cr_assert_str_eq(results_run(results, 2, NULL)->study, "second");
    g_autoptr(GError) error = NULL;
    cr_assert_null(results_study(results, "secnod", &error));
    assert_error(error, "r.db holds no study 'secnod'; did you mean 'second'?");
}

Test(results, what_is_absent_is_named)
{
    const StudyPlan plan = sample_plan("s", 3);
    sample_store("r.db", &plan, 0, 2, 0);
    g_autoptr(Results) results = results_open("r.db", NULL);
    const StoredStudy *study = results_study(results, NULL, NULL);
    cr_assert(study->missing_count == 1 && study->missing[0].seed == 2);

    g_autoptr(GError) error = NULL;
    cr_assert_null(results_run(results, 2, &error));
    assert_error(error, "holds no run 2");
    g_clear_error(&error);
    cr_assert_null(run_detail_read(results_database(results), &study->runs[0], &error));
    assert_error(error, "without --summary-only");
}

Test(results, missing_runs_are_described_in_one_line)
{
    RunKey keys[] = {
        {.cluster = "lab", .trace = "t", .policy = "a", .predictor = "oracle", .seed = 1},
        {.cluster = "lab", .trace = "t", .policy = "a", .predictor = "oracle", .seed = 2},
        {.cluster = "lab", .trace = "t", .policy = "a", .predictor = "oracle", .seed = 5},
        {.cluster = "lab", .trace = "t", .policy = "b", .predictor = "oracle", .seed = 6},
        {.cluster = "lab", .trace = "u", .policy = "b", .predictor = "oracle", .seed = 7},
    };
    const StoredStudy study = {.name = "s", .count = 3, .missing = keys, .missing_count = 5};
    g_autofree char *line = stored_study_describe_missing(&study);
    cr_assert_str_eq(line, "5 of 8 runs of study 's' are missing: t on lab: a with oracle, seeds "
                           "1-2, 5; b with oracle, seed 6; u on lab: b with oracle, seed 7");

    const StudyPlan plan = sample_plan("s", 100);
    sample_store("r.db", &plan, 0, 2, 0);
    g_autoptr(Results) results = results_open("r.db", NULL);
    g_autofree char *cut = stored_study_describe_missing(results_study(results, NULL, NULL));
    assert_contains(cut, "22, 24; and 38 more");
}

Test(results, damaged_detail_is_refused)
{
    static const char *const DAMAGE[] = {
        "UPDATE job SET which_gpus = 5",
        "UPDATE job SET which_gpus = x'03000000ffffffff'",
        "UPDATE job SET which_gpus = NULL",
        "UPDATE job SET class = 9",
        "UPDATE job SET end_s = NULL",
        "UPDATE segment SET which_gpus = 5",
        "UPDATE segment SET class = 9",
        "UPDATE segment SET phase = 3",
        "UPDATE segment SET end_s = NULL",
        "UPDATE segment SET job = 3",
        "UPDATE node_group SET nodes = -1",
        "UPDATE block SET bytes = x'00' WHERE name = 'power_w.f32'",
        "UPDATE block SET bytes = x'ff000000ff000000' WHERE name = 'node_change.u32'",
    };
    const StudyPlan plan = sample_plan("s", 1);
    for (size_t i = 0; i < G_N_ELEMENTS(DAMAGE); i++) {
        g_autofree char *path = g_strdup_printf("%zu.db", i);
        sample_store(path, &plan, 0, 1, 4);
        sql_execute(path, DAMAGE[i]);
        g_autoptr(Results) results = results_open(path, NULL);
        g_autoptr(GError) error = NULL;
        cr_assert_null(
            run_detail_read(results_database(results), results_run(results, 1, NULL), &error));
        assert_error(error, "may be damaged");
    }
}
