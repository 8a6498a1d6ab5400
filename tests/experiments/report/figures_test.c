#include "experiments/report/figures/figure.h"
#include "experiments/report/figures/models.h"
#include "experiments/report/figures/rows.h"
#include "experiments/report/figures/runs.h"
#include "tests/support/drawn.h"
#include "tests/support/made_study.h"
#include "tests/support/support.h"

SUITE(figures);

static const ComparisonRow NAMED_ROW = {.names = {"lab", "day", "a", "noisy"}};

Test(figures, names_stay_text_and_modelled_inputs_are_owned_up_to)
{
    static const char *const NAMES[] = {"'a_b' 5% `s` \"q\"", "<script>&#x &]]>", "=@x $y {^}\\",
                                        "''\"1\\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        MadeStudy made = {0};
        made_run(&made, NAMES[i], "oracle", 100)->result.modelled = true;
        made_run(&made, "plain", "oracle", 90);
        g_autoptr(Comparison) comparison = made_comparison(&made, (ComparisonFilter){0});
        PlottedPredictions predictions = {"power_w", 1,         (double[]){1}, (double[]){2},
                                          &NAMES[i], &NAMES[i], true};
        Figure *figures[] = {figure_tradeoff(comparison, comparison->blocks, NULL),
                             figure_split(comparison, comparison->blocks),
                             figure_errors(&predictions), figure_predicted(&predictions)};
        for (size_t f = 0; f < G_N_ELEMENTS(figures); f++) {
            g_autofree char *text = drawn_text(figures[f]);
            assert_contains(text, NAMES[i]);
            assert_contains(text, "Inputs are modelled");
        }
    }
}

Test(figures, long_names_are_wrapped_and_lose_nothing)
{
    MadeStudy made = {0};
    made_run(&made, "balanced:queue=greedy,depth=111,clock=0.9,weight_w=5,sleep_after_s=600",
             "oracle", 100);
    made_run(&made, "balanced:queue=greedy,depth=222,clock=0.9,weight_w=5,sleep_after_s=600",
             "oracle", 90);
    g_autoptr(Comparison) comparison = made_comparison(&made, (ComparisonFilter){0});
    Figure *figures[] = {figure_tradeoff(comparison, comparison->blocks, NULL),
                         figure_split(comparison, comparison->blocks)};
    for (size_t f = 0; f < G_N_ELEMENTS(figures); f++) {
        plot_heading(figures[f], "Baseline: %s", comparison->rows[0].names[FACTOR_POLICY]);
        g_autofree char *text = drawn_text(figures[f]);
        assert_contains(text, "balanced:queue=greedy,depth=222,clock=0.9,");
        assert_contains(text, "sleep_after_s=600");
        cr_assert_null(strstr(text, "…"));
    }
}

Test(figures, the_front_leaves_out_beaten_rows_and_those_that_did_other_work)
{
    MadeStudy made = {0};
    made_run(&made, "quick", "oracle", 100)->result.summary.mean_turnaround_s = 10;
    made_run(&made, "beaten", "oracle", 95)->result.summary.mean_turnaround_s = 40;
    made_run(&made, "thrifty", "oracle", 80)->result.summary.mean_turnaround_s = 30;
    made_run(&made, "shirker", "oracle", 5)->result.summary.completed = 1;
    g_autoptr(Comparison) comparison = made_comparison(&made, (ComparisonFilter){0});
    g_autofree char *points =
        drawn_points(figure_tradeoff(comparison, comparison->blocks, NULL), "tradeoff");
    cr_assert(g_str_has_prefix(points, "10 100\n10 100\n30 80\n40 80\n10 100 10 10 100 100\n"),
              "%s", points);
    g_autofree char *script = read_file("out/tradeoff.gp");
    assert_contains(script, "shirker (other jobs)");
}

