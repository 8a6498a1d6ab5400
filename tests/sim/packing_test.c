/* The rules that choose among nodes, worked by hand. */
#include "base/random.h"
#include "tests/support/crowded_cases.h"

SUITE(packing);

#define NODES(groups) "{" DEVICES_A_B ",'nodes':[" groups "]}"
#define SLEEP "'sleep':{'asleep_w':1,'down_s':0,'down_w':1,'up_s':10,'up_w':50}"
#define JOBS "job_id,submit_s,duration_s,gpus,cpus\n"

enum {
    SEEDS = 12
};

static Played *play(const char *cluster, const char *trace, const char *policy, uint64_t seed)
{
    return scenario_play((Scenario){cluster, .trace = trace, .policy = policy, .seed = seed});
}

static const char UNLIKE[] = NODES("{'count':1,'device':'a','gpus':4,'cpus':16},"
                                   "{'count':1,'device':'b','gpus':2,'cpus':16},"
                                   "{'count':1,'device':'a','gpus':4,'cpus':4}");

/* p would leave 14/16 + 3/4, 14/16 + 1/4 or 2/16 + 3/4. q no longer fits on the last node. */
Test(packing, best_fit_leaves_the_least_of_cpus_and_gpus_together)
{
    g_autoptr(Played) played =
        play(UNLIKE, JOBS "p,0,9,1,2\nq,0,9,1,3\nr,0,9,1,1\n", "best-fit", 1);
    assert_nodes(played, "2 1 2");
}

Test(packing, spread_leaves_the_most)
{
    g_autoptr(Played) played = play(UNLIKE, JOBS "p,0,9,1,8\nq,0,9,1,1\nr,0,9,1,1\n", "spread", 1);
    assert_nodes(played, "0 1 0");
}

Test(packing, a_share_takes_the_fullest_gpu_but_under_spread_the_emptiest)
{
    const char *cluster = NODES("{'count':1,'device':'a','gpus':3}");
    const char *trace = JOBS "p,0,9,0.5,0\nq,0,9,0.7,0\nr,0,9,0.2,0\ns,0,9,0.4,0\n";
    g_autoptr(Played) tight = play(cluster, trace, "best-fit", 1);
    assert_gpus(tight, "0 1 1 0");
    g_autoptr(Played) loose = play(cluster, trace, "spread", 1);
    assert_gpus(loose, "0 1 2 2");
}

Test(packing, placement_acts_within_the_group_that_the_policy_chose)
{
    const char *cluster =
        NODES("{'count':2,'device':'a','gpus':2},{'count':1,'device':'a','gpus':8}");
    const char *trace = JOBS "p,0,9,1,0\nq,0,9,1,0\nr,0,9,1,0\n";
    g_autoptr(Played) within = play(cluster, trace, "first-fit:placement=spread", 1);
    assert_nodes(within, "0 1 0");
    g_autoptr(Played) across = play(cluster, trace, "spread", 1);
    assert_nodes(across, "2 2 2");
}

Test(packing, a_job_is_divided_as_under_pack_and_each_part_has_its_own_node)
{
    g_autoptr(Played) played = play(NODES("{'count':3,'device':'a','gpus':4}"),
                                    JOBS "p,0,9,1,0\nq,0,9,6,0\n", "spread", 1);
    assert_gpus(played, "0 4+5+6+7+8+9");
}

Test(packing, no_rule_wakes_a_node_while_an_awake_one_has_room)
{
    const char *cluster = NODES("{'count':2,'device':'a','gpus':2," SLEEP "},"
                                "{'count':1,'device':'a','gpus':2," SLEEP "}");
    g_autoptr(Played) played =
        play(cluster, JOBS "p,0,99,1,0\nq,50,9,1,0\nr,50,9,1,0\n", "spread:sleep_after_s=5", 1);
    assert_nodes(played, "0 0 1");
    assert_starts(played, "0 50 60");
}

/* Idle, 40 W. p adds 90 + 100 W. q adds 90 W beside it, and 190 W on the empty node. */
Test(packing, a_node_that_would_pass_the_cap_is_passed_over)
{
    g_autoptr(Played) played =
        play("{" DEVICES_A_B ",'power_cap_w':350,'nodes':[{'count':2,'device':'a','gpus':2,"
             "'host':{'power_w':[0,100,100]}}]}",
             JOBS "p,0,9,1,0\nq,0,9,1,0\n", "spread", 1);
    assert_nodes(played, "0 0");
    assert_starts(played, "0 0");
}

/* The head is promised node 0 at 10 s. s would rather go there, but would outstay that. */
Test(packing, a_job_backfills_where_pack_would_if_its_own_choice_is_reserved)
{
    g_autoptr(Played) played =
        scenario_play((Scenario){NODES("{'count':2,'device':'a','gpus':4}"),
                                 .trace = "job_id,submit_s,duration_s,gpus,max_nodes\n"
                                          "p,0,10,1,1\nq,0,99,3,1\nhead,1,9,4,1\ns,2,99,1,1\n",
                                 .policy = "spread"});
    assert_nodes(played, "0 1 0 1");
    assert_starts(played, "0 0 10 2");
}

/*
 * Jobs of 0.5 and 0.3 leave 0.2 of a GPU if they share it, which none of the mix could use: 45
 * points. Apart they leave 0.5 and 0.7, which all could: 50 points.
 */
