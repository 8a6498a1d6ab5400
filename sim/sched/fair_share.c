#include "sim/sched/fair_share.h"

#include <math.h>
#include <string.h>

enum {
    ROOT
};

/* How far Fair Tree's walk through the users has got. */
typedef struct {
    uint32_t rank;     /* of the last user */
    uint32_t unranked; /* and so the rank of the next, unless it ties */
    bool ties;
} TreeWalk;

/* An association's use. Every period goes through them all, so they are kept small and apart. */
typedef struct {
    uint32_t parent;
    bool is_user;
    double usage; /* at the start of the period */
    double gain;  /* what the period will have added by its end, if the jobs that run go on */
    double rate;
} UsageMeter;

/* An account, or a user in one. It is numbered after its parent. */
typedef struct {
    GArray *children; /* of uint32_t, the best placed first; NULL for a user */
    double shares;
    double child_shares;
    uint32_t users; /* at or below it */
    uint32_t jobs;  /* that run */

    /* The rest is worked out when a factor depends on it. */
    uint64_t edition;
    double standing; /* Fair Tree: shares over usage, among its siblings. Classic: its part of all
                        shares */
    double effective_usage;
    double factor;
    TreeWalk walk;      /* on coming to an account */
    uint32_t next_tied; /* in a ring of the accounts that are level, and so pool their children */
} Association;

struct FairShare {
    const PriorityRules *rules;
    GArray *associations;
    GArray *meters;            /* one for each */
    Names *keys;               /* numbered as they are */
    GHashTable *first_of_user; /* from a name that the rules own */
    double decay_per_s;
    double period_start_s;
    uint64_t edition; /* goes up whenever the factors may have changed */
};

static Association *association_at(const FairShare *tree, uint32_t number)
{
    return &g_array_index(tree->associations, Association, number);
}

static UsageMeter *meter_of(const FairShare *tree, uint32_t number)
{
    return &g_array_index(tree->meters, UsageMeter, number);
}

/* Finds or adds it. */
static uint32_t association_named(FairShare *tree, const char *key, uint32_t parent, bool is_user,
                                  double shares)
{
    const uint32_t number = names_add(tree->keys, key);
    if (number < tree->associations->len)
        return number;
    const Association added = {
        .children = is_user ? NULL : g_array_new(false, false, sizeof(uint32_t)),
        .shares = shares,
        .users = is_user,
    };
    const UsageMeter meter = {.parent = parent, .is_user = is_user};
    g_array_append_val(tree->associations, added);
    g_array_append_val(tree->meters, meter);
    if (number != ROOT) {
        g_array_append_val(association_at(tree, parent)->children, number);
        association_at(tree, parent)->child_shares += shares;
    }
    for (uint32_t above = number; is_user && above != ROOT;) {
        above = meter_of(tree, above)->parent;
        association_at(tree, above)->users++;
    }
    tree->edition++;
    return number;
}

static uint32_t account_named(FairShare *tree, const char *name, uint32_t parent, double shares)
{
    return name && *name ? association_named(tree, name, parent, false, shares) : ROOT;
}

static uint32_t user_named(FairShare *tree, const char *account, const char *user, double shares)
{
    g_autofree char *key = g_strconcat(account, "\n", user, NULL);
    return association_named(tree, key, account_named(tree, account, ROOT, 1), true, shares);
}

FairShare *fair_share_create(const SiteRules *rules)
{
    const double half_life_s = rules->priority.half_life_s;
    FairShare *tree = g_new(FairShare, 1);
    *tree = (FairShare){
        .rules = &rules->priority,
        .associations = g_array_new(false, false, sizeof(Association)),
        .meters = g_array_new(false, false, sizeof(UsageMeter)),
        .keys = names_create(),
        .first_of_user = g_hash_table_new(g_str_hash, g_str_equal),
        .decay_per_s = half_life_s > 0 ? G_LN2 / half_life_s : 0,
    };
    association_named(tree, "root", ROOT, false, 1);
    for (guint i = 0; i < rules->share_holders->len; i++) {
        const ShareHolder *holder = &g_array_index(rules->share_holders, ShareHolder, i);
        if (!holder->user) {
            account_named(tree, holder->account, account_named(tree, holder->parent, ROOT, 1),
                          holder->shares);
            continue;
        }
        user_named(tree, holder->account, holder->user, holder->shares);
        if (!g_hash_table_contains(tree->first_of_user, holder->user))
            g_hash_table_insert(tree->first_of_user, (void *)holder->user, (void *)holder->account);
    }
    return tree;
}

