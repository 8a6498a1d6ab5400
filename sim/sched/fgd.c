#include "sim/sched/fgd.h"

#include "base/random.h"
#include "sim/sched/estimate.h"
#include "sim/sched/job_mix.h"

enum {
    MOST_POINTS = 100,
    MEMO_BITS = 16
};

/* Far below the least difference in points. */
static const double TIE_BREAK_RANGE = 1e-7;

struct Fgd {
    const ClusterState *state;
    FgdSettings settings;
    JobMix mix;
    uint32_t *order;
    double *tie_breaks; /* by node */
    double least_w;     /* like the next, that the present job's candidates would add */
    double most_w;
    uint32_t *shares_milli; /* room for one node's */

    /* Each is a digest of all that some points depend on, with those points as its last byte. */
    uint64_t memos[1 << MEMO_BITS];
};

static void draw_order(Fgd *fgd, uint64_t seed)
{
    const Capacity *capacity = &fgd->state->capacity;
    g_autofree size_t *drawn = g_new(size_t, capacity->node_count);
    g_autofree uint32_t *listed = g_new0(uint32_t, capacity->group_count);
    for (uint32_t n = 0; n < capacity->node_count; n++)
        drawn[n] = n;
    Random random = random_create(seed, "node order");
    random_shuffle(&random, drawn, capacity->node_count);
    for (uint32_t rank = 0; rank < capacity->node_count; rank++) {
        const uint32_t node = (uint32_t)drawn[rank];
        const uint32_t group = capacity->nodes[node].group;
        fgd->order[capacity->groups[group].first_node + listed[group]++] = node;
        fgd->tie_breaks[node] = TIE_BREAK_RANGE * rank / capacity->node_count;
    }
}

Fgd *fgd_create(const ClusterState *state, const JobBeliefs *beliefs, const FgdSettings *settings,
                uint64_t seed)
{
    Fgd *fgd = g_new0(Fgd, 1);
    fgd->state = state;
    fgd->settings = *settings;
    fgd->order = g_new(uint32_t, state->capacity.node_count);
    fgd->tie_breaks = g_new(double, state->capacity.node_count);
    fgd->shares_milli = g_new(uint32_t, state->capacity.gpu_count);
    draw_order(fgd, seed);
    mix_init(&fgd->mix, beliefs);
    if (settings->knows_trace)
        mix_count_trace(&fgd->mix);
    return fgd;
}

void fgd_destroy(Fgd *fgd)
{
    if (fgd) {
        mix_clear(&fgd->mix);
        g_free(fgd->order);
        g_free(fgd->tie_breaks);
        g_free(fgd->shares_milli);
        g_free(fgd);
    }
}

const uint32_t *fgd_node_order(const Fgd *fgd)
{
    return fgd->order;
}

bool fgd_begin(Fgd *fgd, bool keeps_mix)
{
    const size_t counted = fgd->mix.counted;
    if (!keeps_mix)
        mix_advance(&fgd->mix, fgd->state->now_s);
    fgd->least_w = INFINITY;
    fgd->most_w = -INFINITY;
    return fgd->mix.counted != counted || fgd_weighs_power(fgd);
}

bool fgd_weighs_power(const Fgd *fgd)
{
    return fgd->settings.power_weight > 0;
}

/* Fragmentation */

/* What is free on a node. */
typedef struct {
    uint32_t device;
    uint32_t cpus_milli;
    uint32_t free_milli;
    uint32_t whole_milli;
    uint32_t *shares_milli; /* of each GPU that is partly in use */
    uint32_t share_count;
} NodeRoom;

static double usable_milli(const NodeRoom *room, const MixShape *shape, double cpu_weight)
{
    if (shape->gpus_milli == 0 || shape->cpus_milli > room->cpus_milli ||
        !(shape->devices & bit_of(room->device)))
        return 0;
    uint32_t milli = room->whole_milli >= shape->gpus_milli ? room->whole_milli : 0;
    for (uint32_t i = 0; i < room->share_count; i++)
        milli += room->shares_milli[i] >= shape->gpus_milli ? room->shares_milli[i] : 0;
    if (cpu_weight == 0 || shape->cpus_milli == 0)
        return milli;
    const double served_milli = (double)room->cpus_milli * shape->gpus_milli / shape->cpus_milli;
    return milli - cpu_weight * MAX(milli - served_milli, 0);
}

/* Summed over the mix's jobs, and so in whole numbers: no change is exactly 0. */
static double unusable_milli(const Fgd *fgd, const NodeRoom *room)
{
    double sum = 0;
    for (uint32_t s = 0; s < fgd->mix.shape_count && room->free_milli > 0; s++) {
        const MixShape *shape = fgd->mix.shapes->pdata[s];
        sum +=
            shape->jobs * (room->free_milli - usable_milli(room, shape, fgd->settings.cpu_weight));
    }
    return sum;
}

static void room_take(NodeRoom *room, const Part *part, uint32_t gpu_free_milli)
{
    room->cpus_milli -= part->cpus_milli;
    room->free_milli -= part->gpus_milli;
    if (!is_share(part->gpus_milli)) {
        room->whole_milli -= part->gpus_milli;
    } else if (gpu_free_milli == MILLI) {
        room->whole_milli -= MILLI;
        room->shares_milli[room->share_count++] = MILLI - part->gpus_milli;
    } else {
        uint32_t *share_milli = room->shares_milli;
        while (*share_milli != gpu_free_milli)
            share_milli++;
        *share_milli -= part->gpus_milli;
    }
}