Test(packing, fgd_leaves_gaps_that_the_mix_can_use)
{
    g_autoptr(Played) played = play(NODES("{'count':1,'device':'a','gpus':2}"),
                                    JOBS "p,0,9,0.5,0\nq,1,9,0.3,0\n", "fgd", 1);
    assert_gpus(played, "0 1");
}

/* Knowing of the two whole jobs, a second shared GPU wastes 0.6 on average and one only 0.2. */
Test(packing, only_mix_trace_leaves_room_for_jobs_to_come)
{
    const char *cluster = NODES("{'count':1,'device':'a','gpus':2}");
    const char *trace = JOBS "p,0,9,0.5,0\nq,1,9,0.3,0\nr,2,9,1,0\ns,99,9,1,0\n";
    g_autoptr(Played) seen = play(cluster, trace, "fgd", 1);
    assert_starts(seen, "0 1 9 99");
    g_autoptr(Played) knowing = play(cluster, trace, "first-fit:placement=fgd,mix=trace", 1);
    assert_starts(knowing, "0 1 2 99");
}

static void assert_first_node(const char *cluster, const char *trace, const char *policy,
                              unsigned expected_nodes)
{
    unsigned nodes = 0;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        g_autoptr(Played) played = play(cluster, trace, policy, seed);
        nodes |= 1U << played->jobs[0].node;
    }
    cr_assert_eq(nodes, expected_nodes, "%s took the nodes %#x", policy, nodes);
}

/* Many shapes are as rare as each other, so that ties decide which are in the mix. */
Test(packing, explaining_a_job_does_not_change_the_mix)
{
    static const char *const GPUS[] = {"0.2", "0.3", "0.5", "0.7", "1", "2", "3", "4"};
    for (uint64_t seed = 0; seed < 150; seed++) {
        Random random = random_create(seed, "shapes");
        g_autoptr(GString) trace = g_string_new(JOBS);
        for (int job = 0; job < 200; job++) {
            const uint32_t bits = (uint32_t)random_bits(&random);
            g_string_append_printf(trace, "%d,%d,%u,%s,%u\n", job, 8 * job, 10 + (bits >> 8) % 300,
                                   GPUS[bits % 8], 1 + bits / 8 % 8);
        }
        Scenario scenario = {NODES("{'count':6,'device':'a','gpus':4,'cpus':16}"),
                             .trace = trace->str, .policy = "fgd:queue=fcfs"};
        g_autoptr(Played) plain = scenario_play(scenario);
        scenario.watched = "150";
        g_autoptr(Played) watched = scenario_play(scenario);
        assert_same_schedule(watched, plain, seed);
    }
}

Test(packing, fgd_breaks_ties_by_an_order_of_all_nodes_from_the_seed)
{
    assert_first_node(NODES("{'count':2,'device':'a','gpus':2},{'count':1,'device':'b','gpus':2}"),
                      JOBS "p,0,9,1,0\n", "fgd", 07);
}

/* On the first node, 2 CPUs would be left for 3 GPUs, and jobs need 4. */
Test(packing, fgd_does_not_strand_gpus_for_want_of_cpus)
{
    assert_first_node(NODES("{'count':1,'device':'a','gpus':4,'cpus':6},"
                            "{'count':1,'device':'a','gpus':4,'cpus':8}"),
                      JOBS "p,0,9,1,4\n", "fgd", 02);
}

/* Either node could take one more job. But on the first, p leaves CPUs for 2 of 3 GPUs for q. */
Test(packing, cpu_weight_sees_a_shortage_of_cpus_before_it_binds)
{
    const char *cluster = NODES("{'count':1,'device':'a','gpus':4,'cpus':16},"
                                "{'count':1,'device':'a','gpus':4,'cpus':64}");
    const char *trace = JOBS "p,0,9,1,8\nq,0,9,1,4\n";
    assert_first_node(cluster, trace, "fgd", 03);
    assert_first_node(cluster, trace, "fgd:cpu_weight=0.5", 02);
}

/* Device a adds 90 W and b 180 W, but on a the job strands a GPU: 26 points against 50. */
Test(packing, power_weight_trades_points_against_added_watts)
{
    const char *cluster = NODES("{'count':1,'device':'a','gpus':2,'cpus':4},"
                                "{'count':1,'device':'b','gpus':2,'cpus':8}");
    assert_first_node(cluster, JOBS "p,0,9,1,4\n", "fgd:power_weight=0.19", 02);
    assert_first_node(cluster, JOBS "p,0,9,1,4\n", "fgd:power_weight=0.2", 01);
}

Test(packing, the_parameters_of_fgd_are_refused_under_another_rule)
{
    g_autoptr(Played) played = scenario_try(
        (Scenario){UNLIKE, .trace = JOBS "p,0,9,1,2\n", .policy = "best-fit:power_weight=0.1"});
    assert_error(played->error, "need placement=fgd");
}

/* At 1 s, 2.5 of 8 GPUs are held, and node 0 has 3 free but no CPU. */
Test(packing, allocated_and_stranded_are_of_the_fullest_moment)
{
    g_autoptr(Played) played =
        play(NODES("{'count':2,'device':'a','gpus':4,'cpus':8}"),
             JOBS "p,0,9,1,8\nq,0,9,1,2\nr,1,1,0.5,2\ns,20,9,2,2\n", "first-fit", 1);
    cr_assert_eq(played->summary.gpus_allocated, 2.5 / 8);
    cr_assert_eq(played->summary.gpus_stranded, 3.0 / 8);
}
