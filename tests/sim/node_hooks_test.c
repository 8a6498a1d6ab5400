/* Policies that look at nodes, score them or name them. */
#include "tests/support/audit.h"
#include "tests/support/random_cases.h"

SUITE(node_hooks);

static const char CLUSTER[] =
    "{" DEVICES_A_B ",'nodes':[{'count':3,'device':'a','gpus':3,'cpus':8,'host_memory_mib':1000},"
    "{'name':'small','count':1,'device':'b','gpus':1}]}";

#define JOBS "job_id,submit_s,duration_s,gpus,cpus,host_memory_mib,devices\n"

static Played *try_table(JoulesimPolicy table, const char *spec, const char *trace)
{
    table.abi_version = JOULESIM_ABI_VERSION;
    table.name = "odd";
    return scenario_try((Scenario){CLUSTER, .trace = trace, .policy = spec, .table = &table});
}

static double prefer_node_2(JoulesimSim *sim, const JoulesimJob *job, const JoulesimPart *part)
{
    (void)sim, (void)job;
    return (part->node != 2) - part->gpu_free / 2;
}

Test(node_hooks, a_scorer_alone_chooses_the_node_and_the_gpu)
{
    const JoulesimPolicy table = {.score_node = prefer_node_2};
    const char *trace = JOBS "p,0,9,0.25,,,a\nq,0,9,0.25,,,a\nr,0,9,2,,,\n";
    g_autoptr(Played) played = try_table(table, "odd", trace);
    assert_gpus(played, "6 7 0+1");
    g_autoptr(Played) overruled = try_table(table, "odd:placement=best-fit", trace);
    assert_gpus(overruled, "0 0 1+2");
}

static double only_node_1(JoulesimSim *sim, const JoulesimJob *job, const JoulesimPart *part)
{
    (void)sim, (void)job;
    return part->node == 1 ? 0 : INFINITY;
}

Test(node_hooks, a_job_whose_nodes_all_score_infinity_waits)
{
    g_autoptr(Played) played = try_table((JoulesimPolicy){.score_node = only_node_1}, "odd",
                                         JOBS "p,0,9,2,,,\nq,0,9,2,,,\nr,0,9,1,,,\n");
    assert_nodes(played, "1 1 1");
    assert_starts(played, "0 9 0");
}

static double by_parity(JoulesimSim *sim, const JoulesimJob *job, const JoulesimPart *part)
{
    (void)sim;
    return part->node != job->index % 2;
}

/* Node 0 is kept for the head. It is where `pack` would put both jobs, and the scorer the first. */
Test(node_hooks, a_job_backfills_on_its_own_node_though_one_of_its_shape_was_refused)
{
    const JoulesimPolicy table = {JOULESIM_ABI_VERSION, .name = "odd", .score_node = by_parity};
    g_autoptr(Played) played = scenario_play(
        (Scenario){"{" DEVICES_A_B ",'nodes':[{'count':2,'device':'a','gpus':4}]}",
                   .trace = "job_id,submit_s,duration_s,gpus,max_nodes\np,0,50,3,1\nq,0,999,2,1\n"
                            "head,1,9,4,1\ntoo_wide,1,9,4,1\neven,1,99,1,1\nodd,1,99,1,1\n",
                   .policy = "odd", .table = &table});
    cr_assert_gt(played->jobs[4].start_s, 1);
    cr_assert_eq(played->jobs[5].start_s, 1);
}

static double score_at_random(JoulesimSim *sim, const JoulesimJob *job, const JoulesimPart *part)
{
    const JoulesimNode *node = sim->node(sim, part->node);
    cr_assert(part->gpus <= job->gpus && part->gpus <= node->free_gpus);
    cr_assert(part->cpus <= node->free_cpus && MIN(part->gpus, 1) <= part->gpu_free);
    return sim->random(sim);
}

Test(node_hooks, any_scores_give_a_schedule_that_passes_the_audit)
{
    const JoulesimPolicy table = {JOULESIM_ABI_VERSION, .score_node = score_at_random};
    for (uint64_t seed = 1; seed <= 300; seed++) {
        g_autoptr(RandomCase) drawn = random_case_create(seed);
        Scenario scenario = random_case_scenario(drawn);
        scenario.table = &table;
        scenario.seed = seed;
        g_autoptr(Played) played = scenario_play(scenario);
        audit_run(played, scenario.policy);
    }
}

Test(node_hooks, explaining_a_job_does_not_ask_the_scorer)
{
    const JoulesimPolicy table = {JOULESIM_ABI_VERSION, .score_node = score_at_random};
    for (uint64_t seed = 1; seed <= 100; seed++) {
        g_autoptr(RandomCase) drawn = random_case_create(seed);
        Scenario scenario = random_case_scenario(drawn);
        scenario.table = &table;
        g_autoptr(Played) plain = scenario_play(scenario);
        scenario.watched = "23";
        g_autoptr(Played) watched = scenario_play(scenario);
        cr_assert_eq(plain->summary.energy_j, watched->summary.energy_j, "seed %d", (int)seed);
    }
}

