#include "sim/sched/priority_tree.h"

#include "base/random.h"
#include "sim/core/inlining.h"

#include <string.h>

enum {
    AHEAD,
    BEHIND
};

static const uint32_t MANY_USERS = UINT32_MAX;

void tree_init(PriorityTree *tree, const AllowedModes *allowed)
{
    *tree = (PriorityTree){allowed, g_new(PriorityNode, 1), .node_count = 1, .capacity = 1,
                           .path = g_new0(TreePath, 1)};
    tree->nodes[0] = (PriorityNode){.job = JOULESIM_NO_JOB, .least = NO_NEEDS};
}

void tree_clear(PriorityTree *tree)
{
    g_free(tree->nodes);
    g_free(tree->path);
}

static void sum_up(PriorityTree *tree, uint32_t index)
{
    PriorityNode *node = &tree->nodes[index];
    const PriorityNode *ahead = &tree->nodes[node->children[AHEAD]];
    const PriorityNode *behind = &tree->nodes[node->children[BEHIND]];
    node->size = ahead->size + 1 + behind->size;
    const uint32_t user = node->need.user;
    const bool is_sole = (ahead->size == 0 || ahead->sole_user == user) &&
                         (behind->size == 0 || behind->sole_user == user);
    node->sole_user = is_sole ? user : MANY_USERS;
    needs_merge(&node->least, &ahead->least, &behind->least);
    needs_include(&node->least, &node->need, need_devices(&node->need, tree->allowed));
}

static void split(PriorityTree *tree, uint32_t index, Priority at, uint32_t *ahead,
                  uint32_t *behind)
{
    if (index == 0) {
        *ahead = *behind = 0;
        return;
    }
    uint32_t *children = tree->nodes[index].children;
    if (precedes(tree->nodes[index].priority, at)) {
        *ahead = index;
        split(tree, children[BEHIND], at, &children[BEHIND], behind);
    } else {
        *behind = index;
        split(tree, children[AHEAD], at, ahead, &children[AHEAD]);
    }
    sum_up(tree, index);
}

static uint32_t join(PriorityTree *tree, uint32_t ahead, uint32_t behind)
{
    if (ahead == 0 || behind == 0)
        return ahead | behind;
    PriorityNode *nodes = tree->nodes;
    const uint32_t top = nodes[ahead].weight > nodes[behind].weight ? ahead : behind;
    if (top == ahead)
        nodes[top].children[BEHIND] = join(tree, nodes[top].children[BEHIND], behind);
    else
        nodes[top].children[AHEAD] = join(tree, ahead, nodes[top].children[AHEAD]);
    sum_up(tree, top);
    return top;
}

static uint32_t take_node(PriorityTree *tree)
{
    const uint32_t index = tree->first_free;
    if (index > 0) {
        tree->first_free = tree->nodes[index].children[AHEAD];
        return index;
    }
    if (tree->node_count == tree->capacity) {
        tree->capacity = 2 * tree->capacity + 63;
        tree->nodes = g_renew(PriorityNode, tree->nodes, tree->capacity);
        tree->path = g_realloc(tree->path, sizeof(TreePath) + tree->capacity * sizeof(uint32_t));
    }
    return tree->node_count++;
}

void tree_add(PriorityTree *tree, uint32_t job, Priority priority, Need need)
{
    const uint32_t index = take_node(tree);
    PriorityNode *added = &tree->nodes[index];
    added->priority = priority;
    added->job = job;
    added->weight = (uint32_t)random_bits(&(Random){job}) | 1;
    added->need = need;
    const uint64_t devices = need_devices(&need, tree->allowed);
    uint32_t *link = &tree->root;
    for (PriorityNode *node; (node = &tree->nodes[*link])->weight > added->weight;) {
        node->size++;
        node->sole_user = node->sole_user == need.user ? need.user : MANY_USERS;
        needs_include(&node->least, &need, devices);
        link = &node->children[precedes(node->priority, priority)];
    }
    split(tree, *link, priority, &added->children[AHEAD], &added->children[BEHIND]);
    sum_up(tree, index);
    *link = index;
    tree->path->count = 0;
}

SOME_JOBS void tree_remove(PriorityTree *tree, Priority priority)
{
    uint32_t *link = &tree->root;
    PriorityNode *node = &tree->nodes[*link];
    for (; node->priority.tie != priority.tie; node = &tree->nodes[*link]) {
        node->size--;
        link = &node->children[precedes(node->priority, priority)];
    }
    const uint32_t index = *link;
    *link = join(tree, node->children[AHEAD], node->children[BEHIND]);
    node->children[AHEAD] = tree->first_free;
    tree->first_free = index;
    tree->path->count = 0;
}

/* What a node holds, apart from its place. */
typedef struct {
    Priority priority;
    uint32_t job;
    Need need;
} TreeEntry;

static TreeEntry *take_entries(PriorityTree *tree, uint32_t index, const Priority *priorities,
                               TreeEntry *entry)
{
    for (; index > 0; index = tree->nodes[index].children[BEHIND]) {
        PriorityNode *node = &tree->nodes[index];
        entry = take_entries(tree, node->children[AHEAD], priorities, entry);
        node->priority = priorities[node->job];
        *entry++ = (TreeEntry){node->priority, node->job, node->need};
    }
    return entry;
}

/* Returns whether any job in the branch has changed places. */
static bool put_entries(PriorityTree *tree, uint32_t index, const TreeEntry **next)
{
    if (index == 0)
        return false;
    PriorityNode *node = &tree->nodes[index];
    bool has_changed = put_entries(tree, node->children[AHEAD], next);
    const TreeEntry *entry = (*next)++;
    has_changed |= node->job != entry->job;
    node->priority = entry->priority;
    node->job = entry->job;
    node->need = entry->need;
    has_changed |= put_entries(tree, node->children[BEHIND], next);
    if (has_changed)
        sum_up(tree, index);
    return has_changed;
}

