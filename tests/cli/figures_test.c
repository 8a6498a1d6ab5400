/* Figures of real runs, checked against the results' own views. */
#include "tests/support/drawn.h"
#include "tests/support/support.h"

SUITE(drawing);

#define RUN "joulesim run --seeds 1 --predictor oracle --trace generate:jobs=300,load=1.2"
#define LABELLED                                                                                   \
    RUN ",multi_gpu_share=0.3 --policy first-fit:queue=fcfs,label=FCFS "                           \
        "--policy min-energy:label=Thrifty --policy first-fit:queue=las,label=LAS "

/* Each colour, mark and dash with which a folder's scripts put a title in their keys. */
static char *look_in(const char *folder, const char *title)
{
    return shell_ok(
        "grep -h -A1 'title \"%s\"' %s/*.gp | grep 'title \"%s\"\\|title . .' | "
        "grep -o \"pointtype [^ ]*\\|dashtype [^ ]*\\|#[0-9a-f]*\" | LC_ALL=C sort -u | xargs",
        title, folder, title);
}

Test(drawing, a_labelled_policy_looks_the_same_in_every_figure_and_report)
{
    g_free(shell_ok(LABELLED "&& joulesim report --figures all && "
                             "joulesim report --figures two --policy LAS --policy Thrifty"));
    g_autofree char *figures = shell_ok("cd all && grep -l '>Thrifty<' *.svg | xargs");
    cr_assert_str_eq(figures, "allocation.svg split.svg tradeoff.svg turnaround-cdf.svg "
                              "wait-cdf.svg waits.svg\n");
    g_free(shell_ok("! grep -l 'min-energy\\|label=' all/*"));
    const char *const folders[] = {"all", "two"};
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        g_autofree char *thrifty = look_in(folders[i], "Thrifty");
        g_autofree char *las = look_in(folders[i], "LAS");
        cr_assert_str_eq(thrifty, "#d55e00 dashtype 2 pointtype 5\n");
        cr_assert_str_eq(las, "#009e73 dashtype 3 pointtype 9\n");
    }
}

Test(drawing, every_point_of_a_cdf_is_the_share_of_the_measured_jobs_in_the_view)
{
    g_free(shell_ok(LABELLED "--measure 1000..4000 && joulesim report --figures f"));
    g_free(shell_ok("grep -q 'turnaround (s)' f/turnaround-cdf.gp"));
    g_autofree char *points = drawn_series("f/turnaround-cdf.dat", "LAS");
    g_auto(GStrv) lines = g_strsplit(g_strchomp(points), "\n", -1);
    cr_assert_gt(g_strv_length(lines), 100);
    for (char **line = lines; *line; line++) {
        char *share = NULL;
        g_autofree char *sql = g_strdup_printf(
            "SELECT 100 * avg(end_s - submit_s <= %.9g) FROM jobs JOIN runs USING (run_id) "
            "WHERE policy LIKE '%%LAS' AND submit_s >= 1000 AND submit_s < 4000",
            g_ascii_strtod(*line, &share));
        assert_near(g_ascii_strtod(share, NULL), query_number("results.db", sql), 1e-6);
    }
}

Test(drawing, a_fill_ends_at_the_share_that_the_table_calls_allocated)
{
    g_free(shell_ok("joulesim trace generate generate:jobs=40,multi_gpu_share=0.5 >jobs.csv && "
                    "joulesim run --seeds 1 --predictor oracle --trace jobs.csv:fill=1.3 "
                    "--policy best-fit --policy spread && joulesim report --figures f && "
                    "test ! -e f/waits.svg"));
    g_autofree char *points = drawn_series("f/allocation.dat", "spread");
    assert_near(
        drawn_y_at(points, INFINITY),
        query_number("results.db", "SELECT gpus_allocated_pct FROM runs WHERE policy = 'spread'"),
        1e-6);
}

Test(drawing, any_metric_is_drawn_against_words)
{
    write_file("study.json",
               "{\"policies\": [\"first-fit\"], \"predictors\": [\"oracle\"], \"seeds\": 1,"
               " \"traces\": [\"generate:jobs=50\"], \"summary_only\": true,"
               " \"sweep\": {\"policy.queue\": [\"fcfs\", \"easy\", \"las\"]}}");
    g_autofree char *names =
        shell_ok("joulesim run study.json >table && joulesim report --figures f --metrics "
                 "p95_turnaround,utilisation >table && cd f && echo sweep*.svg");
    cr_assert_str_eq(names, "sweep-queue-p95_turnaround.svg sweep-queue-utilisation-c2075.svg "
                            "sweep-queue-utilisation-k40c.svg\n");
}

Test(drawing, a_figure_says_when_it_leaves_rows_out)
{
    g_free(shell_ok(RUN " $(seq -f '--policy first-fit:label=P%%g' 10) && "
                        "joulesim report --figures f && grep -q '8 of 10 rows' f/wait-cdf.svg"));
}

Test(drawing, run_writes_the_table_and_figures_that_report_would)
{
#define PAPER "--metrics energy,p99_turnaround --format latex "
    g_free(shell_ok(LABELLED PAPER "--out a.tex --figures a && joulesim report " PAPER
                                   "--out b.tex --figures b && cmp a.tex b.tex && diff -r a b"));
    shell_refused(2, "needs --figures", RUN " --db new.db --figure-format pdf");
    shell_refused(2, "make no report", RUN " --db new.db --shard 1/2 --figures a");
    shell_refused(2, "would overwrite the results", RUN " --db new.db --out ./new.db");
    shell_refused(2, "unknown metric 'wiat'", RUN " --db new.db --metrics energy,wiat");
    shell_refused(1, "cannot write absent/t", RUN " --db new.db --out absent/t");
    cr_assert(!g_file_test("new.db", G_FILE_TEST_EXISTS));
}

Test(drawing, the_tables_error_and_the_figures_are_told_apart_where_durations_are_estimated)
{
    const char *command = "joulesim run --trace generate:jobs=40 --seeds 1 --policy first-fit "
                          "--figures f --predictor noisy";
    g_autofree char *exact = shell_ok("%s && cat f/predicted.gp", command);
    cr_assert_null(strstr(exact, "duration"), "%s", exact);
    g_autofree char *guessed = shell_ok("%s:estimates=history && cat f/predicted.gp", command);
    assert_contains(guessed, "Error: of a job's predicted energy, given its duration.");
    assert_contains(guessed, "With the error in each duration's estimate");
}
