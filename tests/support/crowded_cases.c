#include "tests/support/crowded_cases.h"

#include "base/random.h"

enum {
    JOBS = 200,
    MODELS = 3
};

static const char PROFILES[] = "k,a,1000,10,100,0,0,gpu_util_pct=90\nk,a,600,14,60\n"
                               "k,b,1000,7,190,0,0,gpu_util_pct=70\nk,b,600,12,90\n";

/* What this case has in it. */
typedef struct {
    Random random;
    bool cpus, memory, shares, cpu_jobs, node_counts, features, host_curves, many_shapes, devices;
    int gpus;
    int idle_w;
} Draw;

static int between(Draw *draw, int least, int most)
{
    return least + (int)random_below(&draw->random, (size_t)(most - least) + 1);
}

static bool chance(Draw *draw, double probability)
{
    return random_uniform(&draw->random) < probability;
}

typedef struct {
    int device, gpus, cpus, half_w, up_w, up_s, asleep_w;
} CrowdedNode;

static CrowdedNode draw_model(Draw *draw)
{
    CrowdedNode model = {.device = chance(draw, 0.3)};
    model.gpus = between(draw, 2, 5);
    model.cpus = between(draw, 2, 5) * 2;
    model.half_w = between(draw, 1, 3) * 30;
    model.up_w = between(draw, 1, 2) * 80;
    model.up_s = between(draw, 1, 2);
    model.asleep_w = between(draw, 1, 2) * 3;
    return model;
}

/* Some differ from the first in just one figure. */
static void draw_models(CrowdedNode *models, Draw *draw)
{
    for (int m = 0; m < MODELS; m++) {
        CrowdedNode *own = &models[m];
        const bool is_variant = m > 0 && chance(draw, 0.5);
        *own = is_variant ? models[0] : draw_model(draw);
        int *const figures[] = {&own->cpus, &own->half_w, &own->up_w, &own->up_s, &own->asleep_w};
        if (is_variant)
            *figures[between(draw, 0, G_N_ELEMENTS(figures) - 1)] *= 2;
    }
}

static void add_groups(GString *json, Draw *draw, int groups)
{
    CrowdedNode models[MODELS];
    draw_models(models, draw);
    for (int g = 0; g < groups; g++) {
        const int m = between(draw, 0, MODELS - 1);
        const int count = between(draw, 1, groups > 9 ? 2 : 5);
        g_string_append_printf(json, "%s{'count':%d,'device':'%c','gpus':%d", g > 0 ? "," : "",
                               count, 'a' + models[m].device, models[m].gpus);
        if (draw->cpus)
            g_string_append_printf(json, ",'cpus':%d", models[m].cpus);
        if (draw->memory && chance(draw, 0.8))
            g_string_append_printf(json, ",'host_memory_mib':%d", between(draw, 400, 900));
        if (draw->features)
            g_string_append_printf(json, ",'features':['%s']",
                                   g == 0 || chance(draw, 0.5) ? "x" : "y");
        g_string_append_printf(json,
                               draw->host_curves ? ",'host':{'power_w':[30,%d,100]}"
                                                 : ",'host':{'power_w':[30]}",
                               models[m].half_w);
        g_string_append_printf(
            json, ",'sleep':{'asleep_w':%d,'down_s':1,'down_w':50,'up_s':%d,'up_w':%d}}",
            models[m].asleep_w, models[m].up_s, models[m].up_w);
        draw->gpus += count * models[m].gpus;
        draw->idle_w += count * (30 + models[m].gpus * 10 * (models[m].device + 1));
    }
}

/* Appends its GPUs, CPUs, memory, min_nodes and max_nodes. */
static void add_demands(GString *csv, Draw *draw)
{
    int units = chance(draw, 0.5) ? 1 : between(draw, 2, chance(draw, 0.8) ? 4 : 12);
    if (draw->cpu_jobs && chance(draw, 0.2)) {
        g_string_append_printf(csv, "0,%d", units);
    } else {
        const bool is_share = draw->shares && chance(draw, 0.4);
        units = is_share ? 1 : units;
        g_string_append_printf(csv, "%g,", is_share ? between(draw, 1, 4) / 5.0 : units);
        g_string_append_printf(csv, "%g",
                               draw->many_shapes ? between(draw, 10 * units, 30 * units) / 10.0
                                                 : units * between(draw, 1, 2));
    }
    g_string_append_printf(csv, ",%d,", units * between(draw, 1, 2) * 110);
    const int min_nodes = draw->node_counts && chance(draw, 0.2) ? MIN(units, 2) : 1;
    g_string_append_printf(csv, "%d,", min_nodes);
    if (draw->node_counts && chance(draw, 0.6))
        g_string_append_printf(csv, "%d", between(draw, min_nodes, 3));
}

/* Only a large cluster may have time to spare. Times are in tenths of a second, so many ends tie,
 * and many only on paper. */
