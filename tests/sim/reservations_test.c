/* `reservations` against a plain rendering of its rule, which tries each second in turn. */
#include "base/random.h"
#include "sim/engine/engine.h"
#include "tests/support/crowded_cases.h"

SUITE(reservations);

enum {
    NODES = 5,
    GPUS = 4,
    JOBS = 30,
    HORIZON_S = 2048,
};

/* It takes `gpus` on each of `nodes` nodes: part of one, or all of several. */
typedef struct {
    int submit_s, nodes, gpus, duration_s, limit_s;
    int start_s;     /* -1 until it starts */
    unsigned placed; /* a bit for each node */
} PlainJob;

typedef struct {
    PlainJob jobs[JOBS];
    int now_s;
    bool reserved[NODES][HORIZON_S]; /* from now */
} PlainSite;

/* At `after_s` from now, if every job that runs ends at its limit. */
static int free_gpus(const PlainSite *site, int node, int after_s)
{
    int gpus = GPUS;
    for (const PlainJob *job = site->jobs; job != site->jobs + JOBS; job++)
        if (job->placed >> node & 1 && job->start_s + job->duration_s > site->now_s &&
            job->start_s + job->limit_s > site->now_s + after_s)
            gpus -= job->gpus;
    return gpus;
}

/* Of those unreserved from `after_s` and with room by `room_s`: the lowest, or now the fullest. */
static unsigned choose_nodes(const PlainSite *site, const PlainJob *job, int after_s, int room_s)
{
    unsigned nodes = 0;
    for (int missing = job->nodes; missing > 0; missing--) {
        int best = -1;
        for (int node = 0; node < NODES; node++)
            if (!(nodes >> node & 1) &&
                !memchr(&site->reserved[node][after_s], true, (size_t)job->limit_s) &&
                free_gpus(site, node, room_s) >= job->gpus &&
                (best < 0 || (after_s == 0 && free_gpus(site, node, 0) < free_gpus(site, best, 0))))
                best = node;
        if (best < 0)
            return 0;
        nodes |= 1U << best;
    }
    return nodes;
}

static void run_pass(PlainSite *site, int reservations)
{
    memset(site->reserved, 0, sizeof site->reserved);
    for (PlainJob *job = site->jobs; job != site->jobs + JOBS; job++) {
        if (job->start_s >= 0 || job->submit_s > site->now_s)
            continue;
        job->placed = choose_nodes(site, job, 0, 0);
        job->start_s = job->placed ? site->now_s : -1;
        if (job->placed || reservations-- <= 0)
            continue;
        int after_s = 1;
        while (!choose_nodes(site, job, after_s, after_s))
            after_s++;
        unsigned nodes = 0;
        for (int room_s = 0; !nodes; room_s++)
            nodes = choose_nodes(site, job, after_s, room_s);
        for (int node = 0; node < NODES; node++)
            if (nodes >> node & 1)
                memset(&site->reserved[node][after_s], true, (size_t)job->limit_s);
    }
}

static void play_plainly(PlainSite *site, int reservations)
{
    for (site->now_s = 0; site->now_s < HORIZON_S; site->now_s++) {
        bool has_event = false;
        for (const PlainJob *job = site->jobs; job != site->jobs + JOBS; job++)
            has_event |= job->submit_s == site->now_s ||
                         (job->placed && job->start_s + job->duration_s == site->now_s);
        if (has_event)
            run_pass(site, reservations);
    }
}

static GString *draw_jobs(PlainSite *site, uint64_t seed)
{
    Random random = random_create(seed, "reservations");
    GString *csv = g_string_new("job_id,submit_s,gpus,max_nodes,duration_s,estimate_s\n");
    for (int i = 0, submit_s = 0; i < JOBS; i++) {
        PlainJob *job = &site->jobs[i];
        *job = (PlainJob){submit_s += (int)random_below(&random, 4), .start_s = -1};
        job->nodes = random_below(&random, 3) > 0 ? 1 : 2 + (int)random_below(&random, NODES - 1);
        job->gpus = job->nodes > 1 ? GPUS : 1 + (int)random_below(&random, GPUS);
        job->limit_s = 1 + (int)random_below(&random, 30);
        job->duration_s = 1 + (int)random_below(&random, (size_t)job->limit_s);
        g_string_append_printf(csv, "%d,%d,%d,%d,%d,%d\n", i, submit_s, job->nodes * job->gpus,
                               job->nodes, job->duration_s, job->limit_s);
    }
    return csv;
}

