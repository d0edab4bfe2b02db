#include "cli/results.h"

#include "assess/champion.h"
#include "base/json.h"
#include "base/settings.h"
#include "base/text.h"
#include "cli/failures.h"
#include "cli/fit_results.h"
#include "cli/insight_status.h"
#include "resolve/sources.h"
#include "setup/folder.h"
#include "status/status.h"
#include "view/commands.h"

#include <forage/toolkit.h>
#include <math.h>
#include <string.h>

enum { LABEL_WIDTH = 11, LONGEST_GENOME = 400, MOST_BOUNDS_NAMED = 8 };

/* What was seen, where an error of 0 would claim more than that. */
static char *games_text(const json_t *score) {
    json_int_t games = json_integer_at(score, "games"), same = json_integer_at(score, "same_in");
    json_int_t failed = json_integer_at(score, "failed_games");
    if (failed)
        return formatted("%lld games, of which %lld failed (%.0f%%) and are left out", games,
                         failed, 100.0 * (double)failed / (double)games);
    if (json_measure_at(score, "stderr") == 0)
        return same > games ? formatted("%lld games; the run's repeats were the same in %lld games",
                                        games, same)
                            : formatted("the same in %lld games", games);
    return formatted("%s", count_text(games, "game").text);
}

void print_score(const char *label, int label_width, json_t *score, const char *remark) {
    bool is_exact = forage_settings_is(score, "noise", "no");
    AUTO_FREE char *estimate = estimate_text(json_measure_at(score, "mean"),
                                             is_exact ? 0 : json_measure_at(score, "stderr"));
    AUTO_FREE char *games = games_text(score);
    printf("%-*s %15s  (%s)", label_width, label, estimate, games);
    const char *name;
    json_t *value;
    json_t *measures = json_object_get(score, "measures");
    json_object_foreach (measures ? measures : score, name, value) {
        if (json_is_real(value) &&
            (measures || (strcmp(name, "mean") != 0 && strcmp(name, "stderr") != 0)))
            printf("  %s %s", name, figure_text(json_real_value(value), 4).text);
    }
    puts(remark);
}

static void print_genome(const Invocation *invocation, const json_t *status, const json_t *owner) {
    const json_t *settings = json_object_get(status, "settings");
    const forage_game *game = find_game(invocation->context.games, json_text_at(settings, "game"));
    json_auto_t *notation = unusual_notation(game, settings);
    AUTO_FREE char *genome = labelled_genome(json_text_at(owner, "genome"), notation);
    make_printable(genome);
    if (strlen(genome) <= LONGEST_GENOME) printf("%-*s %s\n", LABEL_WIDTH, "genome", genome);
    else
        printf("%-*s too long to show; it is in %s\n", LABEL_WIDTH, "genome",
               status_is(status, "finished") && !json_object_get(status, "no_champion")
                   ? BEST_FILE
                   : "status --json");
}

static void print_front(const json_t *status) {
    const json_t *front = json_object_get(status, "front");
    const json_t *objectives = json_object_get(status, "objectives");
    printf("%-*s %s; export DIR front lists them\n", LABEL_WIDTH, "front",
           count_text((long long)json_array_size(front), "genome").text);
    for (size_t i = 0; i < json_array_size(objectives); i++) {
        double low = INFINITY, high = -INFINITY;
        for (size_t member = 0; member < json_array_size(front); member++) {
            double value =
                json_number_value(settings_item(json_array_get(front, member), "objectives", i));
            low = fmin(low, value);
            high = fmax(high, value);
        }
        AUTO_FREE char *name = formatted("%s", json_text_at(json_array_get(objectives, i), "name"));
        make_printable(name);
        printf("%-*s %s to %s\n", LABEL_WIDTH, name, figure_text(low, 6).text,
               figure_text(high, 6).text);
    }
}

static void print_miss(const Invocation *invocation, const json_t *status, json_t *miss) {
    AUTO_FREE char *broken = setting_text(json_object_get(miss, "broken"));
    AUTO_FREE char *remark = formatted("; it breaks %s", broken);
    make_printable(remark);
    print_score("nearest", LABEL_WIDTH, miss, json_object_get(miss, "broken") ? remark : "");
    print_genome(invocation, status, miss);
}