static void add_jobs(GString *csv, Draw *draw)
{
    const bool has_estimates = chance(draw, 0.5);
    const double gap = between(draw, 1, draw->gpus > 60 ? 12 : 4) * 30.0 / draw->gpus;
    for (int id = 0; id < JOBS; id++) {
        const int duration = between(draw, 1, 80);
        const int estimate =
            has_estimates ? between(draw, 1 + duration / 2, 3 * duration) : duration;
        g_string_append_printf(csv, "%d,%g,%g,%g,", id, floor(id * gap) / 10, duration / 10.0,
                               estimate / 10.0);
        const size_t gpus_at = csv->len;
        add_demands(csv, draw);
        const bool has_gpus = !g_str_has_prefix(csv->str + gpus_at, "0,");
        g_string_append(csv, has_gpus && chance(draw, 0.6) ? ",k," : ",,");
        g_string_append(csv, draw->features && chance(draw, 0.3) ? "x," : ",");
        g_string_append(csv, draw->devices && has_gpus && chance(draw, 0.3) ? "a\n" : "\n");
    }
}

CrowdedCase *crowded_case_create(uint64_t seed, int groups)
{
    static const char *const QUEUES[] = {"easy", "easy", "easy", "sjf", "greedy"};
    Draw draw = {.random = random_create(seed, "crowded")};
    bool *const traits[] = {&draw.cpus,        &draw.memory,      &draw.shares,
                            &draw.cpu_jobs,    &draw.node_counts, &draw.features,
                            &draw.host_curves, &draw.many_shapes, &draw.devices};
    const double trait_chance = seed % 2 ? 0.5 : 0.2;
    for (size_t i = 0; i < G_N_ELEMENTS(traits); i++)
        *traits[i] = chance(&draw, trait_chance);
    draw.cpus |= draw.cpu_jobs || draw.many_shapes;

    CrowdedCase *drawn = g_new(CrowdedCase, 1);
    *drawn = (CrowdedCase){
        .cluster = g_string_new("{" DEVICES_A_B ",'nodes':["),
        .trace = g_string_new("job_id,submit_s,duration_s,estimate_s,gpus,cpus,host_memory_mib,"
                              "min_nodes,max_nodes,app,features,devices\n"),
        .policy = g_string_new("crowded:queue="),
        .predictor = chance(&draw, 0.15) ? "oracle:estimates=history" : "oracle:estimates=user",
    };
    add_groups(drawn->cluster, &draw, groups);
    g_string_append_c(drawn->cluster, ']');
    const bool is_capped = chance(&draw, 0.4);
    if (is_capped)
        g_string_append_printf(drawn->cluster, ",'power_cap_w':%d",
                               draw.idle_w + draw.gpus * between(&draw, 30, 90));
    g_string_append(drawn->cluster,
                    chance(&draw, 0.4) ? ",'span_slowdown':1.5,'sharing':{'exponent':0.5}}" : "}");
    add_jobs(drawn->trace, &draw);
    g_string_append(drawn->policy, QUEUES[between(&draw, 0, G_N_ELEMENTS(QUEUES) - 1)]);
    const bool sleeps = chance(&draw, 0.3);
    g_string_append(drawn->policy, sleeps ? ",sleep_after_s=0.5" : "");
    g_string_append(drawn->policy, chance(&draw, 0.3) ? ",depth=12" : "");
    g_string_append(drawn->policy, chance(&draw, 0.15) ? ",backfill=shortest" : "");
    return drawn;
}

void crowded_case_destroy(CrowdedCase *drawn)
{
    g_string_free(drawn->cluster, true);
    g_string_free(drawn->trace, true);
    g_string_free(drawn->policy, true);
    g_free(drawn);
}

Played *crowded_case_play(const CrowdedCase *drawn, JoulesimPolicy table)
{
    table.abi_version = JOULESIM_ABI_VERSION;
    table.name = "crowded";
    return scenario_play((Scenario){drawn->cluster->str, PROFILES, drawn->trace->str,
                                    .policy = drawn->policy->str, .table = &table,
                                    .predictor = drawn->predictor});
}

static bool ran_alike(const JobOutcome *a, const JobOutcome *b)
{
    if (a->rejection || b->rejection)
        return a->rejection && b->rejection;
    return a->start_s == b->start_s && a->end_s == b->end_s && a->node == b->node &&
           a->energy_j == b->energy_j;
}

void assert_same_schedule(const Played *played, const Played *expected, uint64_t seed)
{
    size_t job = 0;
    while (job < JOBS && ran_alike(&played->jobs[job], &expected->jobs[job]))
        job++;
    cr_assert_eq(job, JOBS, "seed %d differs at job %zu", (int)seed, job);
    cr_assert_eq(played->summary.energy_j, expected->summary.energy_j, "seed %d", (int)seed);
}
