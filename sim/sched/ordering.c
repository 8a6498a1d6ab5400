#include "sim/sched/ordering.h"

#include "sim/core/compare.h"
#include "sim/core/inlining.h"
#include "sim/core/instant.h"
#include "sim/sched/room.h"

/* Within a level, running jobs have the ties below this, and waiting ones those around 0. */
static const int64_t LAST_RUNNING_TIE = INT64_MIN / 2;

/* A job this near to a split has reached it, but for rounding. */
static const double SPLIT_MARGIN_S = 1e-6;

Ordering *ordering_create(const ClusterState *state, Queue *queue, const Trace *trace,
                          const PolicySetup *setup)
{
    Ordering *ordering = g_new(Ordering, 1);
    *ordering = (Ordering){
        .state = state,
        .queue = queue,
        .setup = setup,
        .multifactor = setup->queue == QUEUE_PRIORITY ? multifactor_create(state, trace) : NULL,
        .review_s = g_new(double, queue->beliefs->job_count),
        .due = g_array_new(false, false, sizeof(uint32_t)),
        .unsettled = g_array_new(false, false, sizeof(uint32_t)),
        .overtaken = g_array_new(false, false, sizeof(RunningJob)),
        .next_running = INT64_MIN + 1,
        .next_front = -1,
    };
    running_init(&ordering->running, queue->beliefs->job_count);
    return ordering;
}

void ordering_destroy(Ordering *ordering)
{
    if (!ordering)
        return;
    multifactor_destroy(ordering->multifactor);
    g_free(ordering->review_s);
    heap_clear(&ordering->reviews);
    g_array_unref(ordering->due);
    g_array_unref(ordering->unsettled);
    g_array_unref(ordering->overtaken);
    running_clear(&ordering->running);
    g_free(ordering);
}

/* The rules. `allocation` is NULL for a job that waits. */

static JobProgress progress_of(const Ordering *ordering, uint32_t job, const Allocation *allocation)
{
    const JobBeliefs *beliefs = ordering->queue->beliefs;
    return allocation ? beliefs_progress_now(beliefs, allocation, ordering->state->now_s)
                      : beliefs_progress(beliefs, job);
}

/* On the job's fastest mode, wherever it runs: otherwise two jobs could swap devices for ever. */
static double time_left_s(const Ordering *ordering, uint32_t job, const Allocation *allocation)
{
    const JobBeliefs *beliefs = ordering->queue->beliefs;
    const double left_s = work_left_s(progress_of(ordering, job, allocation).work,
                                      beliefs_shortest_s(beliefs, &beliefs->jobs[job]));
    /* It is a difference of two instants, and so only as exact as they are. */
    const double whole_ms = rint(left_s * 1000);
    const double error_ms = 2000 * INSTANT_ERROR * (ordering->state->now_s + left_s);
    return fabs(left_s * 1000 - whole_ms) <= error_ms ? whole_ms / 1000 : left_s;
}

static double service_level(const Ordering *ordering, uint32_t job, const Allocation *allocation,
                            double *for_s)
{
    const PolicySetup *setup = ordering->setup;
    const double gpus = (double)ordering->queue->beliefs->jobs[job].gpus_milli / MILLI;
    const double run_s = progress_of(ordering, job, allocation).run_s;
    uint32_t level = 0;
    while (level < setup->las_split_count &&
           setup->las_gpu_s[level] / gpus - run_s <= SPLIT_MARGIN_S)
        level++;
    if (level < setup->las_split_count && allocation &&
        allocation->works_s <= ordering->state->now_s)
        *for_s = setup->las_gpu_s[level] / gpus - run_s;
    return level;
}

static double ask(Ordering *ordering, uint32_t job, const Allocation *allocation)
{
    double span_s = INFINITY;
    double value = 0;
    if (ordering->rule)
        value = ordering->rule(ordering->context, job, &span_s);
    else if (ordering->setup->queue == QUEUE_SJF)
        value = ranked_key(ordering->queue->beliefs, job, QUEUE_SJF);
    else if (ordering->setup->queue == QUEUE_LAS)
        value = service_level(ordering, job, allocation, &span_s);
    else if (ordering->multifactor)
        value = multifactor_value(ordering->multifactor, job);
    else
        value = time_left_s(ordering, job, allocation);
    const double now_s = ordering->state->now_s;
    ordering->review_s[job] = NAN;
    if (span_s < INFINITY) {
        const double review_s = instant_after(now_s, span_s);
        ordering->review_s[job] = review_s > now_s ? review_s : nextafter(now_s, INFINITY);
        heap_push(&ordering->reviews, (Event){ordering->review_s[job], job, 0});
    }
    return value;
}

