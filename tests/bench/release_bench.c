/* Realistic work, as whole commands, beside release 1.0.0. To time another case, add a row. */
#include "tests/bench/contest.h"
#include "tests/bench/scratch.h"

#include <glib.h>

#define RUN_BY(program) program " run --db $me.db --summary-only --threads 1 "
#define RUN RUN_BY("program") "--predictor oracle "
#define RELEASE_RUN RUN_BY("\"$JOULESIM_RELEASE\"") "--predictor oracle "
#define FCFS(jobs)                                                                                 \
    "--cluster plain-1024.json --trace plain-" jobs "-1024.csv --policy first-fit:queue=fcfs "

/* Seeds repeat the simulation of a file that is read once, so that reading hides little of it. */
#define BACKLOG(cluster, policy, jobs, seeds)                                                      \
    .inputs = cluster " backlog-" #jobs ".csv plain-1024.json plain-100000-1024.csv",              \
    .command = RUN "--cluster " cluster " --trace backlog-" #jobs ".csv --policy " policy          \
                   " --seeds " #seeds,                                                             \
    .yardstick = RELEASE_RUN FCFS("100000") "--seeds 30", .times = (jobs) * (seeds) / 3e6,         \
    .most_cost = 8

#define ON_GROUPS(cluster, policy)                                                                 \
    RUN "--cluster " cluster ".json --trace generated-50000-0.7-groups-10.csv --policy " policy
#define GROUPS(name, policy)                                                                       \
    .inputs =                                                                                      \
        "groups-10.json " name "-10.json " name "-1000.json generated-50000-0.7-groups-10.csv",    \
    .command = ON_GROUPS(name "-1000", policy), .yardstick = ON_GROUPS(name "-10", policy),        \
    .most_cost = 3

#define REPORT(runs) "program report --db runs-" runs ".db --format csv >$me.txt"
#define COLUMNS_OF(list) "sqlite3 :memory: \".import --csv $me.txt t\" 'SELECT " list " FROM t'"
#define REPORTED COLUMNS_OF("policy, energy_j, saving_pct")

#define EVALUATE(groups) "program evaluate --threads 1 --format csv >$me.txt apps-" groups ".csv "
#define EVALUATED COLUMNS_OF("device, mean_error_pct, worst_error_pct, rmse_w")

#define LEARN                                                                                      \
    RUN_BY("program")                                                                              \
    "--cluster measured.json --profiles apps-300.csv --trace generate --seeds 1 "                  \
    "--policy min-energy --predictor learned "

#define LOADS(count) RUN FCFS("1000000") "loads-" count ".json"

#define HOLD "--trace generate:jobs=20000 --seeds 1 --policy ./holder.so 2>$me.txt"
#define BLAMED "grep -os \"policy 'holder'\" $me.txt | uniq | grep ."

