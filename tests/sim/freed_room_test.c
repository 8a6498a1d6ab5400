/* A pre-empting pass against one that lifts every job behind, and plans again after each. */
#include "sim/engine/engine.h"
#include "tests/support/crowded_cases.h"

SUITE(freed_room);

static const JoulesimPolicy *builtin;

static void lift_all(JoulesimSim *sim)
{
    freed_room_destroy(g_steal_pointer(&((Engine *)sim)->preemption->freed));
    if (builtin->begin)
        builtin->begin(sim);
}

Test(freed_room, changes_no_schedule)
{
    static const char *const RUNS[][2] = {
        {"first-fit", "queue=srtf"},        {"min-energy", "queue=las,las_gpu_s=3"},
        {"best-fit", "queue=srtf,depth=5"}, {"first-fit", "queue=srtf,sleep_after_s=0.5"},
        {"adaptive", "weight_w=30"},
    };
    uint64_t preemptions = 0;
    for (uint64_t seed = 0; seed < 150; seed++) {
        const char *const *run = RUNS[seed % G_N_ELEMENTS(RUNS)];
        builtin = policy_find(run[0], NULL);
        g_autoptr(CrowdedCase) drawn = crowded_case_create(seed, 1 + (int)(seed % 4));
        g_string_printf(drawn->policy, "crowded:%s", run[1]);
        JoulesimPolicy table = *builtin;
        g_autoptr(Played) played = crowded_case_play(drawn, table);
        table.begin = lift_all;
        g_autoptr(Played) plain = crowded_case_play(drawn, table);
        assert_same_schedule(played, plain, seed);
        preemptions += played->summary.preemptions;
    }
    cr_assert_gt(preemptions, 1000);
}
