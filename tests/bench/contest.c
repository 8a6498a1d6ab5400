#include "tests/bench/contest.h"

#include "tests/bench/rounds.h"
#include "tests/bench/scratch.h"

#include <math.h>
#include <stdio.h>

#define COLUMNS "%-33s %6s %9s  %-19s %-19s %s\n"

enum {
    ROUNDS = 3
};

typedef enum {
    NOW,
    RELEASE,
    YARDSTICK,
    ROLE_COUNT,
} Role;

static const char STORED_TOTALS[] =
    "sqlite3 $me.db 'SELECT completed, quote(energy_j), quote(makespan_s), quote(mean_wait_s),"
    " quote(carbon_g) FROM runs ORDER BY run_id'";

static char *line_for(Role role, const char *line)
{
    return g_strdup_printf("me=side%d; program() { \"$%s\" \"$@\"; }; %s", role,
                           role == RELEASE ? "JOULESIM_RELEASE" : "JOULESIM", line);
}

static void require_agreement(const Contest *contest)
{
    g_autofree char *ours = NULL;
    for (Role role = NOW; role <= RELEASE; role++) {
        g_autofree char *line = line_for(role, contest->answer ? contest->answer : STORED_TOTALS);
        g_autofree char *answer = rounds_shell("%s", line);
        if (role == NOW)
            ours = g_steal_pointer(&answer);
        else if (!*ours || !g_str_equal(ours, answer))
            g_error("%s: the answer is\n%.999s\nwhere the release gives\n%.999s", contest->name,
                    ours, answer);
    }
}

static const Samples *gauged(const Contest *contest, const Side *side)
{
    if (contest->gauge == GAUGE_PEAK_MIB)
        return &side->peak_mib;
    return contest->gauge == GAUGE_WALL_S ? &side->wall_s : &side->time_s;
}

/* With `is_bound`, the true figure is greater. */
static FigureText cell(const Samples *samples, bool is_bound, bool with_range)
{
    if (samples->count > 1 && with_range)
        return samples_text(samples);
    FigureText result = {"-"};
    if (samples->count > 0)
        g_snprintf(result.text, sizeof result.text, "%s%s", is_bound ? "over " : "",
                   figure_text(samples_median(samples)).text);
    return result;
}

static char *verdict(const Contest *contest, const Samples *ours, const Samples *gain,
                     const Samples *cost, bool gain_is_bound)
{
    const char *const missed = ": MISSED";
    if (contest->least_gain > 0) {
        const char *otherwise = gain_is_bound ? ": not shown" : missed;
        return g_strdup_printf("gain %g%s", contest->least_gain,
                               samples_median(gain) >= contest->least_gain ? "" : otherwise);
    }
    if (contest->most_cost > 0)
        return g_strdup_printf("cost %g%s", contest->most_cost,
                               samples_median(cost) <= contest->most_cost ? "" : missed);
    if (contest->most_s > 0)
        return g_strdup_printf("%g s%s", contest->most_s,
                               samples_median(ours) <= contest->most_s ? "" : missed);
    return g_strdup("");
}

static void print_line(const Contest *contest, const Side *sides)
{
    const Samples *ours = gauged(contest, &sides[NOW]);
    const SideEnd end = sides[RELEASE].end;
    const bool is_over = end != SIDE_FINISHED;
    const Samples limit = {1, {end == SIDE_OUT_OF_TIME ? contest->limit_s : contest->limit_mib}};
    const Samples *released = is_over ? &limit : gauged(contest, &sides[RELEASE]);
    const Samples typical = {1, {samples_median(ours)}};
    const Samples gain = samples_ratio(released, is_over ? &typical : ours);
    const Samples yardstick =
        samples_scaled(gauged(contest, &sides[YARDSTICK]), contest->times ? contest->times : 1);
    const Samples cost = samples_ratio(ours, &yardstick);
    g_autofree char *target = verdict(contest, ours, &gain, &cost, is_over);
    printf(COLUMNS, contest->name, cell(ours, false, false).text,
           cell(released, is_over, false).text, cell(&gain, is_over, true).text,
           cell(&cost, false, true).text, target);
    if (is_over)
        puts("  The release met its limit, so the answers were not compared.");
    fflush(stdout);
}

void contest_print_heading(const char *title)
{
    printf("\n" COLUMNS, title, "now", "1.0.0", "gain", "cost", "target");
}

void contest_run(const Contest *contest)
{
    if (contest->needs_data && !scratch_has_data(contest->name))
        return;
    scratch_write(contest->inputs);
    const char *commands[] = {[NOW] = contest->command,
                              [RELEASE] = contest->is_new ? NULL : contest->command,
                              [YARDSTICK] = contest->yardstick};
    Side sides[ROLE_COUNT] = {
        [NOW] = {.limit_s = contest->limit_s},
        [RELEASE] = {.limit_s = contest->limit_s, .limit_mib = contest->limit_mib}};
    for (Role role = NOW; role < ROLE_COUNT; role++) {
        if (!commands[role])
            continue;
        g_autofree char *before = g_strconcat("rm -f $me.db $me.txt; ",
                                              role == YARDSTICK ? NULL : contest->prepare, NULL);
        sides[role].before = line_for(role, before);
        sides[role].command = line_for(role, commands[role]);
    }
    rounds_run(sides, ROLE_COUNT, contest->is_long ? 1 : ROUNDS);
    if (!contest->is_new && sides[NOW].end == SIDE_FINISHED && sides[RELEASE].end == SIDE_FINISHED)
        require_agreement(contest);
    if (sides[NOW].end == SIDE_FINISHED)
        print_line(contest, sides);
    else
        printf("%s: over %u s: MISSED\n", contest->name, contest->limit_s);
    rounds_free_lines(sides, ROLE_COUNT);
}