Test(figures, policies_and_predictors_each_have_one_entry_in_the_key)
{
    MadeStudy made = {0};
    made_run(&made, "quick", "learned", 100);
    made_run(&made, "quick", "oracle", 95);
    made_run(&made, "thrifty", "learned", 80);
    made_run(&made, "thrifty", "oracle", 70);
    g_autoptr(Comparison) comparison = made_comparison(&made, (ComparisonFilter){0});
    g_autofree char *text = drawn_text(figure_tradeoff(comparison, comparison->blocks, NULL));
    static const char *const ENTRIES[] = {"quick", "thrifty", "learned", "oracle"};
    for (size_t i = 0; i < G_N_ELEMENTS(ENTRIES); i++)
        assert_contains(text, ENTRIES[i]);
    cr_assert_null(strstr(text, " / "));
}

Test(figures, errors_are_ranked_by_group)
{
    PlottedPredictions predictions = {"power_w",
                                      4,
                                      (double[]){100, 100, 200, 0},
                                      (double[]){110, 50, 140, 5},
                                      (const char *[]){"a", "b", "a", "zero"},
                                      NULL,
                                      false};
    g_autofree char *points = drawn_points(figure_errors(&predictions), "errors");
    cr_assert_str_eq(points, "0 50\n1 20\n");
}

Test(figures, a_saved_script_redraws_its_figure_in_every_format)
{
    static const char *const KINDS[][2] = {{"svg", "<?xml"}, {"pdf", "%PDF"}, {"png", "\x89PNG"}};
    g_autoptr(Figure) figure = figure_convergence("power_w", (double[]){9, 4, 4, 4, 3}, 5, false);
    figure_qualify(figure, "../it's");
    for (FigureFormat format = FIGURE_SVG; format <= FIGURE_PNG; format++) {
        g_autoptr(GError) error = NULL;
        figure_save(figure, "my 'figures'/new", format, &error);
        assert_ok(error);
        g_autofree char *start =
            shell_ok("cd my*/new && rm *.%s && gnuplot convergence-___it_s.gp && head -c5 *.%s",
                     KINDS[format][0], KINDS[format][0]);
        cr_assert(g_str_has_prefix(start, KINDS[format][1]));
    }
}

Test(figures, a_few_power_steps_are_exact_and_a_million_keep_their_mean_and_peak)
{
    MadeStudy made = {0};
    RunDetail detail = {.power_w = {(double[]){0, 40}, (double[]){300, 100}, 2}};
    DetailedRun run = {made_run(&made, "a", "oracle", 1), &detail, .label = (char[]){"a"}};
    g_autofree char *few = drawn_points(figure_power(&run, 1), "power");
    cr_assert_str_eq(few, "0 300 300 300\n40 300 300 300\n40 100 100 100\n100 100 100 100\n");

    size_t count = 1000000;
    g_autofree double *times_s = g_new(double, count);
    g_autofree double *power_w = g_new(double, count);
    for (size_t i = 0; i < count; i++) {
        times_s[i] = 100 * (double)i / (double)count;
        power_w[i] = i % 4 == 0 ? 500 : 100;
    }
    detail.power_w = (StepSeries){times_s, power_w, count};
    g_autofree char *many = drawn_points(figure_power(&run, 1), "power");
    cr_assert(g_str_has_prefix(many, "0.25 200 100 500\n0.75 200 100 500\n"), "%.60s", many);
    cr_assert_lt(strlen(many), 20000);
}

Test(figures, the_gantt_chart_stacks_shares_and_shows_sleep)
{
    MadeStudy made = {0};
    StoredJob jobs[] = {
        {.id = "first",
         .start_s = 0,
         .end_s = 50,
         .core_mhz = 700,
         .share = 0.5,
         .gpus = (uint32_t[]){0},
         1},
        {.id = "second",
         .start_s = 10,
         .end_s = 100,
         .core_mhz = 700,
         .share = 0.5,
         .gpus = (uint32_t[]){0},
         1},
    };
    RunDetail detail = {&(StoredGroup){"n", "k40c", 2, 1, NULL},
                        1,
                        jobs,
                        2,
                        (NodeChange[]){{5, 1, NODE_GOING_DOWN}, {8, 1, NODE_ASLEEP}},
                        .node_change_count = 2,
                        .gpu_count = 2};
    DetailedRun run = {made_run(&made, "a", "oracle", 1), &detail, .label = (char[]){"a"}};
    g_autofree char *points = drawn_points(figure_gantt(&run), "gantt");
    cr_assert_str_eq(points, "8 100 1 1.86\n5 8 1 1.86\n0 50 0 0.43\n10 100 0.43 0.86\n");
    g_autofree char *script = read_file("out/gantt.gp");
    assert_contains(script, "\"second\" at 55, 0.645");
}