static const Contest OLD_WORK[] = {
    {"first-fit, 60,000 Alibaba pods", "alibaba.json alibaba-60000.csv", .needs_data = true,
     .command = RUN "--cluster alibaba.json --trace alibaba-60000.csv --policy first-fit",
     .least_gain = 15},
    {"backlog, capped / 1.0.0's FCFS", BACKLOG("capped.json", "first-fit", 100000, 3)},
    {"backlog, capped, hosts / FCFS", BACKLOG("capped_hosts.json", "first-fit", 20000, 3)},
    {"backlog, capped, sleep / FCFS",
     BACKLOG("capped_sleep.json", "first-fit:sleep_after_s=60", 20000, 1)},
    {"backlog, CPU-short / 1.0.0's FCFS", BACKLOG("few_cpus.json", "first-fit", 100000, 3)},
    {"overloaded, shares and memory", "shares.json shares-30000.csv",
     .command = RUN "--cluster shares.json --trace shares-30000.csv --policy first-fit"},
    {"defer, 100 sleeping nodes", "sleepy.json generated-50000-0.7-sleepy.csv", .needs_data = true,
     .command = RUN "--cluster sleepy.json --trace generated-50000-0.7-sleepy.csv "
                    "--policy defer:sleep_after_s=60 --start 2023-06-05 "
                    "--carbon \"$JOULESIM_DATA/grid/germany-carbon-2023.csv\"",
     .least_gain = 5},
    {"1,000 groups / 10, first-fit", GROUPS("groups", "first-fit")},
    {"1,000 groups / 10, min-energy", GROUPS("groups", "min-energy")},
    {"1,000 groups / 10, balanced", GROUPS("groups", "balanced")},
    {"1,000 groups / 10, random", GROUPS("groups", "random")},
    {"1,000 unlike / 10, min-energy", GROUPS("unlike", "min-energy")},
    {"report, 1,000 runs", "runs-1000.db", .command = REPORT("1000"), .answer = REPORTED},
    {"report, 10,000 runs / 10x1,000", "runs-1000.db runs-10000.db", .command = REPORT("10000"),
     .answer = REPORTED, .yardstick = REPORT("1000"), .times = 10, .most_cost = 1.5},
    {"report, 30,000 runs / 3x10,000", "runs-10000.db runs-30000.db", .command = REPORT("30000"),
     .answer = REPORTED, .yardstick = REPORT("10000"), .times = 3, .most_cost = 1.5},
    {"evaluate, 30 groups", "apps-30.csv", .needs_data = true, .command = EVALUATE("30"),
     .answer = EVALUATED, .least_gain = 3},
    {"evaluate, 100 groups", "apps-100.csv", .needs_data = true, .command = EVALUATE("100"),
     .answer = EVALUATED, .least_gain = 3},
    {"evaluate, 300 groups, one GPU", "apps-300-p100.csv", .needs_data = true,
     .command = EVALUATE("300-p100"), .answer = EVALUATED, .least_gain = 3},
    {"10 folds, 300 groups / 3x100", "apps-100.csv apps-300.csv", .needs_data = true,
     .is_new = true, .command = EVALUATE("300") "--folds 10",
     .yardstick = EVALUATE("100") "--folds 10", .times = 3, .most_cost = 1.5},
    {"learned, 300 applications", "measured.json apps-300.csv", .needs_data = true,
     .command = LEARN, .least_gain = 5},
    {"learned, 4 idle_w / 1", "measured.json apps-300.csv idle-4.json", .needs_data = true,
     .command = LEARN "idle-4.json", .yardstick = LEARN, .limit_s = 10, .most_cost = 1.5},
    {"learned, explain / run", "measured.json apps-300.csv", .needs_data = true, .prepare = LEARN,
     .command = "program explain --db $me.db --run 1 --job 1", .is_new = true, .yardstick = LEARN,
     .most_cost = 0.5},
    {"MiB, 10 loads / 1", "plain-1024.json plain-1000000-1024.csv loads-1.json loads-10.json",
     .command = LOADS("10"), .yardstick = LOADS("1"), .gauge = GAUGE_PEAK_MIB, .is_long = true,
     .most_cost = 2},
    {"MiB, 40 loads / 10", "plain-1024.json plain-1000000-1024.csv loads-10.json loads-40.json",
     .command = LOADS("40"), .yardstick = LOADS("10"), .gauge = GAUGE_PEAK_MIB, .is_long = true,
     .limit_mib = 2000, .most_cost = 1.1},
    {"holding plug-in, wall to warning", "holder.so", .is_new = true, .gauge = GAUGE_WALL_S,
     .command =
         RUN_BY("\"$JOULESIM\"") "--predictor oracle " HOLD " & while kill -0 $! && ! " BLAMED
                                 "; do sleep 0.02; done; kill -KILL $!; " BLAMED,
     .most_s = 2},
    {"holding plug-in, to failure", "holder.so",
     .command = RUN HOLD "; status=$?; test $status = 1 || exit $status", .answer = BLAMED,
     .is_long = true, .most_s = 2},
};

