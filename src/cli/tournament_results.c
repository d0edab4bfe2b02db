#include "cli/tournament_results.h"

#include "base/json.h"
#include "base/population.h"
#include "base/settings.h"
#include "base/text.h"
#include "cli/results.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NAME = 40, WIDEST_MATRIX = 16 };

static Ranked *rank_by_size(const Standings *standings) {
    AUTO_FREE double *sizes = allocate(standings->players, sizeof *sizes);
    for (size_t i = 0; i < standings->players; i++)
        sizes[i] = standings_figure(standings, i, SEAT_SIZE).mean;
    return rank_by_fitness(sizes, standings->players);
}

static json_t *interval_json(Figure figure, double most) {
    return json_pack("[ff]", fmax(figure.mean - figure.margin, 0),
                     fmin(figure.mean + figure.margin, most));
}

static json_t *player_json(const Field *field, const Standings *standings, const Ranked *ranking,
                           size_t place) {
    size_t player = ranking[place].index;
    json_t *tied = json_array(), *beats = json_array(), *ahead = json_array();
    for (size_t other = 0; other < field->count; other++) {
        Comparison comparison = standings_compare(standings, player, ranking[other].index);
        if (comparison.tied) json_array_append_new(tied, json_integer((json_int_t)other + 1));
        if (comparison.beats) json_array_append_new(beats, json_integer((json_int_t)other + 1));
        json_array_append_new(ahead, json_measure(comparison.ahead));
    }
    Figure size = standings_figure(standings, player, SEAT_SIZE);
    Figure wins = standings_figure(standings, player, SEAT_WINS);
    Figure survival = standings_figure(standings, player, SEAT_SURVIVAL);
    return json_pack("{sI so ss sf sf so sf so sf so sb so so so}", "rank", (json_int_t)place + 1,
                     "genome", json_label(field->names[player]), "agent",
                     field->entrants[player].agent->name, "mean", size.mean, "stderr", size.error,
                     "interval", interval_json(size, INFINITY), "wins", wins.mean, "wins_interval",
                     interval_json(wins, 1), "survival", survival.mean, "survival_interval",
                     interval_json(survival, 1), "tied_with_best",
                     !place || standings_compare(standings, player, ranking->index).tied,
                     "tied_with", tied, "beats", beats, "ahead", ahead);
}

/* A player at a time, since the whole grows with the square of the field. */
void print_standings_json(const Field *field, const Standings *standings, json_t *world) {
    AUTO_FREE Ranked *ranking = rank_by_size(standings);
    AUTO_FREE char *settings = json_line(world);
    printf("{\"games\": %zu, \"rounds\": %zu, \"settings\": %s, \"players\": [",
           standings_games(standings), standings->rounds, settings);
    for (size_t place = 0; place < field->count; place++) {
        json_auto_t *player = player_json(field, standings, ranking, place);
        AUTO_FREE char *text = json_line(player);
        printf("%s%s", place ? ", " : "", text);
    }
    puts("]}");
}

/* "2,4-7" from a list of ranks in order. The caller frees it. */
static char *ranks_text(const json_t *ranks) {
    char *text = NULL;
    for (size_t first = 0, last; first < json_array_size(ranks); first = last + 1) {
        json_int_t from = json_integer_value(json_array_get(ranks, first)), to = from;
        for (last = first; json_integer_value(json_array_get(ranks, last + 1)) == to + 1; last++)
            to++;
        append(&text, "%s%lld", first ? "," : "", from);
        if (to > from) append(&text, "-%lld", to);
    }
    return text ? text : formatted("-");
}

/* The end of a name tells runs, and the genomes of a file, apart. */
static char *short_name(const char *name) {
    size_t length = strlen(name);
    const char *tail = length > LONGEST_NAME ? name + length - (LONGEST_NAME - 3) : name;
    while ((*tail & 0xc0) == 0x80) tail++; /* within a UTF-8 character */
    char *text = formatted("%s%s", tail > name ? "..." : "", tail);
    make_printable(text);
    return text;
}

static void print_player(const Field *field, const Standings *standings, const Ranked *ranking,
                         size_t place, int name_width) {
    size_t player = ranking[place].index;
    json_auto_t *facts = player_json(field, standings, ranking, place);
    AUTO_FREE char *name = short_name(field->names[player]);
    AUTO_FREE char *tied = ranks_text(json_object_get(facts, "tied_with"));
    AUTO_FREE char *beats = ranks_text(json_object_get(facts, "beats"));
    printf("%4zu  %-*s", place + 1, name_width, name);
    for (int i = 0; i < FIGURES; i++) {
        Figure figure = standings_figure(standings, player, i);
        double scale = i == SEAT_SIZE ? 1 : 100;
        printf(" %7.1f +- %-4.1f", scale * figure.mean, scale * figure.margin);
    }
    printf("  %-10s %s\n", tied, beats);
}

static void print_matrix(const Standings *standings, const Ranked *ranking) {
    printf("\n%% of their common games in which the row's player ended larger than the column's\n  "
           "  ");
    for (size_t column = 0; column < standings->players; column++) printf(" %4zu", column + 1);
    for (size_t row = 0; row < standings->players; row++) {
        printf("\n%4zu", row + 1);
        for (size_t column = 0; column < standings->players; column++) {
            double ahead =
                standings_compare(standings, ranking[row].index, ranking[column].index).ahead;
            if (isnan(ahead)) printf(" %4s", "-");
            else printf(" %4.0f", 100 * ahead);
        }
    }
    putchar('\n');
}

static void print_world(json_t *world) {
    const char *name;
    json_t *value;
    json_object_foreach (world, name, value) {
        AUTO_FREE char *text = setting_text(value);
        make_printable(text);
        printf("%-13s %s\n", name, text);
    }
}

void print_standings(const Field *field, const Standings *standings, json_t *world) {
    AUTO_FREE Ranked *ranking = rank_by_size(standings);
    size_t name_width = strlen("player");
    for (size_t i = 0; i < field->count; i++)
        name_width = max_size(name_width, min_size(strlen(field->names[i]), LONGEST_NAME));
    print_world(world);
    printf("%-13s %zu for each player; +- is a 95%% interval\n\n", "games",
           standings_games(standings));
    printf("rank  %-*s %7s %15s %15s          %-10s %s\n", (int)name_width, "player", "size",
           "wins %", "survival %", "tied with", "beats");
    for (size_t place = 0; place < field->count; place++)
        print_player(field, standings, ranking, place, (int)name_width);
    if (field->count > 1 && field->count <= WIDEST_MATRIX) print_matrix(standings, ranking);
}