static char *gantt_points(StoredJob *jobs, size_t count)
{
    MadeStudy made = {0};
    RunDetail detail = {&(StoredGroup){"n", "k40c", 2, 1, NULL}, 1, jobs, .job_count = count,
                        .gpu_count = 2};
    DetailedRun run = {made_run(&made, "a", "oracle", 1), &detail, .label = (char[]){"a"}};
    return drawn_points(figure_gantt(&run), "gantt");
}

Test(figures, the_gantt_chart_follows_a_job_through_clocks_and_gpus)
{
    const uint32_t gpus[] = {0, 1};
    const StoredSegment segments[] = {
        {0, PHASE_RUN, 0, 10, 900, 0, &gpus[0], 1},
        {0, PHASE_RUN, 10, 20, 900, 0, &gpus[0], 1},
        {0, PHASE_RUN, 20, 40, 500, 0, &gpus[0], 1},
        {0, PHASE_SAVE, 40, 45, 500, 0, &gpus[0], 1},
        {0, PHASE_RESTORE, 60, 70, 900, 150, &gpus[1], 1},
        {0, PHASE_RUN, 70, 100, 900, 150, &gpus[1], 1},
    };
    StoredJob job = {.id = "j", .end_s = 100, .share = 1, .gpus = gpus, 1, 6, segments};
    g_autofree char *points = gantt_points(&job, 1);
    cr_assert_str_eq(points, "20 40 0 0.86\n70 100 1 1.86\n0 20 0 0.86\n"
                             "40 45 0 0.86\n60 70 1 1.86\n");
    g_autofree char *titles = shell_ok("grep -o 'title \"[^\"]*' out/gantt.gp | cut -c8-");
    cr_assert_str_eq(titles, "500 MHz\n900 MHz, 150 W\n900 MHz\nsave\nrestore\n");
}

Test(figures, a_share_keeps_its_place_in_the_lane_as_it_changes)
{
    const uint32_t gpu = 0;
    const StoredSegment segments[] = {{1, PHASE_RUN, 5, 50, 0, 0, &gpu, 1},
                                      {1, PHASE_SAVE, 50, 60, 0, 0, &gpu, 1}};
    StoredJob jobs[] = {
        {.id = "a", .end_s = 10, .share = 0.5, .gpus = &gpu, 1},
        {.id = "b", .start_s = 5, .end_s = 60, .share = 0.5, .gpus = &gpu, 1, 2, segments},
        {.id = "c", .start_s = 55, .end_s = 90, .share = 0.5, .gpus = &gpu, 1},
    };
    g_autofree char *points = gantt_points(jobs, 3);
    cr_assert_str_eq(points, "0 10 0 0.43\n5 50 0.43 0.86\n55 90 0 0.43\n50 60 0.43 0.86\n");
}

Test(figures, a_job_that_changed_is_not_set_against_its_first_prediction)
{
    MadeStudy made = {0};
    StoredJob jobs[] = {
        {.device = "d", .energy_j = 70, .predicted_energy_j = 10, .segment_count = 2},
        {.device = "d", .energy_j = 20, .predicted_energy_j = 22},
    };
    RunDetail detail = {.jobs = jobs, .job_count = 2};
    DetailedRun run = {made_run(&made, "a", "noisy", 1), &detail, .row = &NAMED_ROW};
    made.runs[0].result.summary.prediction_error = 0.1;
    g_autofree char *points = drawn_points(figure_job_energy(&run), "predicted");
    cr_assert(strstr(points, "20 22") && !strstr(points, "70"), "%s", points);
    g_autofree char *script = read_file("out/predicted.gp");
    assert_contains(script, "Without the 1 of 2 jobs");
    detail.job_count = 1;
    cr_assert_null(figure_job_energy(&run));
}

