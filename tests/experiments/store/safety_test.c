#include "experiments/store/merge.h"
#include "experiments/store/results.h"
#include "tests/support/sample_runs.h"
#include "tests/support/small_study.h"
#include "tests/support/support.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

SUITE(store_safety);

static void assert_refused_untouched(const char *path, const char *message)
{
    g_autofree char *before = shell_ok("cksum %s; ls", path);
    const StudyPlan plan = sample_plan("s", 1);
    GError *errors[4] = {0};
    MergeCounts counts;
    cr_assert_null(store_open(path, &plan, NULL, &errors[0]));
    cr_assert_null(results_open(path, &errors[1]));
    cr_assert_not(
        merge_results(path, (const char *[]){"good.db", NULL}, &counts, NULL, &errors[2]));
    cr_assert_not(merge_results("out.db", (const char *[]){"good.db", path, NULL}, &counts, NULL,
                                &errors[3]));
    for (size_t i = 0; i < G_N_ELEMENTS(errors); i++) {
        assert_error(errors[i], message);
        g_error_free(errors[i]);
    }
    g_autofree char *after = shell_ok("cksum %s; ls", path);
    cr_assert_str_eq(after, before);
}

Test(store_safety, other_files_are_refused_untouched)
{
    const StudyPlan plan = sample_plan("s", 1);
    sample_store("good.db", &plan, 0, 1, 4);
    sample_store("newer.db", &plan, 0, 1, 4);
    sql_execute("newer.db", "PRAGMA user_version = 999");
    sql_execute("theirs.db", "PRAGMA user_version = 1; CREATE TABLE runs (x)");
    sql_execute("logged.db", "PRAGMA journal_mode = WAL; CREATE TABLE notes (x)");
    /* Copies taken in mid-use are what a crash leaves. */
    g_free(shell_ok("sqlite3 live.db 'PRAGMA journal_mode = WAL; CREATE TABLE notes (x)' "
                    "'.shell cp live.db crashed.db; cp live.db-wal crashed.db-wal'"));
    write_file("trace.csv", "job_id,submit_s\n");
    write_file("byte", "x");
    g_free(shell_ok("head -c 20000 good.db >cut.db"));

    assert_refused_untouched("newer.db", "newer joulesim");
    assert_refused_untouched("theirs.db", "another program's");
    assert_refused_untouched("logged.db", "another program's");
    assert_refused_untouched("crashed.db", "another program's");
    assert_refused_untouched("trace.csv", "not a database");
    assert_refused_untouched("byte", "not a database");
    assert_refused_untouched("cut.db", "may be damaged");
}

Test(store_safety, a_path_that_cannot_be_written_is_refused_at_once)
{
    static const char *const CASES[][2] = {
        {"absent/r.db", "No such file or directory"},
        {"plain/r.db", "Not a directory"},
        {".", "not a plain file"},
        {"", "no name"},
    };
    write_file("plain", "");
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(GError) error = NULL;
        cr_assert_not(store_check(CASES[i][0], &error));
        assert_error(error, CASES[i][1]);
    }
}

/* In a child process: stores the runs that the file lacks, with a commit for each. */
static pid_t start_writer(const StudyPlan *plan, size_t jobs, rlim_t most_bytes, bool dies_there)
{
    const pid_t child = fork();
    if (child != 0)
        return child;
    signal(SIGXFSZ, dies_there ? SIG_DFL : SIG_IGN);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){most_bytes, most_bytes});
    Store *store = store_open("r.db", plan, NULL, NULL);
    bool ok = store != NULL;
    for (size_t place = 0; ok && place < plan->count; place++)
        ok = store_holds(store, place, true) ||
             (sample_save(store, plan, place, jobs, NULL) && store_flush(store, NULL));
    _exit(ok ? 0 : 1);
}

static int wait_for(pid_t child)
{
    int status = 0;
    cr_assert_eq(waitpid(child, &status, 0), child);
    return status;
}

static void assert_whole_runs(size_t jobs)
{
    cr_assert(store_check("r.db", NULL));
    assert_rows("r.db", "PRAGMA integrity_check", "ok");
    const double runs = query_number("r.db", "SELECT count(*) FROM runs");
    cr_assert_eq(query_number("r.db", "SELECT count(*) FROM jobs"), runs * (double)jobs);
    cr_assert_eq(query_number("r.db", "SELECT count(*) FROM job"), runs * (double)jobs);
}

