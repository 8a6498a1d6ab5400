#include "sim/sched/queue.h"

#include "sim/core/instant.h"

void queue_init(Queue *queue, const PolicySetup *setup, const JobBeliefs *beliefs,
                const Permits *permits)
{
    *queue = (Queue){.beliefs = beliefs,
                     .permits = permits,
                     .index = {&queue->ranked, &beliefs->allowed},
                     .limit_rank = NO_RANK};
    const bool has_priorities = policy_setup_has_priorities(setup) ||
                                (setup->queue == QUEUE_SJF && beliefs_may_change(beliefs->table));
    ranked_init(&queue->ranked, has_priorities ? QUEUE_FCFS : setup->queue, beliefs);
    if (setup->backfills_shortest) {
        queue->times_s = g_new(double, beliefs->job_count + 1);
        for (size_t job = 0; job < beliefs->job_count; job++)
            queue->times_s[job] = NAN;
        tree_init(&queue->by_time, &beliefs->allowed);
    }
    if (has_priorities) {
        queue->priorities = g_new0(Priority, beliefs->job_count + 1);
        tree_init(&queue->tree, &beliefs->allowed);
    }
}

void queue_clear(Queue *queue)
{
    ranked_clear(&queue->ranked);
    backfill_index_clear(&queue->index);
    tree_clear(&queue->tree);
    g_free(queue->roomless_eras);
    g_free(queue->priorities);
    tree_clear(&queue->by_time);
    g_free(queue->times_s);
}

static uint32_t shape_of(Queue *queue, const Job *job)
{
    return shapes_number(&queue->shapes, job, beliefs_modes(queue->beliefs, job)->devices,
                         permit_of(queue->permits, job));
}

static Need need_of(Queue *queue, uint32_t job)
{
    const JobBeliefs *beliefs = queue->beliefs;
    const Job *wanted = &beliefs->jobs[job];
    const JobModes *modes = beliefs_modes(beliefs, wanted);
    return (Need){
        .modes_entry = allowed_modes_entry(wanted),
        .shape = shape_of(queue, wanted),
        .user = (uint32_t)wanted->user + 1,
        .gpus_milli = wanted->gpus_milli,
        .surplus_w = (float)to_watts(gpus_nw(wanted->gpus_milli, modes->least_surplus_nw)),
        .time_s = (float)beliefs_time_to_end_s(beliefs, job, beliefs_shortest_s(beliefs, wanted)),
    };
}

static void index_job(Queue *queue, uint32_t job)
{
    backfill_index_add(&queue->index, ranked_rank_of(&queue->ranked, job), need_of(queue, job));
}

static void forget_time(Queue *queue, uint32_t job)
{
    if (!isnan(queue->times_s[job]))
        tree_remove(&queue->by_time, (Priority){queue->times_s[job], job});
    queue->times_s[job] = NAN;
}

static void index_by_time(Queue *queue, uint32_t job)
{
    const JobBeliefs *beliefs = queue->beliefs;
    forget_time(queue, job);
    queue->times_s[job] = instant_after(
        0, beliefs_time_to_end_s(beliefs, job, beliefs_shortest_s(beliefs, &beliefs->jobs[job])));
    tree_add(&queue->by_time, job, (Priority){queue->times_s[job], job}, need_of(queue, job));
}

static void index_again(Queue *queue, uint32_t job)
{
    if (job < queue->indexed)
        (queue->times_s ? index_by_time : index_job)(queue, job);
}

void queue_add(Queue *queue, uint32_t job)
{
    ranked_add(&queue->ranked, job);
    if (queue->priorities)
        tree_add(&queue->tree, job, queue->priorities[job], need_of(queue, job));
    queue->joined = MAX(queue->joined, job + 1);
    index_again(queue, job);
}

void queue_refresh(Queue *queue, uint32_t job)
{
    if (queue->priorities)
        queue_set_priority(queue, job, queue->priorities[job]);
    index_again(queue, job);
}

void queue_set_priority(Queue *queue, uint32_t job, Priority priority)
{
    if (queue_has(queue, job)) {
        tree_remove(&queue->tree, queue->priorities[job]);
        tree_add(&queue->tree, job, priority, need_of(queue, job));
    }
    queue->priorities[job] = priority;
}

