/*
 * Waiting jobs whose order may change. It is a treap (Seidel and Aragon, 1996) in which each branch
 * knows its size and the least that its jobs need.
 */
#ifndef SIM_SCHED_PRIORITY_TREE_H
#define SIM_SCHED_PRIORITY_TREE_H

#include "sim/sched/needs.h"

/* The lower goes first. No two jobs have the same. */
typedef struct {
    double value;
    int64_t tie;
} Priority;

static const Priority BEFORE_ALL = {-INFINITY, INT64_MIN};
static const Priority BEHIND_ALL = {INFINITY, INT64_MAX};

typedef struct {
    Priority priority;
    uint32_t job;
    uint32_t weight;
    uint32_t children[2]; /* ahead and behind; 0 for none */
    uint32_t size;
    uint32_t sole_user; /* of all the jobs in its branch, if they are known to have one */
    Need need;
    LeastNeed least; /* it may still count jobs that have left */
} PriorityNode;

/* Where the last walk stopped, on top of the nodes above that one which are behind it. */
typedef struct {
    uint32_t count; /* 0 once its shape has changed */
    uint32_t nodes[];
} TreePath;

typedef struct {
    const AllowedModes *allowed;
    PriorityNode *nodes; /* the first stands for none */
    uint32_t node_count;
    uint32_t capacity;
    uint32_t root;
    uint32_t first_free;
    TreePath *path;
} PriorityTree;

void tree_init(PriorityTree *tree, const AllowedModes *allowed);
void tree_clear(PriorityTree *tree);

void tree_add(PriorityTree *tree, uint32_t job, Priority priority, Need need);
void tree_remove(PriorityTree *tree, Priority priority);

/* Gives every job its priority in that table, at less cost than moving each. */
void tree_reorder(PriorityTree *tree, const Priority *priorities);

/* The first job behind that priority, or the first such that may fit; or JOULESIM_NO_JOB. */
uint32_t tree_next(const PriorityTree *tree, Priority after);
uint32_t tree_find(PriorityTree *tree, Priority after, const Room *room);

/* That of the job with so many ahead of it, or BEHIND_ALL. */
Priority tree_priority_at(const PriorityTree *tree, uint32_t place);
uint32_t tree_count_ahead(const PriorityTree *tree, Priority priority);

static inline bool precedes(Priority a, Priority b)
{
    return a.value < b.value || (a.value == b.value && a.tie < b.tie);
}

#endif
