/* A search of the tree against a look at every job. */
#include "base/random.h"
#include "sim/sched/priority_tree.h"
#include "tests/support/support.h"

SUITE(priority_tree);

enum {
    JOBS = 120,
    USERS = 4,
};

typedef struct {
    Priority priorities[JOBS];
    bool waits[JOBS];
    bool spent_users[USERS];
} PlainQueue;

static uint32_t find_plainly(const PlainQueue *plain, Priority after)
{
    uint32_t best = JOULESIM_NO_JOB;
    for (uint32_t job = 0; job < JOBS; job++)
        if (plain->waits[job] && !plain->spent_users[job % USERS] &&
            precedes(after, plain->priorities[job]) &&
            (best == JOULESIM_NO_JOB || precedes(plain->priorities[job], plain->priorities[best])))
            best = job;
    return best;
}

/* As under fair share, each user's jobs mostly stand together. */
static void draw_priorities(PlainQueue *plain, Random *random)
{
    const size_t shift = random_below(random, USERS);
    for (uint32_t job = 0; job < JOBS; job++)
        plain->priorities[job] =
            (Priority){(double)((job + shift) % USERS) + 1.3 * random_uniform(random), job};
}

Test(priority_tree, passes_over_the_jobs_of_spent_users_and_no_others)
{
    Random random = random_create(1, "tree");
    const AllowedModes allowed = {.entries = &(JobModes){.devices = 1}};
    PlainQueue plain = {0};
    const Room room = {.devices = 1, .shapes = 1, .spent_users = plain.spent_users};
    PriorityTree tree;
    tree_init(&tree, &allowed);
    for (int step = 0; step < 5000; step++) {
        if (step % 200 == 0)
            draw_priorities(&plain, &random);
        if (step % 10 == 0) {
            plain.priorities[random_below(&random, JOBS)].value = USERS * random_uniform(&random);
            tree_reorder(&tree, plain.priorities);
        }
        const uint32_t job = (uint32_t)random_below(&random, JOBS);
        if (plain.waits[job])
            tree_remove(&tree, plain.priorities[job]);
        else
            tree_add(&tree, job, plain.priorities[job], (Need){.user = job % USERS});
        plain.waits[job] = !plain.waits[job];
        plain.spent_users[random_below(&random, USERS)] = random_below(&random, 2);
        const Priority after = plain.priorities[random_below(&random, JOBS)];
        cr_assert_eq(tree_find(&tree, after, &room), find_plainly(&plain, after), "step %d", step);
    }
    tree_clear(&tree);
}

/* From a few of them to nearly all. */
static void redraw_priorities(PlainQueue *plain, Random *random)
{
    for (size_t left = (size_t)1 << random_below(random, 9); left > 0; left--)
        plain->priorities[random_below(random, JOBS)].value = (double)random_below(random, 9);
}

Test(priority_tree, a_walk_keeps_to_the_order_whatever_changes_on_the_way)
{
    Random random = random_create(2, "tree");
    const AllowedModes allowed = {.entries = &(JobModes){.devices = 1}};
    PlainQueue plain = {0};
    draw_priorities(&plain, &random);
    PriorityTree tree;
    tree_init(&tree, &allowed);
    Priority after = BEFORE_ALL;
    for (int step = 0; step < 20000; step++) {
        const uint32_t job = (uint32_t)random_below(&random, (size_t)3 * JOBS);
        if (job < JOBS && plain.waits[job])
            tree_remove(&tree, plain.priorities[job]);
        else if (job < JOBS)
            tree_add(&tree, job, plain.priorities[job], (Need){0});
        if (job < JOBS) {
            plain.waits[job] = !plain.waits[job];
        } else if (job % 40 == 0) {
            redraw_priorities(&plain, &random);
            tree_reorder(&tree, plain.priorities);
        }
        const uint32_t next = tree_next(&tree, after);
        cr_assert_eq(next, find_plainly(&plain, after), "step %d", step);
        after = next == JOULESIM_NO_JOB ? BEFORE_ALL : plain.priorities[next];
        after.value += step % 50 == 0; /* the same job, from another place */
    }
    tree_clear(&tree);
}