void queue_revalue(Queue *queue, JobValue value_of, void *context)
{
    const RankedJobs *waiting = &queue->ranked;
    for (uint32_t job = ranked_from(waiting, 0); job != NO_RANK;
         job = ranked_from(waiting, job + 1))
        queue->priorities[job].value = value_of(context, job);
    tree_reorder(&queue->tree, queue->priorities);
}

/* Most jobs start at once, so they are indexed only when a search finds them still waiting. */
static uint32_t find_by_rank(Queue *queue, const Room *room, uint32_t job, bool inclusive)
{
    const RankedJobs *ranked = &queue->ranked;
    for (; queue->indexed < queue->joined; queue->indexed++)
        if (ranked_has(ranked, queue->indexed))
            index_job(queue, queue->indexed);
    const uint32_t from = ranked_rank_of(ranked, job) + !inclusive;
    const uint32_t rank = backfill_index_find(&queue->index, room, from, queue->limit_rank);
    return rank == NO_RANK ? JOULESIM_NO_JOB : ranked_job_at(ranked, rank);
}

uint32_t queue_find(Queue *queue, const Room *room, uint32_t job, bool inclusive)
{
    if (!queue->priorities)
        return find_by_rank(queue, room, job, inclusive);
    const Priority after = {queue->priorities[job].value, queue->priorities[job].tie - inclusive};
    const uint32_t found = tree_find(&queue->tree, after, room);
    return found != JOULESIM_NO_JOB && queue_is_within_depth(queue, found) ? found
                                                                           : JOULESIM_NO_JOB;
}

bool queue_is_behind(const Queue *queue, uint32_t job, uint32_t other)
{
    return queue->priorities
               ? precedes(queue->priorities[other], queue->priorities[job])
               : ranked_rank_of(&queue->ranked, job) > ranked_rank_of(&queue->ranked, other);
}

uint32_t queue_find_shortest(Queue *queue, const Room *room, uint32_t head, Priority *place,
                             bool inclusive)
{
    /* Every search would meet the jobs beyond the depth, so they wait outside if they come last. */
    const bool is_by_submission = !queue->priorities && !queue->ranked.rank_of;
    const uint32_t end = is_by_submission ? MIN(queue->joined, queue->limit_rank) : queue->joined;
    for (; queue->indexed < end; queue->indexed++)
        if (queue_has(queue, queue->indexed))
            index_by_time(queue, queue->indexed);
    place->tie -= inclusive;
    for (uint32_t job; (job = tree_find(&queue->by_time, *place, room)) != JOULESIM_NO_JOB;) {
        *place = (Priority){queue->times_s[job], job};
        if (!queue_has(queue, job))
            forget_time(queue, job);
        else if (queue_is_behind(queue, job, head) && queue_is_within_depth(queue, job))
            return job;
    }
    return JOULESIM_NO_JOB;
}

uint32_t queue_shape_of(Queue *queue, uint32_t job)
{
    return queue->priorities || queue->times_s
               ? shape_of(queue, &queue->beliefs->jobs[job])
               : queue->index.needs[ranked_rank_of(&queue->ranked, job)].shape;
}

uint32_t queue_count_ahead(const Queue *queue, uint32_t job)
{
    if (queue->priorities)
        return tree_count_ahead(&queue->tree, queue->priorities[job]);
    const RankedJobs *ranked = &queue->ranked;
    const uint32_t own = ranked_rank_of(ranked, job);
    uint32_t count = 0;
    const uint64_t *words = ranked->waiting.levels[0];
    for (uint32_t word = MIN(ranked->head, own) / 64; word < own / 64; word++)
        count += (uint32_t)__builtin_popcountll(words[word]);
    return count + (uint32_t)__builtin_popcountll(words[own / 64] & (bit_of(own) - 1));
}

void queue_limit(Queue *queue, uint32_t depth)
{
    if (queue->priorities) {
        queue->limit = tree_priority_at(&queue->tree, depth);
        queue->limit_rank = depth;
    } else {
        queue->limit_rank = ranked_rank_past(&queue->ranked, depth);
    }
}