/* Places */

/* Equals take turns, as under las, and do not keep the order of submission. */
static bool has_levels(const Ordering *ordering)
{
    return policy_setup_preempts_by_priority(ordering->setup) &&
           ordering->setup->queue != QUEUE_SRTF;
}

static Priority last_of(Ordering *ordering, double value, uint32_t job)
{
    return (Priority){value, has_levels(ordering) ? ordering->next_back++ : job};
}

/* Returns whether the job has moved. */
static bool review(Ordering *ordering, uint32_t job, const Allocation *allocation)
{
    const double value = ask(ordering, job, allocation);
    if (value == ordering->queue->priorities[job].value)
        return false;
    queue_set_priority(ordering->queue, job, last_of(ordering, value, job));
    return true;
}

static void put_running(Ordering *ordering, uint32_t slot)
{
    const uint32_t job = ordering->state->allocations.slots[slot].job;
    running_put(&ordering->running, (RunningJob){ordering->queue->priorities[job], job, slot});
}

static void review_running(Ordering *ordering, uint32_t slot)
{
    const Allocation *allocation = &ordering->state->allocations.slots[slot];
    if (review(ordering, allocation->job, allocation) && has_levels(ordering))
        g_array_append_val(ordering->unsettled, allocation->job);
    put_running(ordering, slot);
}

static void move_among_running(Ordering *ordering, uint32_t job)
{
    Priority *priority = &ordering->queue->priorities[job];
    if (has_levels(ordering))
        priority->tie = ordering->next_running++;
}

void ordering_add_arrival(Ordering *ordering, uint32_t job)
{
    ordering->review_s[job] = NAN;
    if (ordering->multifactor)
        multifactor_arrived(ordering->multifactor, job);
    const double value = ordering->rule ? INFINITY : ask(ordering, job, NULL);
    ordering->queue->priorities[job] = last_of(ordering, value, job);
    queue_add(ordering->queue, job);
}

void ordering_add_again(Ordering *ordering, uint32_t job)
{
    review(ordering, job, NULL);
    queue_add(ordering->queue, job);
}

void ordering_review_waiting(Ordering *ordering, uint32_t job)
{
    review(ordering, job, NULL);
}

void ordering_placed(Ordering *ordering, uint32_t job)
{
    ordering->review_s[job] = NAN;
    move_among_running(ordering, job);
    if (ordering->multifactor)
        multifactor_placed(ordering->multifactor, job);
}

SOME_JOBS void ordering_restoring(Ordering *ordering, uint32_t slot)
{
    if (policy_setup_preempts_by_priority(ordering->setup))
        put_running(ordering, slot);
}

SOME_JOBS void ordering_running(Ordering *ordering, uint32_t slot)
{
    if (policy_setup_preempts_by_priority(ordering->setup))
        review_running(ordering, slot);
}

/* Jobs that are stopped together are stopped from the last up, and so keep their order. */
static void stop_running(Ordering *ordering, uint32_t job)
{
    Priority *priority = &ordering->queue->priorities[job];
    if (priority->tie <= LAST_RUNNING_TIE)
        priority->tie = ordering->next_front--;
    ordering->review_s[job] = NAN;
    running_remove(&ordering->running, job);
}

void ordering_vacated(Ordering *ordering, uint32_t job)
{
    stop_running(ordering, job);
    if (ordering->multifactor)
        multifactor_vacated(ordering->multifactor, job);
}

void ordering_saving(Ordering *ordering, uint32_t slot)
{
    const uint32_t job = ordering->state->allocations.slots[slot].job;
    stop_running(ordering, job);
    if (policy_setup_preempts_by_priority(ordering->setup))
        running_put(&ordering->running, (RunningJob){{INFINITY, INT64_MAX - job}, job, slot});
}

/* Passes */

static bool is_working(const Ordering *ordering, const RunningJob *entry)
{
    return entry && !allocation_is_saving(&ordering->state->allocations.slots[entry->slot]);
}

void ordering_request_review(Ordering *ordering, uint32_t job)
{
    if (job == JOULESIM_NO_JOB)
        ordering->all_are_due = true;
    else
        g_array_append_val(ordering->due, job);
}

static double next_review_s(Ordering *ordering)
{
    Heap *reviews = &ordering->reviews;
    while (reviews->count > 0 &&
           ordering->review_s[reviews->events->subject] != reviews->events->time_s)
        heap_pop(reviews);
    return heap_next_s(reviews);
}

