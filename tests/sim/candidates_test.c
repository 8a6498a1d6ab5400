/* The lists that jobs share and that are mended between passes, against what is worked out afresh.
 */
#include "base/random.h"
#include "sim/engine/engine.h"
#include "sim/sched/candidates.h"
#include "tests/support/crowded_cases.h"

SUITE(candidates);

static double limit_s(const Engine *engine, const Allocation *allocation)
{
    const double length_s = planned_time_s(&engine->state, &engine->jobs[allocation->job],
                                           &allocation->mode->belief, allocation->slowdown);
    return fmax(instant_after(allocation->start_s, length_s), engine->state.now_s);
}

static bool has_room_at(const Engine *engine, uint32_t node, NodeSupply wanted, double time_s)
{
    const Allocations *allocations = &engine->state.allocations;
    Node left = engine->state.capacity.nodes[node];
    for (uint32_t slot = 0; slot < allocations_end(allocations); slot++) {
        const Allocation *allocation = &allocations->slots[slot];
        for (const Part *part = allocation->parts; part; part = part->next) {
            if (part->node == node && limit_s(engine, allocation) <= time_s) {
                left.free_milli += part->gpus_milli;
                left.free_cpus_milli += part->cpus_milli;
                left.free_memory_mib += part->memory_mib;
            }
        }
    }
    return left.free_milli >= wanted.gpus_milli && left.free_cpus_milli >= wanted.cpus_milli &&
           left.free_memory_mib >= wanted.memory_mib;
}

static bool is_listed_plainly(const Engine *engine, Candidates *kept, const Job *job, double time_s)
{
    CandidateList *list = candidates_of(kept, job);
    candidates_move_to(kept, list, time_s);
    Candidates fresh;
    candidates_init(&fresh, &engine->state, &engine->beliefs);
    const NodeNeed *needs = candidates_of(&fresh, job)->needs;
    bool agree = true;
    for (uint32_t n = 0; n < engine->state.capacity.node_count; n++) {
        const NodeNeed *need = &needs[engine->state.capacity.nodes[n].group];
        agree &= node_set_has(list->roomy, n) ==
                 (need->units > 0 && has_room_at(engine, n, need->room, time_s));
    }
    candidates_clear(&fresh);
    return agree;
}

static Candidates kept;
static int checks;

static void begin(JoulesimSim *sim)
{
    candidates_init(&kept, &((Engine *)sim)->state, &((Engine *)sim)->beliefs);
}

static void end(JoulesimSim *sim)
{
    (void)sim;
    candidates_clear(&kept);
}

static void check_waiting_jobs(JoulesimSim *sim)
{
    Engine *engine = (Engine *)sim;
    sim->run_queue(sim);
    kept.are_stale = true;
    uint32_t job = JOULESIM_NO_JOB;
    for (int i = 0; i < 6 && (job = sim->next_waiting(sim, job)) != JOULESIM_NO_JOB; i++, checks++)
        if (!is_listed_plainly(engine, &kept, &engine->jobs[job], sim->now_s + job % 5 * 2))
            engine_blame(engine, "finds a wrong list of nodes with room");
}

static double score_alike(JoulesimSim *sim, const JoulesimJob *job, const JoulesimOption *option)
{
    (void)sim, (void)job, (void)option;
    return 0;
}

Test(candidates, are_the_nodes_that_will_have_room)
{
    const JoulesimPolicy table = {
        .score = score_alike, .pass = check_waiting_jobs, .begin = begin, .end = end};
    for (uint64_t seed = 0; seed < 40; seed++) {
        g_autoptr(CrowdedCase) drawn = crowded_case_create(seed, 1 + (int)(seed % 5));
        played_destroy(crowded_case_play(drawn, table));
    }
    cr_assert_gt(checks, 20000);
}

static NodeClaim draw_claim(Random *random)
{
    NodeClaim claim = {.units = (uint32_t)random_below(random, 3)};
    claim.min_nodes = (uint32_t)random_below(random, 3);
    claim.length_s = (double)random_below(random, 3);
    return claim;
}

Test(candidates, a_claim_is_held_back_only_by_those_that_are_less_in_every_way)
{
    Random random = random_create(1, "known starts");
    for (int round = 0; round < 200; round++) {
        CandidateList list = {0};
        const NodeClaim claim = draw_claim(&random);
        double earliest_s = 0;
        for (int i = 0; i < KNOWN_STARTS; i++) {
            const NodeClaim other = draw_claim(&random);
            const double start_s = (double)random_below(&random, 100);
            candidates_note_start(&list, other, start_s);
            if (other.units <= claim.units && other.min_nodes <= claim.min_nodes &&
                other.length_s <= claim.length_s)
                earliest_s = fmax(earliest_s, start_s);
        }
        cr_assert_eq(candidates_earliest_s(&list, claim), earliest_s);
    }
}