void fair_share_destroy(FairShare *tree)
{
    if (!tree)
        return;
    for (uint32_t i = 0; i < tree->associations->len; i++)
        g_clear_pointer(&association_at(tree, i)->children, g_array_unref);
    g_array_unref(tree->associations);
    g_array_unref(tree->meters);
    names_destroy(tree->keys);
    g_hash_table_unref(tree->first_of_user);
    g_free(tree);
}

uint32_t fair_share_association(FairShare *tree, const char *account, const char *user)
{
    const char *first = *account ? NULL : g_hash_table_lookup(tree->first_of_user, user);
    return user_named(tree, first ? first : account, user, 1);
}

/* Usage */

/* What is left, at its end, of a span of use at a rate of 1. */
static double decayed_s(const FairShare *tree, double span_s)
{
    return tree->decay_per_s > 0 ? -expm1(-tree->decay_per_s * span_s) / tree->decay_per_s : span_s;
}

void fair_share_advance(FairShare *tree, double period_start_s)
{
    const double period_s = tree->rules->period_s;
    const double skipped_s = MAX(period_start_s - tree->period_start_s - period_s, 0);
    const double kept = exp(-tree->decay_per_s * period_s);
    const double kept_skipping = exp(-tree->decay_per_s * skipped_s);
    const double period_gain = decayed_s(tree, period_s);
    const double skipped_gain = decayed_s(tree, skipped_s);
    UsageMeter *meters = meter_of(tree, ROOT);
    for (UsageMeter *own = meters; own != meters + tree->meters->len; own++) {
        const double usage = own->usage * kept + MAX(own->gain, 0);
        own->usage = own->is_user ? usage * kept_skipping + own->rate * skipped_gain : 0;
        own->gain = own->rate * period_gain;
    }
    /* Siblings mostly stand together, and adding each to memory would take twice as long. */
    for (uint32_t i = tree->meters->len - 1; i > ROOT;) {
        const uint32_t parent = meters[i].parent;
        double usage = meters[parent].usage;
        for (; i > ROOT && meters[i].parent == parent; i--)
            usage += meters[i].usage;
        meters[parent].usage = usage;
    }
    tree->period_start_s = period_start_s;
    tree->edition++;
}

static void change_rate(FairShare *tree, uint32_t association, double change, double now_s)
{
    UsageMeter *own = meter_of(tree, association);
    own->gain += change * decayed_s(tree, tree->period_start_s + tree->rules->period_s - now_s);
    own->rate = association_at(tree, association)->jobs > 0 ? own->rate + change : 0;
}

void fair_share_begin_use(FairShare *tree, uint32_t association, double rate, double now_s)
{
    association_at(tree, association)->jobs++;
    change_rate(tree, association, rate, now_s);
}

void fair_share_end_use(FairShare *tree, uint32_t association, double rate, double now_s)
{
    association_at(tree, association)->jobs--;
    change_rate(tree, association, -rate, now_s);
}

/* Factors */

static double part_of(double part, double whole)
{
    return part > 0 ? part / whole : 0;
}

/* Slurm's classic_fair_share.html. */
static void find_classic_factor(FairShare *tree, uint32_t number)
{
    const UsageMeter *meter = meter_of(tree, number);
    Association *own = association_at(tree, number);
    const Association *parent = association_at(tree, meter->parent);
    const double share = part_of(own->shares, parent->child_shares);
    const double usage = part_of(meter->usage, meter_of(tree, ROOT)->usage);
    own->standing = parent->standing * share;
    own->effective_usage =
        meter->parent == ROOT ? usage : usage + (parent->effective_usage - usage) * share;
    own->factor = own->standing > 0
                      ? exp2(-own->effective_usage / own->standing / tree->rules->dampening)
                      : 0;
    own->edition = tree->edition;
}

