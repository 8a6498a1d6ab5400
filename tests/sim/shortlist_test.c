/* A policy chooses as it would if it were shown every option of every group. */
#include "base/random.h"
#include "sim/engine/engine.h"
#include "tests/support/crowded_cases.h"

SUITE(shortlist);

static const JoulesimPolicy *builtin;

static void drop_shortlist(JoulesimSim *sim)
{
    Offer *offer = &((Engine *)sim)->offer;
    shortlist_destroy(g_steal_pointer(&offer->shortlist));
    offer->takes_first_group = offer->takes_turns = false;
    ((Engine *)sim)->prospects.models = NULL;
    if (builtin->begin)
        builtin->begin(sim);
}

/* Any `settings` take the place of those that are drawn, but for sleep. */
static void compare_with_all_options(const char *policy, const char *settings, uint64_t seed)
{
    builtin = policy_find(policy, NULL);
    g_autoptr(CrowdedCase) drawn = crowded_case_create(seed, FEWEST_SHORTLISTED_GROUPS);
    if (settings)
        g_string_printf(drawn->policy, "crowded:%s%s", settings,
                        strstr(drawn->policy->str, "sleep") ? ",sleep_after_s=0.5" : "");
    JoulesimPolicy table = *builtin;
    g_autoptr(Played) played = crowded_case_play(drawn, table);
    table.begin = drop_shortlist;
    g_autoptr(Played) plain = crowded_case_play(drawn, table);
    assert_same_schedule(played, plain, seed);
}

Test(shortlist, leaves_out_no_option_that_a_policy_would_take)
{
    static const char *const POLICIES[] = {"first-fit", "min-energy", "balanced", "fastest",
                                           "min-edp",   "min-power",  "random",   "round-robin"};
    for (uint64_t seed = 1000; seed < 1240; seed++)
        compare_with_all_options(POLICIES[seed % G_N_ELEMENTS(POLICIES)], NULL, seed);
}

Test(shortlist, nor_in_a_pass_that_preempts_or_reserves_for_all)
{
    static const char *const RUNS[][2] = {
        {"first-fit", "queue=las,las_gpu_s=3"},
        {"min-energy", "queue=srtf"},
        {"round-robin", "queue=srtf"},
        {"round-robin", "reservations=2"},
        {"adaptive", "weight_w=30"},
        {"slurm", "reservations=all"},
        {"first-fit", "reservations=2"},
    };
    for (uint64_t seed = 0; seed < 105; seed++) {
        const char *const *run = RUNS[seed % G_N_ELEMENTS(RUNS)];
        compare_with_all_options(run[0], run[1], seed);
    }
}

Test(shortlist, nor_the_node_that_scores_least)
{
    static const char *const RUNS[][2] = {
        {"best-fit", NULL},
        {"spread", NULL},
        {"fgd", NULL},
        {"fgd", "mix=trace"},
        {"fgd", "power_weight=0.3,mix=trace"},
        {"spread", "queue=srtf"},
        {"best-fit", "placement=pack"},
    };
    for (uint64_t seed = 0; seed < 84; seed++) {
        const char *const *run = RUNS[seed % G_N_ELEMENTS(RUNS)];
        compare_with_all_options(run[0], run[1], seed);
    }
}

/* The drawn traces are too brief for defer to hold or pause a job. */
static void draw_long_jobs(GString *csv, uint64_t seed, bool has_features)
{
    Random random = random_create(seed, "long jobs");
    g_string_assign(csv, "job_id,submit_s,duration_s,gpus,host_memory_mib,features\n");
    for (int id = 0; id < 200; id++) {
        const int duration_s = 600 + (int)random_below(&random, 12000);
        const int gpus = 1 + (int)random_below(&random, 4);
        const int memory_mib = 100 + (int)random_below(&random, 700);
        g_string_append_printf(csv, "%d,%d,%d,%d,%d,%s\n", id, 400 * id, duration_s, gpus,
                               memory_mib, has_features && id % 3 == 0 ? "x" : "");
    }
}