static StoredRun *measured_run(MadeStudy *made, double from_s, double to_s)
{
    StoredRun *run = made_run(made, "a", "noisy", 1);
    run->result.summary.first_submit_s = 1000;
    run->result.summary.measure_from_s = from_s;
    run->result.summary.measure_to_s = to_s;
    return run;
}

Test(figures, power_is_shaded_where_it_is_not_measured)
{
    static const struct {
        double from_s;
        double to_s;
        const char *heading;
        const char *shaded;
    } CASES[] = {
        {1020, 1080, "Measured from 17 to 18 min", "0 20 80 10000 "},
        {1020, INFINITY, "Measured from 17 min on", "0 20 "},
        {-INFINITY, 1080, "Measured until 18 min", "80 10000 "},
        {500, 900, "Measured from 500 to 900 s", "0 10000 "},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        MadeStudy made = {0};
        RunDetail detail = {.power_w = {(double[]){1000}, (double[]){300}, 1}};
        DetailedRun run = {measured_run(&made, CASES[i].from_s, CASES[i].to_s), &detail,
                           .label = (char[]){"a"}};
        g_autofree char *points = drawn_points(figure_power(&run, 1), "power");
        cr_assert_str_eq(points, "0 300 300 300\n100 300 300 300\n");
        g_autofree char *shaded =
            shell_ok("awk '/^set object/ { printf \"%%d %%d \", $6, $11 }' out/power.gp");
        cr_assert_str_eq(shaded, CASES[i].shaded);
        g_autofree char *text = drawn_text(figure_power(&run, 1));
        assert_contains(text, CASES[i].heading);
    }
}

Test(figures, the_gantt_chart_shows_only_the_measured_span)
{
    MadeStudy made = {0};
    const uint32_t gpu = 0;
    StoredJob jobs[] = {
        {.id = "before", .start_s = 1000, .end_s = 1010, .share = 1, .gpus = &gpu, 1},
        {.id = "into", .start_s = 1010, .end_s = 1030, .share = 1, .gpus = &gpu, 1},
        {.id = "out", .start_s = 1050, .end_s = 1100, .share = 1, .gpus = &gpu, 1},
    };
    RunDetail detail = {&(StoredGroup){"n", "k40c", 1, 1, NULL}, 1, jobs, 3, .gpu_count = 1};
    DetailedRun run = {measured_run(&made, 1020, 1080), &detail, .label = (char[]){"a"}};
    g_autofree char *points = drawn_points(figure_gantt(&run), "gantt");
    cr_assert_str_eq(points, "20 30 0 0.86\n50 80 0 0.86\n");
    run.run = measured_run(&made, 2000, 3000);
    cr_assert_null(figure_gantt(&run));
}

Test(figures, only_measured_jobs_are_set_against_their_predictions)
{
    MadeStudy made = {0};
    StoredJob jobs[] = {
        {.device = "d", .submit_s = 1019, .energy_j = 1, .predicted_energy_j = 2},
        {.device = "d", .submit_s = 1020, .energy_j = 3, .predicted_energy_j = 4},
        {.device = "d", .submit_s = 1080, .energy_j = 5, .predicted_energy_j = 6},
    };
    DetailedRun run = {measured_run(&made, 1020, 1080), &(RunDetail){.jobs = jobs, .job_count = 3},
                       .row = &NAMED_ROW};
    made.runs[0].result.summary.prediction_error = 0.1;
    g_free(drawn_points(figure_job_energy(&run), "predicted"));
    g_autofree char *points = drawn_series("out/predicted.dat", "d");
    cr_assert_str_eq(points, "3 4\n");
}
