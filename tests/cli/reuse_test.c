/* What a study works out once, and what it lets go of and reads again. */
#include "experiments/store/belief_rows.h"
#include "tests/support/support.h"

SUITE(reuse);

#define RUN "joulesim run --trace generate:jobs=60 --seeds 1 --policy min-energy "

static void write_sweep(const char *sweep)
{
    g_autofree char *study = g_strdup_printf("{\"sweep\": {%s}}", sweep);
    write_file("s.json", study);
}

Test(reuse, a_predictor_is_trained_once_for_the_same_inputs)
{
    write_sweep(
        "\"cluster.devices.k40c.idle_w\": [15, 25], \"cluster.nodes.kepler.count\": [2, 3]");
    g_free(shell_ok(RUN "s.json --predictor learned --predictor learned:estimates=exact "
                        "--predictor online:prior=learned"));
    cr_assert_eq(query_number("results.db", "SELECT count(*) FROM belief"), 1);
    g_free(shell_ok(RUN "--predictor learned:folds=2 --predictor learned:folds=2,seed=2"));
    cr_assert_eq(query_number("results.db", "SELECT count(*) FROM belief"), 3);
    g_free(shell_ok("joulesim merge all.db results.db"));
    cr_assert_eq(query_number("all.db", "SELECT count(*) FROM belief"), 3);
}

#define LEARNED RUN "--predictor learned:folds=2 "

static const char ENERGIES[] = "SELECT count(DISTINCT energy_j) FROM runs";

/* Stores what no training would give, as training would store it. */
static void forge_belief(void)
{
    g_autoptr(Database) database = database_connect("results.db", DATABASE_WRITE, NULL);
    g_autoptr(KeptBeliefs) kept = kept_beliefs_create();
    g_autoptr(KeptBeliefs) forged = kept_beliefs_create();
    belief_rows_read(database, kept);
    cr_assert_eq(kept->each->len, 1);
    const KeptBelief *belief = kept->each->pdata[0];
    const size_t length = g_bytes_get_size(belief->figures);
    kept_beliefs_add(forged, belief->key, g_bytes_new_take(g_malloc0(length), length), "kept\n");
    belief_rows_add(database, forged);
}

Test(reuse, a_stored_belief_is_what_later_runs_act_on)
{
    g_free(shell_ok(LEARNED "--name trained; " LEARNED "--name recalled"));
    cr_assert_eq(query_number("results.db", ENERGIES), 1);
    g_free(shell_ok("joulesim explain --run 1 --job 1"));

    /* Believing nothing, explain cannot give the stored result: so it did not train again. */
    forge_belief();
    shell_refused(1, "cannot explain run 1", "joulesim explain --run 1 --job 1");
    g_autoptr(Outcome) noted = shell(LEARNED "--name noted");
    assert_contains(noted->err, "kept");
}

Test(reuse, a_damaged_or_foreign_belief_is_trained_again_and_replaced)
{
    static const char *const DAMAGE[] = {
        "figures = zeroblob(length(figures))",
        "figures = substr(figures, 9)",
        "figures = x'00'",
        "figures = NULL",
        "notes = 'wrong'",
        "build = 'other'",
    };
    g_free(shell_ok(LEARNED "--threads 1; sqlite3 results.db '.dump belief' >whole.sql"));
    for (size_t i = 0; i < G_N_ELEMENTS(DAMAGE); i++) {
        g_free(shell_ok("sqlite3 results.db \"UPDATE belief SET %s\"", DAMAGE[i]));
        g_free(shell_ok("joulesim explain --run 1 --job 1"));
        g_free(shell_ok(LEARNED "--threads 1 --name s%zu", i));
        g_free(shell_ok("sqlite3 results.db '.dump belief' | cmp - whole.sql"));
    }
    cr_assert_eq(query_number("results.db", ENERGIES), 1);
}

/* And that no two have the same figures, before their checksums. */
static void assert_beliefs(double count)
{
    cr_assert_eq(query_number("results.db", "SELECT count(DISTINCT substr(figures, 1, "
                                            "length(figures) - 16)) FROM belief"),
                 count);
    cr_assert_eq(query_number("results.db", "SELECT count(*) FROM belief"), count);
}

static void write_table(void)
{
    write_file("p.csv", "app,device,core_mhz,time_s,power_w,source\n"
                        "a,k40c,745,10,100,modelled\n"
                        "a,c2075,575,20,90,modelled\n"
                        "b,k40c,745,30,120,modelled\n");
}

Test(reuse, a_changed_table_is_trained_on_again)
{
    write_table();
    g_free(shell_ok(LEARNED "--profiles p.csv"));
    g_free(shell_ok(LEARNED "--profiles p.csv --name again"));
    assert_beliefs(1);
    g_free(shell_ok("sed -i s/120/121/ p.csv; " LEARNED "--profiles p.csv"));
    assert_beliefs(2);
}

Test(reuse, specs_that_share_a_belief_do_not_quote_each_other)
{
    write_table();
    g_free(shell_ok(RUN "--profiles p.csv --predictor learned:profiled=c2075,label=first"));
    g_autoptr(Outcome) second = shell(RUN "--profiles p.csv --predictor learned:profiled=c2075");
    assert_contains(second->err, "learned:profiled=c2075 knows nothing");
    assert_beliefs(1);
}

Test(reuse, processes_that_train_at_once_keep_one_belief)
{
    g_free(shell_ok(LEARNED "--name a >a.txt & " LEARNED "--name b && wait $! && " LEARNED
                            "--name c"));
    assert_beliefs(1);
    cr_assert_eq(query_number("results.db", "SELECT count(*) FROM runs"), 3);
    cr_assert_eq(query_number("results.db", ENERGIES), 1);
}

#define LARGE "joulesim run --predictor oracle --policy first-fit:queue=fcfs --summary-only "

Test(reuse, traces_that_are_read_again_give_the_runs_that_they_give_alone)
{
    g_free(shell_ok("joulesim trace generate --jobs 130000 --apps none >t.csv"));
    g_free(shell_ok(LARGE
                    "--name both --windows 2 --trace t.csv:load=0.5 --trace t.csv:load=0.8; " LARGE
                    "--name one --windows 2 --trace t.csv:load=0.8"));
    cr_assert_eq(query_number("results.db", "SELECT count(*) FROM runs a JOIN runs b USING (trace, "
                                            "seed, energy_j, identity) WHERE a.study < b.study"),
                 2);
    g_free(shell_ok("cat t.csv | " LARGE "--trace t.csv --trace /dev/stdin --name piped"));
    cr_assert_eq(query_number("results.db",
                              "SELECT count(DISTINCT energy_j) FROM runs WHERE study = 'piped'"),
                 1);
}