static const JoulesimParameter NODE[] = {{"node", JOULESIM_NUMBER, .default_value = "1"}, {0}};

static void start_all_on_node(JoulesimSim *sim)
{
    for (uint32_t job = JOULESIM_NO_JOB; (job = sim->next_waiting(sim, job)) != JOULESIM_NO_JOB;) {
        const uint32_t node = (uint32_t)sim->values[0].number;
        size_t count = 0;
        const JoulesimOption *options = sim->options_on(sim, job, node, &count);
        if (count > 0) {
            cr_assert_eq(options->node, node);
            sim->start(sim, job, 0);
        }
    }
}

static const JoulesimPolicy NAMING = {.parameters = NODE, .pass = start_all_on_node};

Test(node_hooks, a_named_node_offers_what_it_has_room_for)
{
    g_autoptr(Played) played = try_table(NAMING, "odd",
                                         JOBS "p,0,9,0.5,0,,\nq,0,9,0.7,0,,\nr,0,9,0.3,0,,\n"
                                              "s,0,9,1,8,,\nt,0,9,0.6,,,\nu,0,9,0.5,1,,\n");
    assert_gpus(played, "3 4 4 5 3 4");
    assert_starts(played, "0 0 0 0 9 9");
}

Test(node_hooks, naming_a_node_that_could_never_hold_the_job_ends_the_run)
{
    static const char *const CASES[][3] = {
        {"odd:node=4", JOBS "p,0,9,1,,,\n", "policy 'odd' named node 4, but there are only 4"},
        {"odd:node=3", JOBS "p,0,9,2,,,\n",
         "policy 'odd' named node 3 (small-0) for job 'p', but it has too few GPUs"},
        {"odd:node=0", JOBS "p,0,9,1,9,,\n", "too few CPUs"},
        {"odd:node=0", JOBS "p,0,9,1,,1001,\n", "too little memory"},
        {"odd:node=0", JOBS "p,0,9,1,,,b\n", "the wrong device"},
        {"odd:node=0", "job_id,submit_s,duration_s,gpus,min_nodes\np,0,9,2,2\n", "must span 2"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Played) played = try_table(NAMING, CASES[i][0], CASES[i][1]);
        assert_error(played->error, CASES[i][2]);
    }
}

static void inspect_at_first_end(JoulesimSim *sim, const JoulesimJob *job)
{
    if (job->index != 3)
        return;
    const JoulesimNode *node = sim->node(sim, 1);
    cr_assert(node->free_gpus == 1.75 && node->unused_gpus == 1 && node->shared_gpus == 2);
    cr_assert(node->free_shares[0] == 0.5 && node->free_shares[1] == 0.25);
    cr_assert(node->free_cpus == 5.5 && node->free_host_memory_mib == 700);
    node = sim->node(sim, 3);
    cr_assert(isinf(node->free_cpus) && isinf(node->free_host_memory_mib));
    cr_assert(node->shared_gpus == 0 && sim->group(sim, 0)->host_memory_mib == 1000);
    sim->abort_run(sim, "inspected");
}

Test(node_hooks, a_node_shows_its_free_cpus_memory_and_shares)
{
    JoulesimPolicy table = NAMING;
    table.job_ended = inspect_at_first_end;
    g_autoptr(Played) played = try_table(
        table, "odd", JOBS "p,0,9,0.5,1,100,\nq,0,9,0.625,1.5,200,\nr,0,9,0.125,0,,\ns,0,1,1,,,\n");
    assert_error(played->error, "inspected");
}

static double misbehave(JoulesimSim *sim, const JoulesimJob *job, const JoulesimPart *part)
{
    (void)part;
    if (job->gpus == 1)
        sim->hold(sim, job->index, 5);
    return job->gpus == 2 ? sim->free_at_s(sim, 0, 1) : NAN;
}

Test(node_hooks, a_scorer_that_breaks_a_rule_ends_the_run)
{
    static const char *const CASES[][2] = {
        {JOBS "p,0,9,1,,,\n", "policy 'odd' called hold(), which its score_node hook may not"},
        {JOBS "p,0,9,2,,,\n", "policy 'odd' called free_at_s()"},
        {JOBS "p,0,9,3,,,\n", "policy 'odd' gave node 0 a score that is not a number"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Played) played =
            try_table((JoulesimPolicy){.score_node = misbehave}, "odd", CASES[i][0]);
        assert_error(played->error, CASES[i][1]);
    }
}

Test(node_hooks, a_table_has_its_own_defaults_for_shared_parameters)
{
    JoulesimPolicy table = {.score_node = only_node_1, .defaults = "placement=spread"};
    const char *trace = JOBS "p,0,9,1,,,a\nq,0,9,1,,,a\n";
    g_autoptr(Played) spread = try_table(table, "odd", trace);
    assert_nodes(spread, "0 1");
    g_autoptr(Played) own = try_table(table, "odd:placement=pack", trace);
    assert_nodes(own, "1 1");
    table.defaults = "placement=sideways";
    g_autoptr(Played) faulty = try_table(table, "odd", trace);
    assert_error(faulty->error, "policy 'odd' has a fault in its 'defaults:placement=sideways'");
}
