#include "tournament/standings.h"

#include "sweep/significance.h"

#include <forage/toolkit.h>
#include <math.h>
#include <stdlib.h>

/* Of a player against an earlier one. The lead is games ahead less games behind. */
struct Duel {
    double games, lead, rounds, squares; /* the squares are of each round's lead */
    double round_lead;
    size_t round;
};

static size_t pair_count(size_t players) { return players * (players - 1) / 2; }

double standings_bytes(size_t players, size_t rounds) {
    return (double)players *
           ((double)players / 2 * sizeof(Duel) + (double)rounds * FIGURES * sizeof(double));
}

/* Student's test, with Bonferroni's correction. */
static bool is_significant(double t, double rounds, size_t players) {
    return 2 * student_tail(t, rounds - 1) * (double)pair_count(players) < SIGNIFICANCE_LEVEL;
}

static double least_significant(double rounds, size_t players) {
    double low = 0, high = 1e15;
    for (int i = 0; i < 100; i++) {
        double middle = (low + high) / 2;
        *(is_significant(middle, rounds, players) ? &high : &low) = middle;
    }
    return high;
}

Standings standings_new(size_t players, size_t rounds, size_t table_games) {
    return (Standings){players,
                       rounds,
                       table_games,
                       allocate(FIGURES * players * rounds, sizeof(double)),
                       allocate(pair_count(players), sizeof(Duel)),
                       least_significant((double)rounds, players)};
}

void standings_free(Standings *standings) {
    free(standings->figures);
    free(standings->duels);
}

static double *rounds_of(const Standings *standings, size_t player, int figure) {
    return standings->figures + ((size_t)figure * standings->players + player) * standings->rounds;
}

static Duel *duel_of(const Standings *standings, size_t a, size_t b) {
    return &standings->duels[pair_count(max_size(a, b)) + min_size(a, b)];
}

static void add_to_duel(Duel *duel, size_t round, double games, double lead) {
    if (duel->rounds == 0 || duel->round != round) {
        duel->round = round;
        duel->round_lead = 0;
        duel->rounds++;
    }
    duel->squares += lead * (2 * duel->round_lead + lead);
    duel->round_lead += lead;
    duel->lead += lead;
    duel->games += games;
}

void standings_add(Standings *standings, size_t round, const size_t seats[SEATS],
                   const double *measures) {
    for (size_t i = 0; i < SEATS; i++) {
        const double *own = measures + i * SEAT_MEASURES;
        for (int figure = 0; figure < FIGURES; figure++)
            rounds_of(standings, seats[i], figure)[round] += own[figure];
        for (size_t j = 0; j < SEATS; j++)
            if (seats[j] < seats[i])
                add_to_duel(
                    duel_of(standings, seats[i], seats[j]), round, (double)standings->table_games,
                    own[SEAT_AHEAD_OF + j] - measures[j * SEAT_MEASURES + SEAT_AHEAD_OF + i]);
    }
}

Figure standings_figure(const Standings *standings, size_t player, int figure) {
    const double *sums = rounds_of(standings, player, figure);
    double games = (double)(SEATS * standings->table_games), mean;
    double margin = interval_95(sums, standings->rounds, &mean) / games;
    Sample sample = sample_of(sums, standings->rounds);
    /* What never happened in n games may still have a chance of 3 / n. */
    if (figure != SEAT_SIZE) margin = fmax(margin, 3 / (double)standings_games(standings));
    return (Figure){mean / games, sqrt(sample.variance / sample.count) / games, margin};
}

/* Whether a sum over some rounds is proven not to be 0. */
static bool is_proven(const Standings *standings, double sum, double squares, double rounds,
                      double least_variance) {
    if (rounds < 2 || sum == 0) return false;
    double variance = (squares - sum * sum / rounds) * rounds / (rounds - 1);
    double t = fabs(sum) / sqrt(fmax(variance, least_variance));
    return t >= standings->least_t &&
           (rounds == (double)standings->rounds || is_significant(t, rounds, standings->players));
}

/* Round by round, since what one of the two eats, the other cannot. */
static bool sizes_differ(const Standings *standings, size_t player, size_t other) {
    const double *own = rounds_of(standings, player, SEAT_SIZE);
    const double *others = rounds_of(standings, other, SEAT_SIZE);
    double sum = 0, squares = 0;
    for (size_t round = 0; round < standings->rounds; round++) {
        double difference = own[round] - others[round];
        sum += difference;
        squares += difference * difference;
    }
    return is_proven(standings, sum, squares, (double)standings->rounds, 1);
}

/* A few rounds may agree by chance, so a lead is never held to be surer than coin tosses are. */
Comparison standings_compare(const Standings *standings, size_t player, size_t other) {
    if (player == other) return (Comparison){NAN};
    const Duel *duel = duel_of(standings, player, other);
    double lead = player > other ? duel->lead : -duel->lead;
    return (Comparison){duel->games > 0 ? (1 + lead / duel->games) / 2 : NAN,
                        lead > 0 &&
                            is_proven(standings, lead, duel->squares, duel->rounds, duel->games),
                        !sizes_differ(standings, player, other)};
}