/* The rest is Slurm's fair_tree.html. */
static void find_standing(const FairShare *tree, uint32_t number)
{
    const UsageMeter *meter = meter_of(tree, number);
    Association *own = association_at(tree, number);
    if (own->shares > 0 && meter->usage > 0)
        own->standing = own->shares * meter_of(tree, meter->parent)->usage /
                        (association_at(tree, meter->parent)->child_shares * meter->usage);
    else
        own->standing = own->shares > 0 ? INFINITY : 0;
}

/* Among equals, users go before accounts. */
static bool goes_before(const Association *a, const Association *b)
{
    return a->standing != b->standing ? a->standing > b->standing : !a->children && b->children;
}

/* By insertion, since few change places from one period to the next. */
static void sort_siblings(const FairShare *tree, GArray *siblings)
{
    uint32_t *numbers = &g_array_index(siblings, uint32_t, 0);
    for (guint i = 1; i < siblings->len; i++) {
        const uint32_t number = numbers[i];
        const Association *own = association_at(tree, number);
        guint place = i;
        for (; place > 0 && goes_before(own, association_at(tree, numbers[place - 1])); place--)
            numbers[place] = numbers[place - 1];
        numbers[place] = number;
    }
}

/* Those of the account and of all that are level with it, the best placed first. */
static GArray *sort_children(const FairShare *tree, uint32_t account)
{
    const Association *first = association_at(tree, account);
    GArray *pool = first->next_tied == account ? g_array_ref(first->children)
                                               : g_array_new(false, false, sizeof(uint32_t));
    const Association *parent = first;
    do {
        const GArray *children = parent->children;
        for (guint i = 0; i < children->len; i++)
            find_standing(tree, g_array_index(children, uint32_t, i));
        if (pool != children)
            g_array_append_vals(pool, children->data, children->len);
    } while ((parent = association_at(tree, parent->next_tied)) != first);
    sort_siblings(tree, pool);
    return pool;
}

/* Gives the users among them their factors, and the accounts their places in the walk. */
static void rank_children(FairShare *tree, uint32_t account)
{
    g_autoptr(GArray) pool = sort_children(tree, account);
    TreeWalk walk = association_at(tree, account)->walk;
    Association *last = NULL;
    for (guint i = 0; i < pool->len; i++) {
        const uint32_t number = g_array_index(pool, uint32_t, i);
        Association *own = association_at(tree, number);
        walk.ties = last ? own->standing == last->standing : walk.ties;
        if (!own->children) {
            walk.rank = walk.ties ? walk.rank : walk.unranked;
            own->factor = (double)walk.rank / association_at(tree, ROOT)->users;
        } else if (last && last->children && walk.ties) {
            own->walk = last->walk;
            own->next_tied = last->next_tied;
            last->next_tied = number;
        } else {
            own->walk = walk;
            own->next_tied = number;
        }
        walk.unranked -= own->users;
        own->edition = tree->edition;
        last = own;
    }
}

/* Few users have jobs waiting in any one period, so only their branches are worked out. */
static void bring_up_to_date(FairShare *tree, uint32_t number)
{
    Association *own = association_at(tree, number);
    if (own->edition == tree->edition)
        return;
    if (number == ROOT) {
        own->standing = 1;
        own->walk = (TreeWalk){own->users, own->users, false};
        own->edition = tree->edition;
        return;
    }
    const uint32_t parent = meter_of(tree, number)->parent;
    bring_up_to_date(tree, parent);
    if (tree->rules->is_classic)
        find_classic_factor(tree, number);
    else
        rank_children(tree, parent);
}

double fair_share_factor(FairShare *tree, uint32_t association)
{
    bring_up_to_date(tree, association);
    return association_at(tree, association)->factor;
}
