/* No input is overwritten, no output is left cut, and work that is too big is refused. */
#include "sim/setup/policy_setup.h"
#include "tests/support/support.h"

#include <string.h>

SUITE(outputs);

#define RUN "joulesim run --policy first-fit --predictor oracle "

Test(outputs, no_command_overwrites_its_input_by_any_path)
{
    static const char *const COMMANDS[] = {
        "evaluate t.csv --model mean --predictions t.csv",
        "evaluate t.csv --model mean --out ./t.csv",
        "train t.csv --model mean --out soft.csv",
        "train soft.csv --model mean --out hard.csv",
        "predict m.json t.csv --out t.csv",
        "predict m.json t.csv --out m.json",
        "select t.csv --out t.csv",
        "profile import t.csv --replace --out t.csv",
        "trace convert j.csv --out \"$PWD/j.csv\"",
        "trace stats - --out j.csv <j.csv",
        "trace generate --profiles t.csv --out t.csv",
        "trace convert slurm.conf --out nodes.conf",
        "profile show t.csv --out t.csv",
        "advise j.csv --cluster slurm.conf --out j.csv",
    };
    write_file("j.csv", "job_id,submit_s,duration_s\na,0,1\n");
    write_file("slurm.conf", "Include nodes.conf\n");
    write_file("nodes.conf", "NodeName=n Gres=gpu:t4:1\nPartitionName=p Nodes=n Default=YES\n");
    g_free(shell_ok(
        "joulesim profile show builtin --format csv --out t.csv && ln -s t.csv soft.csv && "
        "ln t.csv hard.csv && joulesim train t.csv --model mean --out m.json && "
        "cksum *.csv m.json >before"));
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++)
        shell_refused(1, "is an input of this command", "joulesim %s", COMMANDS[i]);
    shell_refused(2, "name one file", "joulesim evaluate t.csv --out x --predictions ./x");
    g_free(shell_ok("cksum *.csv m.json | cmp - before"));
}

Test(outputs, a_link_is_written_through_and_never_replaced)
{
    const char *write = "joulesim trace generate --jobs 1 --out";
    shell_refused(1, "is a link to no file", "ln -s j.csv link && %s link", write);
    g_free(shell_ok("touch j.csv && %s link && test -L link && test -s j.csv", write));
    shell_refused(1, "the name of the output is empty", "%s ''", write);
}

Test(outputs, a_figure_is_whole_or_absent)
{
    g_free(shell_ok(RUN "--trace generate:jobs=9 --seeds 1 && joulesim report --figures whole"));
    g_autoptr(Outcome) outcome = shell("ulimit -f 12; joulesim report --figures cut >/dev/null");
    cr_assert_eq(outcome->status, 1);
    assert_contains(outcome->err, ".svg: cannot be written");
    g_free(shell_ok("cd cut && for file in *; do cmp $file ../whole/$file || exit; done"));
}

Test(outputs, results_cut_within_a_page_are_refused)
{
    g_free(shell_ok(RUN "--trace generate:jobs=9 --seeds 1 && truncate -s -4096 results.db"));
    shell_refused(1, "results.db is truncated", "joulesim report");
    shell_refused(1, "results.db is truncated", "joulesim merge all.db results.db");
}

Test(outputs, explain_prints_no_control_character)
{
    write_file("j.csv", "job_id,submit_s,duration_s,gpus\n\033[2Ja\xc2\x9b,0,5,2\nb\033c,1,5,2\n");
    write_file(
        "c.json",
        "{\"nodes\": [{\"name\": \"\\u001bx\", \"count\": 1, \"device\": \"t4\", \"gpus\": 2}]}");
    g_autofree char *out = shell_ok(RUN "--trace j.csv --cluster c.json && "
                                        "joulesim explain --run 1 --job '\033[2Ja\xc2\x9b' && "
                                        "joulesim explain --run 1 --job 'b\033c'");
    assert_contains(out, "Job b c of run 1");
    cr_assert(!strchr(out, '\033') && !strstr(out, "\xc2\x9b"));
}