/* A limit on the size of files fails a write as a full disk does, or kills in the middle of one. */
static void fill_up_then_resume(bool dies)
{
    const size_t jobs = 4000;
    const StudyPlan plan = sample_plan("s", 6);
    const int status = wait_for(start_writer(&plan, jobs, 1200000, dies));
    cr_assert(dies ? WIFSIGNALED(status) : WEXITSTATUS(status) == 1);
    cr_assert_eq(g_file_test("r.db-journal", G_FILE_TEST_EXISTS), dies);
    assert_whole_runs(jobs);
    const double kept = query_number("r.db", "SELECT count(*) FROM runs");
    cr_assert(kept > 0 && kept < 6, "%g", kept);

    cr_assert_eq(wait_for(start_writer(&plan, jobs, RLIM_INFINITY, false)), 0);
    assert_whole_runs(jobs);
    assert_rows("r.db", "SELECT group_concat(run_id) FROM runs", "1,2,3,4,5,6");
}

Test(store_safety, a_full_disk_loses_only_the_run_being_written)
{
    fill_up_then_resume(false);
}

Test(store_safety, a_kill_in_the_middle_of_a_write_loses_only_that_run)
{
    fill_up_then_resume(true);
}

Test(store_safety, a_half_written_file_is_read_as_it_was_and_left_as_it_is)
{
    const StudyPlan plan = sample_plan("s", 6);
    cr_assert(WIFSIGNALED(wait_for(start_writer(&plan, 4000, 1200000, true))));
    g_autofree char *before = shell_ok("cksum r.db r.db-journal");
    g_autofree char *after =
        shell_ok("mkdir tmp && export TMPDIR=$PWD/tmp && joulesim report --db r.db >table && "
                 "joulesim merge out.db r.db >counts && rmdir tmp && cksum r.db r.db-journal");
    cr_assert_str_eq(after, before);
    shell_refused(1, "a write was cut short", "TMPDIR=absent joulesim report --db r.db");

    assert_whole_runs(4000);
    g_autofree char *repaired = views_text("r.db");
    g_autofree char *merged = views_text("out.db");
    cr_assert_str_eq(merged, repaired);
    g_free(shell_ok("joulesim report --db r.db | cmp - table"));
}

Test(store_safety, reading_changes_nothing_and_needs_no_right_to_write)
{
    static const char LOOK[] = "cksum kept/*; ls -la --full-time kept/*; stat -c %y kept";
    write_small_study(".", "");
    g_free(shell_ok(
        "mkdir kept && joulesim run study.json --db 'kept/r?%%41.db' && chmod -R a-w kept"));
    g_autofree char *before = shell_ok("%s", LOOK);
    g_free(
        shell_ok("joulesim report --db kept/* && joulesim list runs --db kept/* && "
                 "joulesim explain --db kept/* --run 1 --job a && joulesim merge out.db kept/*"));
    g_autofree char *after = shell_ok("%s; chmod u+w kept", LOOK);
    cr_assert_str_eq(after, before);

    /* Root ignores permissions, so ask SQLite too. */
    g_autoptr(Results) results = results_open("kept/r?%41.db", NULL);
    g_autoptr(Database) out = database_connect("out.db", DATABASE_WRITE, NULL);
    database_attach(out, results_database(results), "shard");
    cr_assert_eq(sqlite3_db_readonly(results_database(results)->sqlite, "main"), 1);
    cr_assert_eq(sqlite3_db_readonly(out->sqlite, "shard"), 1);
}

Test(store_safety, a_kill_in_the_first_write_leaves_a_usable_file)
{
    const StudyPlan plan = sample_plan("s", 1);
    cr_assert(WIFSIGNALED(wait_for(start_writer(&plan, 4000, 100000, true))));
    sample_store("r.db", &plan, 0, 1, 4);
    assert_whole_runs(4);
}

Test(store_safety, processes_share_a_file_and_store_each_run_once)
{
    const StudyPlan plan = sample_plan("s", 12);
    const StudyPlan other = sample_plan("other", 12);
    const pid_t children[] = {
        start_writer(&plan, 40, RLIM_INFINITY, false),
        start_writer(&plan, 40, RLIM_INFINITY, false),
        start_writer(&other, 40, RLIM_INFINITY, false),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(children); i++)
        cr_assert_eq(wait_for(children[i]), 0);
    assert_whole_runs(40);
    assert_rows("r.db", "SELECT study, count(*) FROM runs GROUP BY 1", "other|12\ns|12");
}
