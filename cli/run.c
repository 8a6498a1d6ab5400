#include "cli/command.h"
#include "cli/interrupt.h"
#include "cli/progress.h"
#include "experiments/report/comparison/policy_metrics.h"
#include "experiments/report/figures/figure.h"
#include "experiments/report/report.h"
#include "experiments/runner/prepare.h"
#include "experiments/runner/settings.h"
#include "experiments/slurm.h"
#include "experiments/store/store.h"
#include "library/report_flags.h"
#include "library/study_flags.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    StudyFlags study;
    ReportFlags report; /* a few of them */
    const char *slurm;
    GStrv sbatch;
    gboolean print_study;
} RunFlags;

static const char *const *parse_flags(Invocation *call, RunFlags *flags, GError **error)
{
    const GOptionEntry own[] = {
        FLAG_FORMAT(&flags->report.format),
        FLAG_OUT(&flags->report.out),
        FLAG_METRICS(&flags->report.metrics),
        FLAG_FIGURES(&flags->report.figures),
        FLAG_FIGURE_FORMAT(&flags->report.figure_format),
        FLAG_TEXT("slurm", &flags->slurm, "N", "Submit N shards and their merge to Slurm"),
        FLAG_LIST("sbatch", &flags->sbatch, "OPTIONS", "Options for sbatch; repeatable"),
        FLAG_SWITCH("print-study", &flags->print_study, "Print the study as a file; run nothing"),
        {0},
    };
    g_autofree GOptionEntry *entries = study_flags_list(&flags->study, own);
    return command_parse(call, entries, error);
}

static bool check_slurm(const RunFlags *flags, GError **error)
{
    if (flags->sbatch && !flags->slurm)
        return fail_usage(error, "--sbatch goes with --slurm");
    if (flags->study.shard && flags->slurm)
        return fail_usage(error, "--slurm makes its own shards; leave out --shard");
    return true;
}

static bool shapes_report(const ReportFlags *report)
{
    return report->out || report->metrics || report->figures;
}

/* Before the runs, which may be long. */
static bool check_report(const RunFlags *flags, GError **error)
{
    if (shapes_report(&flags->report) && (flags->slurm || flags->study.shard || flags->print_study))
        return fail_usage(error, "--slurm, --shard and --print-study make no report; give --out, "
                                 "--metrics and --figures to `joulesim report`");
    return report_flags_check(&flags->report, error);
}

/* Only its runs can tell what a plug-in reports. */
static bool check_metrics(const char *list, const Experiment *experiment, GError **error)
{
    for (unsigned i = 0; i < experiment->policy_count; i++)
        if (experiment->policies[i].plugin)
            return true;
    g_autoptr(GArray) reported = policy_metrics_built_in();
    g_autoptr(GPtrArray) metrics = metrics_read(list ? list : "all", reported, error);
    return metrics != NULL;
}

/* What follows `run`, less the flags that differ for each shard. */
static GStrv shard_arguments(GStrv typed)
{
    static const char *const LEFT_OUT[] = {"--slurm", "--sbatch", "--db", NULL};
    g_autoptr(GStrvBuilder) kept = g_strv_builder_new();
    for (char **word = typed + 1; *word; word++) {
        g_autofree char *flag = g_strndup(*word, strcspn(*word, "="));
        if (!g_strv_contains(LEFT_OUT, flag))
            g_strv_builder_add(kept, *word);
        else if (!strchr(*word, '=') && word[1])
            word++;
    }
    return g_strv_builder_end(kept);
}

static bool submit(const RunFlags *flags, GStrv typed, const char *database, size_t runs,
                   GError **error)
{
    g_auto(GStrv) arguments = shard_arguments(typed);
    g_autofree char *program = g_file_read_link("/proc/self/exe", error);
    SlurmRequest request = {program, (const char *const *)arguments,
                            (const char *const *)flags->sbatch, database, 0};
    if (!program || !flag_count("--slurm", flags->slurm, 1, MAX_RUNS, &request.shards, error))
        return false;
    request.shards = (unsigned)MIN(request.shards, runs);
    g_autofree char *receipt = slurm_submit(&request, error);
    if (receipt)
        fputs(receipt, stdout);
    return receipt;
}