Test(reservations, start_each_job_when_the_plain_rule_does)
{
    int overtakes = 0;
    for (uint64_t seed = 1; seed <= 100; seed++) {
        g_autofree PlainSite *site = g_new0(PlainSite, 1);
        g_autoptr(GString) trace = draw_jobs(site, seed);
        const int reservations = seed % 2 ? JOBS : (int)(seed / 2 % 4) + 1;
        g_autofree char *policy =
            g_strdup_printf("%s:reservations=%d", seed % 3 ? "first-fit" : "slurm", reservations);
        g_autoptr(Played) played = scenario_play(
            (Scenario){"{" DEVICES_A_B ",'nodes':[{'count':5,'device':'a','gpus':4}]}",
                       .trace = trace->str, .policy = policy});
        play_plainly(site, reservations);
        for (int i = 0; i < JOBS; i++) {
            cr_assert_eq(played->jobs[i].start_s, site->jobs[i].start_s, "seed %d, job %d",
                         (int)seed, i);
            overtakes += i > 0 && site->jobs[i].start_s < site->jobs[i - 1].start_s;
        }
    }
    cr_assert_gt(overtakes, 250);
}

/* With shares, CPUs, memory, caps and sleep: a pass that reserves for each job as it comes. */

static double end_of(const Engine *engine, const Job *job, const Cost *cost, OptionTerms terms)
{
    return instant_after(terms.start_s, planned_time_s(&engine->state, job, cost, terms.slowdown));
}

static void bar_nodes(Engine *engine, double end_s, bool is_barred)
{
    for (uint32_t n = 0; n < engine->state.capacity.node_count; n++)
        if (node_plan_free_until_s(&engine->backfill->plan, n) < end_s)
            capacity_bar(&engine->state.capacity, n, is_barred);
}

static bool start_unless_reserved(Engine *engine, uint32_t job)
{
    const Job *own = &engine->jobs[job];
    const Offer *offer = &engine->offer;
    const double quickest_s = end_of(engine, own, &beliefs_modes(&engine->beliefs, own)->quickest,
                                     (OptionTerms){.start_s = engine->state.now_s, .slowdown = 1});
    size_t count = 0;
    bar_nodes(engine, quickest_s, true);
    engine->sim.options(&engine->sim, job, &count);
    bar_nodes(engine, quickest_s, false);
    for (size_t i = 0; i < count; i++) {
        const double end_s =
            end_of(engine, own, &offer->terms[i].mode->mode.belief, offer->terms[i]);
        const Part *part = offer->plans[offer->options[i].group];
        while (part && node_plan_free_until_s(&engine->backfill->plan, part->node) >= end_s)
            part = part->next;
        if (!part) {
            engine->sim.start(&engine->sim, job, i);
            return true;
        }
    }
    return false;
}

static void pass_eagerly(JoulesimSim *sim)
{
    Engine *engine = (Engine *)sim;
    const PolicySetup *setup = engine->simulation->policy;
    NodePlan *plan = &engine->backfill->plan;
    node_plan_restart(plan);
    uint32_t seen = 0;
    uint32_t reserved = 0;
    for (uint32_t job = JOULESIM_NO_JOB;
         seen < setup->depth && (job = sim->next_waiting(sim, job)) != JOULESIM_NO_JOB;) {
        const bool starts = start_unless_reserved(engine, job);
        if (starts)
            node_plan_note_placed(plan);
        else if (reserved < setup->reservations)
            reserved += node_plan_reserve(plan, job);
        seen += seen > 0 || !starts;
    }
}

static int choose_first(JoulesimSim *sim, const JoulesimJob *job, const JoulesimOption *options,
                        size_t count)
{
    (void)sim, (void)job, (void)options, (void)count;
    return 0;
}

Test(reservations, made_only_when_needed_start_each_job_as_if_all_were_made)
{
    for (uint64_t seed = 300; seed < 500; seed++) {
        g_autoptr(CrowdedCase) drawn = crowded_case_create(seed, 1 + (int)(seed % 5));
        g_string_replace(drawn->trace, ",k,", ",,", 0); /* so each job has one run time */
        g_string_replace(drawn->policy, "greedy", "easy", 1);
        g_string_replace(drawn->policy, ",backfill=shortest", "", 1);
        g_string_append(drawn->policy, seed % 3 ? ",reservations=3" : ",reservations=all");
        g_autoptr(Played) played =
            crowded_case_play(drawn, (JoulesimPolicy){.choose = choose_first});
        g_autoptr(Played) plain = crowded_case_play(drawn, (JoulesimPolicy){.pass = pass_eagerly});
        assert_same_schedule(played, plain, seed);
    }
}
