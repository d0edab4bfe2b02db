#include "search/goal.h"

#include "base/settings.h"

#include <forage/toolkit.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char SCORE[] = "score";

size_t split_objective(const char *text, double *sign) {
    const char *colon = strrchr(text, ':');
    *sign = colon && !strcasecmp(colon, ":min") ? -1 : 1;
    return *sign < 0 || (colon && !strcasecmp(colon, ":max")) ? (size_t)(colon - text)
                                                              : strlen(text);
}

double goal_sign(const forage_settings *settings) {
    const char *first = forage_settings_text(settings, "objective");
    double sign = 1;
    if (first) split_objective(first, &sign);
    return sign;
}

bool goal_complete(forage_settings *settings, forage_error *error) {
    if (!check_equalities(settings, error)) return false;
    const char *residuals = forage_settings_text(settings, "residuals");
    if (!residuals) return true;
    json_auto_t *objective = json_pack("[s+]", residuals, ":min");
    if (json_object_get(settings, "objective") &&
        !json_equal(json_object_get(settings, "objective"), objective))
        return bad_input(error, "give --objective or --residuals, not both: the sum of the "
                                "residuals' squares is the objective");
    json_object_set(settings, "objective", objective);
    return true;
}

/* Its place, or `count`. */
static size_t find_measure(const char *const *measures, size_t count, const char *name,
                           int (*compare)(const char *, const char *)) {
    size_t place = 0;
    while (place < count && compare(measures[place], name) != 0) place++;
    return place;
}

static bool add_aim(const char *setting, const char *name, double sign, const char *const *measures,
                    size_t measure_count, Goal *goal, forage_error *error) {
    size_t count = goal_aim_count(goal);
    size_t measure = find_measure(measures, measure_count, name, strcmp);
    if (measure == measure_count && strcmp(name, SCORE) != 0)
        measure = find_measure(measures, measure_count, name, strcasecmp);
    if (measure == measure_count && strcasecmp(name, SCORE) != 0) {
        AUTO_FREE char *known = formatted("%s", SCORE);
        for (size_t i = 0; i < measure_count; i++) append(&known, ", %s", measures[i]);
        return bad_input(error, "--%s must be one of %s, not '%.60s'%s", setting, known, name,
                         strchr(name, ':') ? "; an objective's name may be followed by :min or :max"
                                           : "");
    }
    Aim aim = measure < measure_count ? (Aim){measures[measure], TALLY_MEASURES + measure, sign}
                                      : (Aim){SCORE, TALLY_SUM, sign};
    for (size_t i = 0; i < count; i++)
        if (goal->aims[i].column == aim.column)
            return bad_input(error, "--%s %s: that is an objective or a constraint already",
                             setting, name);
    goal->aims[count] = aim;
    return true;
}

bool goal_open(const forage_settings *settings, const char *const *measures, size_t measure_count,
               Goal *goal, forage_error *error) {
    *goal = (Goal){.has_residuals = json_object_get(settings, "residuals")};
    for (; goal->objectives < forage_settings_count(settings, "objective"); goal->objectives++) {
        const char *text = forage_settings_input(settings, "objective", goal->objectives).name;
        double sign;
        AUTO_FREE char *name = formatted("%.*s", (int)split_objective(text, &sign), text);
        if (!add_aim("objective", name, sign, measures, measure_count, goal, error)) return false;
    }
    if (!goal->objectives) goal->aims[goal->objectives++] = (Aim){SCORE, TALLY_SUM, 1};
    for (; goal->constraints < constraint_count(settings); goal->constraints++) {
        double tolerance;
        AUTO_FREE char *name = constraint_name(settings, goal->constraints, &tolerance);
        bool is_equality = !isnan(tolerance);
        if (!add_aim(is_equality ? "equality" : "constraint", name, -1, measures, measure_count,
                     goal, error))
            return false;
        goal->aims[goal_aim_count(goal)].is_equality = is_equality;
        goal->aims[goal_aim_count(goal)].tolerance = is_equality ? tolerance : 0;
    }
    return true;
}

bool goal_accepts(const Goal *goal, const double *tally) {
    bool valid = true;
    for (size_t i = 0; i < goal_aim_count(goal); i++)
        valid &= isfinite(tally[goal->aims[i].column]) != 0;
    return valid && isfinite(tally[TALLY_SUM]);
}

static double merit(const Aim *aim, const double *tally, size_t games) {
    return aim->sign * tally[aim->column] / (double)games;
}

double aim_violation(const Aim *aim, double value) {
    return fmax(aim->is_equality ? fabs(value) - aim->tolerance : value, 0);
}

void goal_judge(const Goal *goal, const double *tallies, size_t width, size_t games,
                const Population *population) {
    for (size_t member = 0; member < population->size; member++, tallies += width) {
        bool valid = goal_accepts(goal, tallies);
        population->fitness[member] = valid ? merit(goal->aims, tallies, games) : -INFINITY;
        for (size_t i = 0; i < min_size(population->measure_count, goal_aim_count(goal)); i++)
            population_measures(population, member)[i] =
                tallies[goal->aims[i].column] / (double)games;
        if (!population->outcome_count) continue;
        double *outcomes = population_outcomes(population, member), violation = 0;
        for (size_t i = 0; i < goal->objectives; i++)
            outcomes[i] = valid ? merit(&goal->aims[i], tallies, games) : -INFINITY;
        for (size_t i = goal->objectives; i < goal_aim_count(goal); i++)
            violation +=
                aim_violation(&goal->aims[i], tallies[goal->aims[i].column] / (double)games);
        outcomes[goal->objectives] = valid ? violation : INFINITY;
    }
}