static void print_result(const Invocation *invocation, const json_t *status) {
    json_t *best = json_object_get(status, "best");
    if (json_object_get(status, "front")) print_front(status);
    if (json_object_get(status, "no_champion"))
        printf("%-*s none: %s\n", LABEL_WIDTH, "champion", json_text_at(status, "no_champion"));
    if (json_object_get(status, "nearest_miss"))
        print_miss(invocation, status, json_object_get(status, "nearest_miss"));
    if (!json_is_object(best) || json_array_size(json_object_get(status, "objectives")) > 1) return;
    print_genome(invocation, status, best);
    if (json_object_get(best, "provisional")) {
        AUTO_FREE char *fitness = estimate_text(json_measure_at(best, "mean"), NAN);
        printf("%-*s %s in training%s\n", LABEL_WIDTH, "leader", fitness,
               forage_settings_is(status, "noise", "no") ? "" : ", which flatters it");
        return;
    }
    print_score("champion", LABEL_WIDTH, best, "");
    print_fit(status, LABEL_WIDTH);
    AUTO_FREE char *broken = setting_text(json_object_get(best, "broken"));
    make_printable(broken);
    if (json_object_get(best, "broken"))
        printf("%-*s on those games, though not in the finals: %s\n", LABEL_WIDTH, "infeasible",
               broken);
    const char *name;
    json_t *score;
    json_object_foreach (json_object_get(best, "baselines"), name, score)
        print_score(name, LABEL_WIDTH, score, "");
}

static void print_bounds(const Invocation *invocation, const char *folder, const json_t *status) {
    json_t *sides = json_object_get(status, "on_bounds"), *side;
    AUTO_FREE char *genes = NULL;
    const char *name;
    size_t count = 0;
    json_object_foreach (sides, name, side)
        if (count++ < MOST_BOUNDS_NAMED)
            append(&genes, "%s%s at its %s", genes ? ", " : "", name, json_string_value(side));
    if (!genes) return;
    if (count > MOST_BOUNDS_NAMED) append(&genes, ", and %zu more", count - MOST_BOUNDS_NAMED);
    AUTO_FREE char *command = widening_command(status, folder, invocation->program);
    make_printable(genes);
    make_printable(command);
    printf("%-*s %s; if a bound can move, copy the genes to wider.json, widen it, and run\n",
           LABEL_WIDTH, "on a bound", genes);
    printf("%-*s %s\n", LABEL_WIDTH, "", command);
}

static void print_pace(const json_t *status) {
    json_int_t slots = json_integer_at(status, "slots");
    double left = json_measure_at(status, "seconds_left");
    printf("%-*s %s: %s busy %.0f%%, in %s", LABEL_WIDTH, "time",
           duration_text(forage_settings_real(status, "evolved_seconds")).text,
           count_text(slots, "worker").text, 100 * json_measure_at(status, "busy"),
           forage_settings_is(status, "order", "fixed") ? "fixed order" : "order of arrival");
    if (left > 0 && !status_is(status, "finished"))
        printf("; about %s left", duration_text(left).text);
    putchar('\n');
}

static void print_time_spent(json_t *seconds) {
    double total = 0;
    const char *use, *separator = ":";
    json_t *value;
    json_object_foreach (seconds, use, value) total += json_number_value(value);
    if (total <= 0) return;
    printf("%-*s %s", LABEL_WIDTH, "time", duration_text(total).text);
    json_object_foreach (seconds, use, value) {
        printf("%s %s %.1f%%", separator, use, 100 * json_number_value(value) / total);
        separator = ",";
    }
    putchar('\n');
}

void print_heading(const char *folder, const json_t *status) {
    AUTO_FREE char *name = formatted("%s", folder);
    make_printable(name);
    printf("%s: %s, ", name, json_text_at(status, "state"));
}