Test(shortlist, nor_a_prospect_that_defer_would_plan_by)
{
    builtin = policy_find("defer", NULL);
    g_autoptr(GString) carbon = g_string_new("");
    for (int hour = 0; hour < 99; hour++)
        g_string_append_printf(carbon, "%d,%d\n", hour * 3600, 50 + hour * hour % 17 * 30);
    for (uint64_t seed = 1; seed < 24; seed += 2) {
        g_autoptr(CrowdedCase) drawn = crowded_case_create(seed, FEWEST_SHORTLISTED_GROUPS);
        draw_long_jobs(drawn->trace, seed, strstr(drawn->cluster->str, "features"));
        JoulesimPolicy table = *builtin;
        const Scenario scenario = {drawn->cluster->str, .trace = drawn->trace->str,
                                   .policy = "defer:forecast=perfect,suspend=yes,max_delay_s=9000",
                                   .table = &table, .carbon = carbon->str};
        g_autoptr(Played) played = scenario_play(scenario);
        table.begin = drop_shortlist;
        g_autoptr(Played) plain = scenario_play(scenario);
        assert_same_schedule(played, plain, seed);
    }
}

static double score_group(JoulesimSim *sim, const JoulesimJob *job, const JoulesimOption *option)
{
    (void)sim, (void)job;
    return -(double)option->group;
}

static GString *thirty_groups(const char *of_each, const char *settings)
{
    GString *json = g_string_new("{" DEVICES_A_B ",'nodes':[");
    for (int g = 0; g < 30; g++)
        g_string_append_printf(json, "%s{'count':1,'device':'a','gpus':1%s}", g > 0 ? "," : "",
                               of_each);
    g_string_append_printf(json, "]%s}", settings);
    return json;
}

Test(shortlist, gpus_that_are_as_full_may_slow_a_share_differently)
{
    g_autoptr(GString) cluster = thirty_groups("", ",'sharing':{'exponent':0.5}");
    g_autoptr(Played) played = scenario_play(
        (Scenario){cluster->str, "k,a,1000,10,100,0,0,gpu_util_pct=90\n",
                   "job_id,submit_s,duration_s,gpus,app\nwide,0,99,27,\nbusy,0,99,0.6,k\n"
                   "p,0,99,0.6,\nq,0,99,0.6,\nr,1,9,0.3,k\ns,1,9,0.3,k\n",
                   .policy = "fastest"});
    assert_nodes(played, "0 27 28 29 28 29");
}

static void wake_node_20(JoulesimSim *sim)
{
    sim->run_queue(sim);
    if (sim->now_s == 10)
        sim->wake_node(sim, 20);
}

Test(shortlist, a_node_that_is_woken_is_no_longer_like_those_that_sleep)
{
    g_autoptr(GString) cluster =
        thirty_groups(",'sleep':{'asleep_w':0,'down_s':1,'down_w':10,'up_s':2,'up_w':80}", "");
    JoulesimPolicy table = *policy_find("fastest", NULL);
    table.pass = wake_node_20;
    g_autoptr(Played) played = scenario_play((Scenario){
        cluster->str, .trace = "job_id,submit_s,duration_s\nfirst,0,1\np,10,99\nq,13,9\n",
        .policy = "fastest:sleep_after_s=5", .table = &table});
    assert_nodes(played, "0 0 20");
}

Test(shortlist, a_plug_in_and_an_explanation_see_every_group)
{
    g_autoptr(GString) cluster = thirty_groups("", "");
    Scenario scenario = {cluster->str, .trace = "job_id,submit_s,duration_s\np,0,9\nq,0,9\nr,0,9\n",
                         .watched = "r"};
    for (int i = 0; i < 2; i++) {
        scenario.policy = i ? "first-fit" : "min-energy";
        g_autoptr(Played) played = scenario_play(scenario);
        cr_assert_eq(g_array_index(played->log->decisions, Decision, 0).option_count, 28);
    }
    scenario.watched = NULL;
    scenario.table = &(JoulesimPolicy){JOULESIM_ABI_VERSION, .name = "last", .score = score_group};
    g_autoptr(Played) played = scenario_play(scenario);
    assert_nodes(played, "29 28 27");
}