typedef struct {
    Notes *notes;
    Interrupt interrupt;
    Progress progress;
} RunFeedback;

/* Training is the last check of the inputs. Until it ends, Ctrl-C has nothing to save. */
static void show_progress(void *context, size_t done, size_t total)
{
    RunFeedback *feedback = context;
    if (done == 0) {
        notes_release(feedback->notes);
        interrupt_watch(&feedback->interrupt);
    }
    progress_show(&feedback->progress, done, total);
}

static bool simulate(const Experiment *experiment, RunRequest request, Notes *notes, GError **error)
{
    RunFeedback feedback = {.notes = notes};
    request.cancel = &feedback.interrupt.raised;
    request.progress = show_progress;
    request.context = &feedback;
    progress_say("training the predictors");
    const bool finished = experiment_run(experiment, &request, notes, error);
    interrupt_clear(&feedback.interrupt);
    return finished;
}

static bool is_default_study(const StudyFlags *flags, const char *path)
{
    for (StudyList list = 0; list < LIST_COUNT; list++)
        if (flags->lists[list])
            return false;
    return !path && !flags->settings[SETTING_CARBON] && !flags->settings[SETTING_PRICE];
}

/* Of any other study, a file or a pipe gets just what `report` prints, as scripts expect. */
static ReportKind choose_report(const StudyFlags *flags, const char *path)
{
    if (is_default_study(flags, path))
        return REPORT_FIRST;
    return isatty(STDOUT_FILENO) ? REPORT_FINDING : REPORT_TABLE;
}

static bool print_whole(const ReportFlags *flags, const StudyPlan *plan, Notes *notes,
                        GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    const bool written = report_flags_write(flags, plan, text, notes, error);
    return command_emit(NULL, text, written ? error : NULL) && written;
}

static bool run(Invocation *call, GError **error)
{
    g_auto(GStrv) typed = g_strdupv(call->arguments);
    RunFlags flags = {0};
    const char *const *operands = parse_flags(call, &flags, error);
    RunRequest request;
    SheetFormat format = SHEET_TEXT;
    if (!operands || !check_slurm(&flags, error) ||
        !sheet_format_read(flags.report.format, &format, error) ||
        !study_flags_read_request(&flags.study, &request, error))
        return false;
    flags.report.database = request.database;
    if (!check_report(&flags, error))
        return false;
    g_autoptr(Study) study = study_flags_read(&flags.study, operands[0], error);
    if (!study || (!flags.print_study && !store_check(request.database, error)))
        return false;
    notes_hold(call->notes);
    g_autoptr(Experiment) experiment = experiment_prepare(study, call->notes, error);
    if (!experiment || !check_metrics(flags.report.metrics, experiment, error) ||
        !command_check_out(flags.report.out, error))
        return false;
    if (flags.print_study || flags.slurm)
        notes_release(call->notes);

    if (flags.print_study) {
        g_autofree char *file = experiment_print(experiment, true);
        puts(file);
        return true;
    }
    if (flags.slurm)
        return submit(&flags, typed, request.database, experiment->plan.count, error);
    if (!simulate(experiment, request, call->notes, error))
        return false;
    if (request.shard_count > 1) {
        printf("Shard %s is in %s. Join the shards with `joulesim merge`.\n", flags.study.shard,
               request.database);
        return true;
    }
    if (format != SHEET_TEXT || shapes_report(&flags.report))
        return print_whole(&flags.report, &experiment->plan, call->notes, error);
    g_autoptr(GString) table = report_text(request.database, &experiment->plan,
                                           choose_report(&flags.study, operands[0]), error);
    return table && command_emit(NULL, table, error);
}

const Command RUN_COMMAND = {
    .name = "run",
    .operands = "[STUDY.json | training]",
    .summary = "simulate a study, store its runs and print the comparison",
    .example =
        "joulesim run\n"
        "joulesim run training\n"
        "joulesim run --print-study > mine.json\n"
        "joulesim run --cluster lab.json --trace jobs.csv --policy first-fit --policy balanced",
    .max_operands = 1,
    .run = run,
};