Test(outputs, a_header_past_the_limit_is_called_so)
{
    g_free(
        shell_ok("(printf job_id,submit_s,duration_s,; seq -s, -f c%%g 5000; echo a,0,1) >j.csv"));
    shell_refused(1, "j.csv:1: the row has over 4096 cells", "joulesim trace stats j.csv");
}

/* The address sanitizer cannot start under a limit on the address space. */
#ifndef __SANITIZE_ADDRESS__
Test(outputs, work_too_big_for_the_memory_is_refused_in_our_words)
{
    const char *limit = "ulimit -v 200000; export OMP_NUM_THREADS=1;";
    shell_refused(1, "50000000 jobs need over", "%s " RUN "--trace generate:jobs=50000000", limit);
    g_free(shell_ok("head -c 10000000 /dev/zero | gzip -1 >part && "
                    "for i in $(seq 30); do cat part; done >j.gz"));
    shell_refused(1, "too much for the memory", "%s joulesim trace stats j.gz", limit);
    shell_refused(1, "too much for the memory", "%s gzip -dc j.gz | joulesim trace stats -", limit);

    shell_refused(1, "joulesim: out of memory",
                  "%s " RUN "--seeds 1 --trace generate:jobs=9 --trace generate:jobs=1600000",
                  limit);
    cr_assert_eq(query_number("results.db", "SELECT sum(jobs) FROM runs"), 9);
}

Test(outputs, threads_leave_a_limit_on_addresses_to_the_work)
{
    g_free(shell_ok("ulimit -s 8192; ulimit -v 300000; " RUN "--threads 4 --seeds 4 "
                    "--summary-only --trace generate:jobs=200000"));
}
#endif

Test(outputs, no_output_replaces_stored_results)
{
    g_free(shell_ok("joulesim run --trace generate:jobs=9 --predictor oracle --seeds 1"));
    shell_refused(1, "is a database", "joulesim trace generate --out results.db");
    cr_assert_gt(query_number("results.db", "SELECT count(*) FROM runs"), 0);
}

Test(outputs, an_output_that_cannot_be_written_is_a_failure)
{
    static const char *const COMMANDS[] = {"--help", "--version", "run --help", "help trace stats",
                                           "list"};
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++)
        shell_refused(1, "cannot write the output: No space", "joulesim %s >/dev/full",
                      COMMANDS[i]);
}

Test(outputs, a_model_can_go_to_stdout_alone)
{
#define TRAIN "joulesim train builtin --model mean "
    g_autoptr(Outcome) outcome = shell(TRAIN "--out m.json >/dev/null 2>&1 && " TRAIN
                                             "--out - | cmp - m.json && test ! -e ./-");
    cr_assert_eq(outcome->status, 0);
    assert_contains(outcome->err, "The model has seen these rows");
    shell_refused(2, "both name stdout", TRAIN "--out - --predictions -");
}

Test(outputs, run_knows_beforehand_each_metric_that_a_built_in_policy_reports)
{
    write_file("j.csv", "job_id,submit_s,duration_s,recorded_wait_s\na,0,1,0\n");
    write_file("carbon.csv", "time_s,g_per_kwh\n0,100\n999999,100\n");
    g_autoptr(GString) run = g_string_new("joulesim run --trace j.csv --predictor oracle "
                                          "--carbon carbon.csv");
    for (const JoulesimPolicy *const *each = policy_builtins(); *each; each++)
        g_string_append_printf(run, " --policy %s", (*each)->name);
    g_autofree char *table =
        shell_ok("%s >/dev/null && %s --format csv --metrics \"$(sqlite3 results.db "
                 "'SELECT group_concat(DISTINCT name) FROM policy_metrics')\"",
                 run->str, run->str);
    assert_contains(table, ",late_jobs,");
}
