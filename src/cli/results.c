#include "cli/results.h"

#include "base/json.h"
#include "base/text.h"
#include "run/status.h"

#include <forage/toolkit.h>
#include <math.h>
#include <string.h>

enum { LABEL_WIDTH = 11 };

char *estimate_text(double mean, double error) {
    if (isnan(mean)) return formatted("not finite");
    if (fabs(mean) >= 1e12) return formatted("%.6g", mean);
    int decimals = 2;
    double scale = error > 0 ? error * 10 : fabs(mean);
    for (; scale > 0 && scale < 0.1 && decimals < 12; decimals++) scale *= 10;
    char *text = formatted("%.*f", decimals, mean);
    if (!isnan(error)) append(&text, " +- %.*f", decimals, error);
    return text;
}

void print_score(const char *label, int label_width, json_t *score) {
    AUTO_FREE char *estimate =
        estimate_text(json_measure_at(score, "mean"), json_measure_at(score, "stderr"));
    printf("%-*s %15s  (%lld games)", label_width, label, estimate,
           json_integer_at(score, "games"));
    const char *name;
    json_t *value;
    json_object_foreach (score, name, value) {
        if (json_is_real(value) && strcmp(name, "mean") != 0 && strcmp(name, "stderr") != 0)
            printf("  %s %.3f", name, json_real_value(value));
    }
    putchar('\n');
}

static void print_best(json_t *best) {
    if (!json_is_object(best)) return;
    printf("%-*s %s\n", LABEL_WIDTH, "genome", json_text_at(best, "genome"));
    if (json_object_get(best, "provisional")) {
        AUTO_FREE char *fitness = estimate_text(json_measure_at(best, "mean"), NAN);
        printf("%-*s %s in training, which flatters it\n", LABEL_WIDTH, "leader", fitness);
        return;
    }
    print_score("champion", LABEL_WIDTH, best);
    const char *name;
    json_t *score;
    json_object_foreach (json_object_get(best, "baselines"), name, score)
        print_score(name, LABEL_WIDTH, score);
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

void print_run_status(const Invocation *invocation, const char *folder, const json_t *status) {
    json_int_t generation = json_integer_at(status, "generation");
    json_int_t last = json_integer_at(status, "last_generation");
    const json_t *settings = json_object_get(status, "settings");
    const json_t *live = json_object_get(status, "live");
    print_heading(folder, status);
    if (live) printf("at generation %lld, ", json_integer_at(live, "generation"));
    if (generation < 0) printf("no checkpoint yet");
    else printf("%sgeneration %lld of %lld", live ? "sealed to " : "", generation, last);
    puts(status_is(status, "finished") && generation < last ? " (by --target or --patience)" : "");
    printf("%-*s %s, %lld genomes x %lld games, %lld games played, %s on disk\n", LABEL_WIDTH,
           "training", json_text_at(settings, "game"), json_integer_at(settings, "population"),
           json_integer_at(settings, "games"), json_integer_at(status, "training_games"),
           bytes_text((double)json_integer_at(status, "disk_bytes")).text);
    print_time_spent(json_object_get(status, "seconds"));
    if (json_integer_at(status, "invalid_genomes"))
        printf("%-*s %lld genomes had a score that was not finite\n", LABEL_WIDTH, "invalid",
               json_integer_at(status, "invalid_genomes"));
    if (*json_text_at(status, "missing"))
        printf("%-*s the checkpoints of generations %s are gone\n", LABEL_WIDTH, "missing",
               json_text_at(status, "missing"));
    print_best(json_object_get(status, "best"));
    if (!status_is(status, "stopped")) return;
    AUTO_FREE char *program = shell_word(invocation->program);
    AUTO_FREE char *word = shell_word(folder);
    printf("%-*s %s resume %s\n", LABEL_WIDTH, "continue", program, word);
}

void print_json_line(const json_t *value) {
    AUTO_FREE char *line = json_line(value);
    puts(line);
}

bool report_outcome(const Context *context, Outcome outcome, forage_error *error) {
    static const char *const words[] = {[RUN_STALLED] = "stalled\n",
                                        [RUN_PROGRESSED] = "progressed\n",
                                        [RUN_FINISHED] = "finished\n"};
    const char *path = forage_settings_text(context->options, "outcome");
    return !path || write_file(path, words[outcome], REPLACE_EXISTING, error);
}

bool run_and_report(const Invocation *invocation, const char *folder, json_t *settings,
                    forage_error *error) {
    Outcome outcome;
    if (!run_in_folder(&invocation->context, folder, settings, &outcome, error)) return false;
    json_auto_t *status = run_status(folder, error);
    if (status) print_run_status(invocation, folder, status);
    return status && report_outcome(&invocation->context, outcome, error);
}
