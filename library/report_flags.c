#include "library/report_flags.h"

#include "base/output.h"
#include "base/suggest.h"
#include "experiments/report/comparison/breakdown.h"
#include "experiments/report/figures/choose.h"
#include "experiments/report/page.h"

#include <limits.h>

typedef struct {
    const char *database;
    ComparisonFilter filter;
    TableOptions table;
    unsigned grouping; /* with --by */
    FigureOptions figures;
    FigureFormat figure_format;
} ReportRequest;

GOptionEntry *report_flags_list(ReportFlags *flags)
{
    const GOptionEntry entries[] = {
        FLAG_DB(&flags->database),
        FLAG_TEXT("study", &flags->study, "NAME", "Which study (the latest)"),
        FLAG_FORMAT(&flags->format),
        FLAG_OUT(&flags->out),
        FLAG_METRICS(&flags->metrics),
        FLAG_SWITCH("changes", &flags->changes,
                    "Follow each metric with its change against the baseline"),
        FLAG_TEXT("by", &flags->by, GROUPING_NAMES,
                  "Split waits and turnarounds by job size or user"),
        FLAG_TEXT("baseline", &flags->baseline[FACTOR_POLICY], "SPEC",
                  "The policy to compare with (the first)"),
        FLAG_TEXT("baseline-predictor", &flags->baseline[FACTOR_PREDICTOR], "SPEC",
                  "The baseline's predictor"),
        FLAG_TEXT("baseline-cluster", &flags->baseline[FACTOR_CLUSTER], "NAME",
                  "Compare every cluster with this one"),
        FLAG_LIST("cluster", &flags->only[FACTOR_CLUSTER], "NAME",
                  "Show only this cluster; repeatable"),
        FLAG_LIST("trace", &flags->only[FACTOR_TRACE], "SPEC", "Show only this trace; repeatable"),
        FLAG_LIST("policy", &flags->only[FACTOR_POLICY], "SPEC",
                  "Show only this policy; repeatable"),
        FLAG_LIST("predictor", &flags->only[FACTOR_PREDICTOR], "SPEC",
                  "Show only this predictor; repeatable"),
        FLAG_FIGURES(&flags->figures),
        FLAG_FIGURE_FORMAT(&flags->figure_format),
        FLAG_TEXT("run", &flags->run, "ID", "The run_id to draw in detail (the thriftiest)"),
        {0},
    };
    return flags_join(entries, NULL);
}

/* The database may be yet to be made. */
static bool would_overwrite(const char *out, const char *database)
{
    g_autofree char *out_path = g_canonicalize_filename(out, NULL);
    g_autofree char *database_path = g_canonicalize_filename(database, NULL);
    return !names_stdout(out) &&
           (g_str_equal(out_path, database_path) || is_same_file(out, database));
}

static bool read_request(const ReportFlags *flags, ReportRequest *request, GError **error)
{
    request->database = flags->database ? flags->database : DEFAULT_DATABASE;
    request->table = (TableOptions){.metrics = flags->metrics, .changes = flags->changes};
    for (Factor factor = 0; factor < FACTOR_COUNT; factor++) {
        request->filter.only[factor] = (const char *const *)flags->only[factor];
        request->filter.baseline[factor] = flags->baseline[factor];
    }
    unsigned run_id = 0;
    if (!sheet_format_read(flags->format, &request->table.format, error) ||
        !word_choose(flags->by, GROUPING_NAMES, "grouping", &request->grouping, error) ||
        !figure_format_read(flags->figure_format, &request->figure_format, error) ||
        !flag_count("--run", flags->run, 1, UINT_MAX, &run_id, error))
        return false;
    request->figures = (FigureOptions){flags->metrics, run_id};

    if (flags->by && flags->changes)
        return fail_usage(error, "--by shows no changes; leave out --changes");
    if (flags->figure_format && !flags->figures)
        return fail_usage(error, "--figure-format needs --figures DIR");
    if (flags->run && !flags->figures && request->table.format != SHEET_HTML)
        return fail_usage(error, "--run chooses what to draw; add --figures DIR or --format html");
    if (flags->out && would_overwrite(flags->out, request->database))
        return fail_usage(error, "--out would overwrite the results in %s; name another file",
                          request->database);
    return true;
}

bool report_flags_check(const ReportFlags *flags, GError **error)
{
    return read_request(flags, &(ReportRequest){0}, error);
}

static bool save_figures(const GPtrArray *figures, const char *directory, FigureFormat format,
                         Notes *notes, GError **error)
{
    for (size_t i = 0; i < figures->len; i++)
        if (!figure_save(figures->pdata[i], directory, format, error))
            return false;
    notes_add(notes, "drew %u figure%s in %s", figures->len, figures->len == 1 ? "" : "s",
              directory);
    return true;
}

static bool deliver(const GString *document, const char *path, GString *text, GError **error)
{
    if (path && !names_stdout(path))
        return output_write(path, document->str, document->len, error);
    g_string_append_len(text, document->str, (gssize)document->len);
    return true;
}

static bool write_report(Results *results, const Comparison *comparison, const ReportFlags *flags,
                         const ReportRequest *request, GString *text, Notes *notes, GError **error)
{
    g_autoptr(Sheet) table =
        flags->by ? breakdown_table(results_database(results), comparison,
                                    (Grouping)request->grouping, &request->table, error)
                  : comparison_table(comparison, &request->table, error);
    if (!table)
        return false;
    bool page = request->table.format == SHEET_HTML;
    g_autoptr(GPtrArray) figures = NULL;
    if (page || flags->figures) {
        figures = figures_choose(results, comparison, &request->figures, notes, error);
        if (!figures)
            return false;
    }
    g_autoptr(GString) out =
        page ? page_render(results, comparison, table, figures, &request->figures, notes, error)
             : sheet_render(table, request->table.format);
    return out && deliver(out, flags->out, text, error) &&
           (!flags->figures ||
            save_figures(figures, flags->figures, request->figure_format, notes, error));
}

bool report_flags_write(const ReportFlags *flags, const StudyPlan *plan, GString *text,
                        Notes *notes, GError **error)
{
    ReportRequest request = {0};
    if (!read_request(flags, &request, error))
        return false;
    g_autoptr(Results) results = results_open(request.database, error);
    if (!results)
        return false;
    const StoredStudy *study =
        plan ? results_of_plan(results, plan, error) : results_study(results, flags->study, error);
    if (!study)
        return false;
    g_autoptr(Comparison) comparison = comparison_create(study, &request.filter, error);
    return comparison && write_report(results, comparison, flags, &request, text, notes, error);
}