static uint32_t end_of_run(const TreeEntry *entries, uint32_t from, uint32_t count)
{
    while (++from < count && precedes(entries[from - 1].priority, entries[from].priority))
        continue;
    return from;
}

/* Merges the entries before `middle` with those from there to `end`, from the back. */
static void merge(TreeEntry *entries, uint32_t middle, uint32_t end, TreeEntry *spare)
{
    uint32_t left = end - middle;
    memcpy(spare, entries + middle, left * sizeof *spare);
    while (left > 0) {
        const bool is_spare_last =
            middle == 0 || precedes(entries[middle - 1].priority, spare[left - 1].priority);
        entries[--end] = is_spare_last ? spare[--left] : entries[--middle];
    }
}

/* Sorts up to 2^levels ascending runs from the front, and returns how many entries they hold. */
static uint32_t sort_runs(TreeEntry *entries, uint32_t count, uint32_t levels, TreeEntry *spare)
{
    uint32_t sorted = end_of_run(entries, 0, count);
    for (uint32_t level = 0; level < levels && sorted < count; level++) {
        const uint32_t more = sort_runs(entries + sorted, count - sorted, level, spare);
        merge(entries, sorted, sorted + more, spare);
        sorted += more;
    }
    return sorted;
}

/*
 * The tree keeps its shape, and the jobs change places within it. They are still in a few long
 * runs, of which qsort() would make nothing.
 */
void tree_reorder(PriorityTree *tree, const Priority *priorities)
{
    const uint32_t count = tree->nodes[tree->root].size;
    g_autofree TreeEntry *entries = g_new0(TreeEntry, count);
    take_entries(tree, tree->root, priorities, entries);
    if (end_of_run(entries, 0, count) >= count)
        return;
    g_autofree TreeEntry *spare = g_new(TreeEntry, count);
    sort_runs(entries, count, UINT32_MAX, spare);
    put_entries(tree, tree->root, &(const TreeEntry *){entries});
}

/* A walk along the queue need not go back to the root for each job. */
static const PriorityNode *next_node(const PriorityTree *tree, Priority after)
{
    uint32_t *path = tree->path->nodes;
    const uint32_t known = tree->path->count;
    const PriorityNode *last = &tree->nodes[known > 0 ? path[known - 1] : 0];
    const bool goes_on =
        known > 0 && last->priority.tie == after.tie && last->priority.value == after.value;
    uint32_t count = goes_on ? known - 1 : 0;
    for (uint32_t index = goes_on ? last->children[BEHIND] : tree->root; index > 0;) {
        const PriorityNode *node = &tree->nodes[index];
        const bool is_behind = precedes(after, node->priority);
        path[count] = index;
        count += is_behind;
        index = node->children[!is_behind];
    }
    tree->path->count = count;
    return &tree->nodes[count > 0 ? path[count - 1] : 0];
}

uint32_t tree_next(const PriorityTree *tree, Priority after)
{
    return next_node(tree, after)->job;
}

static bool is_spent(const Room *room, uint32_t user)
{
    return room->spent_users && user != MANY_USERS && room->spent_users[user];
}

static bool may_start(const PriorityTree *tree, const PriorityNode *node, const Room *room)
{
    return need_may_fit(&node->need, tree->allowed, room) && !is_spent(room, node->need.user);
}

/* A branch in which nothing fits is summed afresh, and so forgets the jobs that have left. */
static uint32_t find_in(PriorityTree *tree, uint32_t index, Priority after, const Room *room)
{
    const PriorityNode *node = &tree->nodes[index];
    if (!needs_may_fit(&node->least, room) || is_spent(room, node->sole_user))
        return JOULESIM_NO_JOB;
    uint32_t job = JOULESIM_NO_JOB;
    if (precedes(after, node->priority)) {
        job = find_in(tree, node->children[AHEAD], after, room);
        if (job == JOULESIM_NO_JOB && may_start(tree, node, room))
            job = node->job;
    }
    if (job == JOULESIM_NO_JOB)
        job = find_in(tree, node->children[BEHIND], after, room);
    if (job == JOULESIM_NO_JOB)
        sum_up(tree, index);
    return job;
}

/* In a long queue, the very next job is often the one. */
uint32_t tree_find(PriorityTree *tree, Priority after, const Room *room)
{
    if (!needs_may_fit(&tree->nodes[tree->root].least, room))
        return JOULESIM_NO_JOB;
    const PriorityNode *next = next_node(tree, after);
    return next == tree->nodes || may_start(tree, next, room)
               ? next->job
               : find_in(tree, tree->root, after, room);
}

/* Each pass takes much the same way down as the last, so it pays to branch. */
Priority tree_priority_at(const PriorityTree *tree, uint32_t place)
{
    for (uint32_t index = tree->root; index > 0;) {
        const PriorityNode *node = &tree->nodes[index];
        const uint32_t ahead = tree->nodes[node->children[AHEAD]].size;
        if (place < ahead) {
            index = node->children[AHEAD];
        } else if (place > ahead) {
            index = node->children[BEHIND];
            place -= ahead + 1;
        } else {
            return node->priority;
        }
    }
    return BEHIND_ALL;
}

uint32_t tree_count_ahead(const PriorityTree *tree, Priority priority)
{
    uint32_t count = 0;
    for (uint32_t index = tree->root; index > 0;) {
        const PriorityNode *node = &tree->nodes[index];
        const bool is_ahead = precedes(node->priority, priority);
        count += is_ahead ? tree->nodes[node->children[AHEAD]].size + 1 : 0;
        index = node->children[is_ahead];
    }
    return count;
}