/* Storing jobs would add the same to both sides, and flatter the cost. */
#define SITE(cluster, trace, policy) "--cluster " cluster " --trace " trace " --policy " policy
#define AGAINST_EASY(trace, cluster, policy)                                                       \
    "site.conf site.json " trace,                                                                  \
        .is_new = true,                                                                            \
        .command =                                                                                 \
            RUN_BY("program") "--predictor oracle:estimates=user " SITE(cluster, trace, policy),   \
        .yardstick = RUN_BY("\"$JOULESIM_RELEASE\"") "--predictor oracle:estimates=user " SITE(    \
            "site.json", trace, "first-fit")

/* Thousands of jobs run, and wide ones wait for a node to empty. */
#define PODS(load, policy) RUN SITE("alibaba.json", "alibaba-60000.csv" load, policy)
#define ON_PODS(load, policy)                                                                      \
    "alibaba.json alibaba-60000.csv", .needs_data = true, .is_new = true,                          \
                                      .command = PODS(load, policy),                               \
                                      .yardstick = PODS(load, "first-fit")

/* An overloaded queue is the slow case: a change of belief must reach every job that waits. */
#define LEARNING(queue, load, predictor)                                                           \
    RUN_BY("program")                                                                              \
    "training --seeds 1 --trace generate:jobs=100000,load=" load                                   \
    " --policy min-energy:queue=" queue " --predictor " predictor
#define AGAINST_CONSTANT(queue, load)                                                              \
    "", .is_new = true, .command = LEARNING(queue, load, "online:estimates=history"),              \
        .yardstick = LEARNING(queue, load, "constant"), .most_cost = 3

#define SWEEP RUN "--trace generate:jobs=20000 --policy first-fit --policy min-energy --seeds 50 "

static const Contest NEW_WORK[] = {
    {"slurm, load 0.85 / easy", AGAINST_EASY("site-300000-0.85-any.csv", "site.conf", "slurm")},
    {"slurm, compact jobs / easy",
     AGAINST_EASY("site-300000-0.85-fewest.csv", "site.conf", "slurm")},
    {"slurm, load 0.95 / easy", AGAINST_EASY("site-300000-0.95-any.csv", "site.conf", "slurm")},
    {"slurm, load 1.02 / easy", AGAINST_EASY("site-100000-1.02-any.csv", "site.conf", "slurm"),
     .most_cost = 20},
    {"srtf, load 1.02 / easy",
     AGAINST_EASY("site-100000-1.02-any.csv", "site.json", "first-fit:queue=srtf")},
    {"las, 60,000 pods / easy", ON_PODS("", "first-fit:queue=las")},
    {"las, pods at load 1.3 / easy", ON_PODS(":load=1.3", "first-fit:queue=las")},
    {"slurm, pods at load 1.3 / easy", ON_PODS(":load=1.3", "slurm")},
    {"fgd, fill / million FCFS", "plain-1024.json plain-1000000-1024.csv", .needs_data = true,
     .is_new = true,
     .command = RUN "--cluster \"$JOULESIM_DATA/traces/alibaba-nodes.csv\" --seeds 1 "
                    "--trace \"$JOULESIM_DATA/traces/alibaba-pods.csv:cpu_jobs=all,fill=1.3\" "
                    "--policy fgd:mix=trace",
     .yardstick = RELEASE_RUN FCFS("1000000")},
    {"online, load 0.7 / constant", AGAINST_CONSTANT("easy", "0.7")},
    {"online, overloaded sjf / constant", AGAINST_CONSTANT("sjf", "1.5")},
    {"wall, two threads / one", "", .is_new = true, .command = SWEEP "--threads 2",
     .yardstick = SWEEP, .gauge = GAUGE_WALL_S},
};

static void run_all(const char *title, const Contest *contests, size_t count)
{
    contest_print_heading(title);
    for (const Contest *contest = contests; contest < contests + count; contest++)
        if (scratch_picks(contest->name))
            contest_run(contest);
}

int main(void)
{
    if (!scratch_enter())
        return 0;
    run_all("Processor s", OLD_WORK, G_N_ELEMENTS(OLD_WORK));
    run_all("What the release lacks", NEW_WORK, G_N_ELEMENTS(NEW_WORK));
    scratch_leave();
    return 0;
}