double ordering_next_pass_s(Ordering *ordering)
{
    Queue *queue = ordering->queue;
    const double review_s = next_review_s(ordering);
    if (!ordering->multifactor || queue_count(queue) < 2)
        return review_s;
    Room room;
    room_measure(&room, ordering->state, UINT64_MAX);
    return room.devices && tree_find(&queue->tree, BEFORE_ALL, &room) != JOULESIM_NO_JOB
               ? fmin(review_s, multifactor_next_change_s(ordering->multifactor))
               : review_s;
}

static double value_by_factors(void *multifactor, uint32_t job)
{
    return multifactor_value(multifactor, job);
}

static void list_all_as_due(Ordering *ordering)
{
    const RankedJobs *waiting = &ordering->queue->ranked;
    for (uint32_t job = ranked_from(waiting, 0); job != NO_RANK;
         job = ranked_from(waiting, job + 1))
        g_array_append_val(ordering->due, job);
    for (uint32_t place = 1; place <= ordering->running.count; place++)
        g_array_append_val(ordering->due, ordering->running.entries[place].job);
    ordering->all_are_due = false;
}

static int compare_jobs(const void *left, const void *right)
{
    return compare_numbers(*(const uint32_t *)left, *(const uint32_t *)right);
}

void ordering_before_pass(Ordering *ordering)
{
    GArray *due = ordering->due;
    if (ordering->multifactor && multifactor_take_change(ordering->multifactor))
        queue_revalue(ordering->queue, value_by_factors, ordering->multifactor);
    while (next_review_s(ordering) <= ordering->state->now_s)
        ordering_request_review(ordering, heap_pop(&ordering->reviews).subject);
    if (ordering->all_are_due)
        list_all_as_due(ordering);
    if (due->len == 0)
        return;
    g_array_sort(due, compare_jobs);
    for (guint i = 0; i < due->len; i++) {
        const uint32_t job = g_array_index(due, uint32_t, i);
        const RunningJob *entry = running_find(&ordering->running, job);
        ordering->review_s[job] = NAN;
        if (is_working(ordering, entry))
            review_running(ordering, entry->slot);
        else if (queue_has(ordering->queue, job))
            review(ordering, job, NULL);
    }
    g_array_set_size(due, 0);
}

void ordering_after_pass(Ordering *ordering)
{
    GArray *unsettled = ordering->unsettled;
    if (unsettled->len == 0)
        return;
    for (guint i = 0; i < unsettled->len; i++) {
        const RunningJob *entry =
            running_find(&ordering->running, g_array_index(unsettled, uint32_t, i));
        if (is_working(ordering, entry)) {
            move_among_running(ordering, entry->job);
            put_running(ordering, entry->slot);
        }
    }
    g_array_set_size(unsettled, 0);
}

/* The running jobs */

/* Under srtf a running job's time left falls between reviews, so it is brought up to date only when
 * needed. */
static RunningJob up_to_date(const Ordering *ordering, RunningJob entry)
{
    if (ordering->setup->queue == QUEUE_SRTF && is_working(ordering, &entry))
        entry.priority.value =
            time_left_s(ordering, entry.job, &ordering->state->allocations.slots[entry.slot]);
    return entry;
}

static bool any_from(Ordering *ordering, uint32_t place, Priority behind, AllocationTest test,
                     void *context)
{
    if (place > ordering->running.count ||
        !precedes(behind, ordering->running.entries[place].priority))
        return false;
    const RunningJob entry = up_to_date(ordering, ordering->running.entries[place]);
    if (!precedes(behind, entry.priority))
        g_array_append_val(ordering->overtaken, entry);
    else if (test(context, &ordering->state->allocations.slots[entry.slot]))
        return true;
    return any_from(ordering, 2 * place, behind, test, context) ||
           any_from(ordering, 2 * place + 1, behind, test, context);
}

bool ordering_any_behind(Ordering *ordering, Priority behind, AllocationTest test, void *context)
{
    const bool any = any_from(ordering, 1, behind, test, context);
    for (; ordering->overtaken->len > 0; ordering->overtaken->len--)
        running_put(&ordering->running,
                    g_array_index(ordering->overtaken, RunningJob, ordering->overtaken->len - 1));
    return any;
}

bool ordering_take_last(Ordering *ordering, Priority behind, RunningJob *last)
{
    for (const RunningJob *top;
         (top = running_last(&ordering->running)) && precedes(behind, top->priority);) {
        *last = up_to_date(ordering, *top);
        if (last->priority.value >= top->priority.value) {
            running_remove(&ordering->running, last->job);
            return true;
        }
        running_put(&ordering->running, *last);
    }
    return false;
}