static uint8_t count_points(const Fgd *fgd, NodeRoom *room, const Part *part,
                            uint32_t gpu_free_milli)
{
    const double before_milli = unusable_milli(fgd, room);
    room_take(room, part, gpu_free_milli);
    const double jobs = MAX(fgd->mix.job_count, 1); /* a mix that is kept may still be empty */
    const double rise_gpus = (unusable_milli(fgd, room) - before_milli) / (jobs * MILLI);
    return (uint8_t)(MOST_POINTS / (1 + exp(rise_gpus)));
}

static uint64_t fold(uint64_t digest, uint32_t a, uint32_t b)
{
    return random_bits(&(Random){digest ^ ((uint64_t)a << 32 | b)});
}

/* Few nodes change between two jobs of one shape, so most points have been counted before. */
static uint8_t fragmentation_points(Fgd *fgd, const Part *part, uint32_t gpu_free_milli)
{
    const Capacity *capacity = &fgd->state->capacity;
    const Node *node = &capacity->nodes[part->node];
    NodeRoom room = {
        .device = capacity->groups[node->group].device,
        .cpus_milli = node->free_cpus_milli,
        .free_milli = node->free_milli,
        .whole_milli = node->free_gpus * MILLI,
        .shares_milli = fgd->shares_milli,
        .share_count = capacity_list_shares(capacity, part->node, fgd->shares_milli),
    };
    uint64_t digest = fold(0, (uint32_t)fgd->mix.counted, room.device * 2 * MILLI + gpu_free_milli);
    digest = fold(digest, part->gpus_milli, part->cpus_milli);
    digest = fold(digest, room.whole_milli, room.cpus_milli);
    for (uint32_t i = 0; i < room.share_count; i++)
        digest = fold(digest, 0, room.shares_milli[i]);

    uint64_t *memo = &fgd->memos[digest >> (64 - MEMO_BITS)];
    if (*memo >> 8 != digest << 8 >> 8)
        *memo = digest << 8 | count_points(fgd, &room, part, gpu_free_milli);
    return (uint8_t)*memo;
}

/* The points that are missed on the node's best GPU, and more than all if it is not awake. */
uint8_t fgd_node_cost(void *context, const Part *part)
{
    Fgd *fgd = context;
    const Capacity *capacity = &fgd->state->capacity;
    const Node *node = &capacity->nodes[part->node];
    const bool shares = is_share(part->gpus_milli);
    int most = !shares || node->free_gpus > 0 ? fragmentation_points(fgd, part, MILLI) : -1;
    uint32_t unseen_milli = node_shared_milli(node);
    uint32_t gpu = group_first_gpu(&capacity->groups[node->group], part->node);
    for (; shares && unseen_milli >= part->gpus_milli; gpu++) {
        const uint32_t free_milli = capacity_shared_milli(capacity, gpu);
        const int points =
            free_milli >= part->gpus_milli ? fragmentation_points(fgd, part, free_milli) : -1;
        most = MAX(most, points);
        unseen_milli -= free_milli;
    }
    if (most < 0)
        return UNFIT_NODE_COST;
    return (uint8_t)(MOST_POINTS - most + (node->state == NODE_AWAKE ? 0 : MOST_POINTS + 1));
}

/* Power */

/* By all the job's GPUs at the default clock, and by this part's host. */
static double added_w(const Fgd *fgd, const Job *job, const Part *part)
{
    const uint32_t group = fgd->state->capacity.nodes[part->node].group;
    const uint32_t device = fgd->state->capacity.groups[group].device;
    const Mode *mode = &beliefs_modes(fgd->mix.beliefs, job)->by_device[device].modes->mode;
    Part alone = *part;
    alone.next = NULL;
    const PlacementEstimate estimate = estimate_placement(fgd->state, group, job, &alone);
    return estimate.gpus * mode->belief.power_w + estimate.added_w;
}

void fgd_note_watts(Fgd *fgd, const Job *job, const Part *part)
{
    const double watts = added_w(fgd, job, part);
    fgd->least_w = MIN(fgd->least_w, watts);
    fgd->most_w = MAX(fgd->most_w, watts);
}

/* Candidates that differ only by rounding all get full points. */
static double power_points(const Fgd *fgd, const Job *job, const Part *part)
{
    const double range_w = fgd->most_w - fgd->least_w;
    if (range_w < 1e-6)
        return MOST_POINTS;
    return floor(MOST_POINTS * (fgd->most_w - added_w(fgd, job, part)) / range_w + 1e-6);
}

double fgd_rate(Fgd *fgd, const Job *job, const Part *part)
{
    const double weight = fgd->settings.power_weight;
    double points =
        fragmentation_points(fgd, part, capacity_gpu_free_milli(&fgd->state->capacity, part));
    if (weight > 0)
        points = (1 - weight) * points + weight * power_points(fgd, job, part);
    return 1 - points / MOST_POINTS + fgd->tie_breaks[part->node];
}
