/* A contest is the groups whose scores may be ranked together: one world, goal and length. */
#ifndef SWEEP_CONTEST_H
#define SWEEP_CONTEST_H

#include <jansson.h>
#include <stdbool.h>

/* Equal for runs of one contest. `settings` have their inputs. The caller frees it. */
char *contest_key(const json_t *grid, json_t *settings);

/* Whether combinations of one world go unranked, since each has a default length of its own. */
bool is_parted_by_default_lengths(const json_t *grid);
#define BUDGET_ADVICE "the default lengths differ; to rank these at equal cost, give --budget GAMES"

/* Adds the figures and verdicts of docs/sweeps.md to groups that have their "settings" and "runs",
 * and appends those to `ranked`, best first. Returns the contest's own record. */
json_t *judge_contest(const json_t *groups, bool is_only_contest, json_t *ranked);

/* 1, or -1 where lower is better: a score times this is higher for the better run. */
double score_sign(const json_t *settings);

#endif
