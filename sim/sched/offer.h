/* A waiting job's options: a set of nodes from each group, at each clock that the rules allow. */
#ifndef SIM_SCHED_OFFER_H
#define SIM_SCHED_OFFER_H

#include "sim/sched/placement.h"
#include "sim/sched/reservation.h"
#include "sim/sched/shortlist.h"

/* What stands behind an option. */
typedef struct {
    const AllowedMode *mode;
    double start_s;
    double slowdown;
} OptionTerms;

/* There is one, made again for each job in turn. */
typedef struct {
    ClusterState *state;
    const JobBeliefs *beliefs;
    Placement *placement;
    bool may_slow; /* jobs, for spanning nodes or sharing GPUs */
    uint32_t job;  /* JOULESIM_NO_JOB once it is withdrawn */
    size_t count;
    JoulesimOption *options;
    OptionTerms *terms;
    Part **plans; /* by group */
    uint32_t *planned_groups;
    uint32_t plan_count;
    uint32_t reserved_count; /* of plans that may not be kept past the shadow time */
    bool over_cap;           /* no plan was made, since its GPUs alone would pass the cap */
    Outlook outlook;         /* for the reservations that it must respect */

    /* For offer_make_short() */
    Shortlist *shortlist; /* NULL with few groups */
    bool takes_first_group;
    bool takes_turns;    /* among the groups, */
    uint32_t next_group; /* of which this is the first to be tried */
    bool is_logged;      /* and so no option is left out */
} Offer;

void offer_init(Offer *offer, Placement *placement, const PolicySetup *setup, bool is_logged);
void offer_clear(Offer *offer);

/* `reservation` may be NULL. */
void offer_make(Offer *offer, uint32_t job, const Reservation *reservation);

/* The same, but it may leave out options that the policy is known not to want. */
void offer_make_short(Offer *offer, uint32_t job, const Reservation *reservation);

void offer_make_on(Offer *offer, uint32_t job, uint32_t node);

/* Offers just that mode on those parts, which must fit, and which it takes over. */
void offer_make_one(Offer *offer, uint32_t job, Part *parts, const AllowedMode *mode);
void offer_withdraw(Offer *offer);

static inline void offer_note_chosen(Offer *offer, size_t option)
{
    if (offer->takes_turns)
        offer->next_group = offer->options[option].group + 1;
}

/* Withdraws the offer, but for one option's parts. The options can still be read. */
Part *offer_take(Offer *offer, size_t option);

#endif
