/* fgd places each job where it would if it rated every node. */
#include "sim/engine/engine.h"
#include "tests/support/crowded_cases.h"

SUITE(rankings);

static void drop_rankings(JoulesimSim *sim)
{
    Placement *placement = &((Engine *)sim)->placement;
    cr_assert_not_null(placement->rankings);
    rankings_destroy(g_steal_pointer(&placement->rankings));
}

Test(rankings, name_the_node_that_rating_every_one_would_find)
{
    static const char *const SETTINGS[] = {"", ",mix=trace", ",mix=trace,cpu_weight=0.5",
                                           ",mix=trace,reservations=all", ",mix=trace,queue=srtf"};
    for (uint64_t seed = 0; seed < 200; seed++) {
        const char *settings = SETTINGS[seed % G_N_ELEMENTS(SETTINGS)];
        g_autoptr(CrowdedCase) drawn = crowded_case_create(seed, 2 + (int)(seed % 3));
        if (!strstr(drawn->cluster->str, "power_cap_w"))
            g_string_replace(drawn->cluster, "'count':1,", "'count':11,", 0);
        g_string_printf(drawn->policy, "crowded:placement=fgd%s%s", settings,
                        strstr(drawn->policy->str, "sleep") ? ",sleep_after_s=0.5" : "");
        JoulesimPolicy table = *policy_find("fgd", NULL);
        g_autoptr(Played) played = crowded_case_play(drawn, table);
        table.begin = drop_rankings;
        g_autoptr(Played) plain = crowded_case_play(drawn, table);
        assert_same_schedule(played, plain, seed);
    }
}