static void print_position(const json_t *status) {
    json_int_t generation = json_integer_at(status, "generation");
    const json_t *live = json_object_get(status, "live");
    double time = forage_settings_real(json_object_get(status, "settings"), "evolve-for");
    const char *ended_by = json_text_at(status, "ended_by");
    if (json_object_get(live, "games"))
        printf("%lld of %lld games into the next step, ", json_integer_at(live, "games_done"),
               json_integer_at(live, "games"));
    else if (live) printf("at generation %lld, ", json_integer_at(live, "generation"));
    /* The record runs ahead of the checkpoints, and a kill leaves it so. */
    json_int_t recorded = status_is(status, "stopped") ? json_integer_at(status, "evaluations") : 0;
    if (recorded) printf("%s safe in the record, ", count_text(recorded, "evaluation").text);
    if (generation < 0) {
        puts("no checkpoint yet");
        return;
    }
    printf("%sgeneration %lld",
           live       ? "saved up to "
           : recorded ? "checkpoint at "
                      : "",
           generation);
    if (time > 0)
        printf(", %s of %s", duration_text(json_measure_at(status, "evolved_seconds")).text,
               duration_text(time).text);
    else printf(" of %lld", json_integer_at(status, "last_generation"));
    if (!strcmp(ended_by, "time")) printf(" (by --evolve-for)");
    else if (*ended_by && strcmp(ended_by, "length") != 0) printf(" (by --%s)", ended_by);
    putchar('\n');
}

void print_run_status(const Invocation *invocation, const char *folder, const json_t *status) {
    const json_t *settings = json_object_get(status, "settings");
    print_heading(folder, status);
    print_position(status);
    printf("%-*s %s, %lld genomes x %s, %lld games played, %s on disk\n", LABEL_WIDTH, "training",
           json_text_at(settings, "game"), json_integer_at(settings, "population"),
           count_text(json_integer_at(settings, "games"), "game").text,
           json_integer_at(status, "training_games"),
           bytes_text((double)json_integer_at(status, "disk_bytes")).text);
    if (json_object_get(status, "busy")) print_pace(status);
    else print_time_spent(json_object_get(status, "seconds"));
    if (json_integer_at(status, "invalid_genomes") && !json_object_get(status, "failures"))
        printf("%-*s %s failed or had a score that was not finite\n", LABEL_WIDTH, "invalid",
               count_text(json_integer_at(status, "invalid_genomes"), "genome").text);
    if (*json_text_at(status, "missing"))
        printf("%-*s the checkpoints of generations %s are gone\n", LABEL_WIDTH, "missing",
               json_text_at(status, "missing"));
    print_failures(status, LABEL_WIDTH);
    print_result(invocation, status);
    print_insight(status, LABEL_WIDTH);
    print_bounds(invocation, folder, status);
    if (!status_is(status, "stopped")) return;
    print_why_stopped(status, LABEL_WIDTH);
    AUTO_FREE char *program = shell_word(invocation->program);
    AUTO_FREE char *word = shell_path(folder);
    printf("%-*s %s resume %s\n", LABEL_WIDTH, "continue", program, word);
}

void print_json_line(const json_t *value) {
    AUTO_FREE char *line = json_line(value);
    puts(line);
}

bool found_nothing_valid(const json_t *status) {
    return json_object_get(status, "no_champion") &&
           !forage_settings_is(status, "no_champion", NONE_FEASIBLE);
}

bool report_outcome(const Context *context, Outcome outcome, forage_error *error) {
    static const char *const words[] = {[RUN_STALLED] = "stalled\n",
                                        [RUN_PROGRESSED] = "progressed\n",
                                        [RUN_FINISHED] = "finished\n"};
    const char *path = forage_settings_text(context->options, "outcome");
    if (path && !strcmp(path, "-")) return printf("outcome: %s", words[outcome]) > 0;
    return !path || write_file(path, words[outcome], REPLACE_EXISTING, error);
}

bool run_and_report(const Invocation *invocation, const char *folder, json_t *settings,
                    forage_error *error) {
    Outcome outcome;
    if (!run_in_folder(&invocation->context, folder, settings, &outcome, error)) return false;
    json_auto_t *status = run_status(folder, error);
    if (status) print_run_status(invocation, folder, status);
    if (found_nothing_valid(status))
        return failure(error, "%s has no champion: %s", folder,
                       json_text_at(status, "no_champion"));
    return status && report_outcome(&invocation->context, outcome, error);
}
