#include "evaluate/tiles/rosters.h"

#include <forage/toolkit.h>
#include <math.h>
#include <stdlib.h>

/* As a power of two, a crew seldom straddles nodes. */
enum { USUAL_CREW = LARGEST_CREW / 2, SMALLEST_CREW = 3 };
/* From there on, the ranks that play nothing cost less than waiting for the slowest does. */
enum { RANKS_FOR_CREWS = 48 };
/* And from there on, crews are still enough at twice the size, with half as many idle leaders. */
enum { RANKS_FOR_LARGEST_CREWS = 16 * LARGEST_CREW };

/* A member that slows down is late by a part of its piece, which others cannot make up for. */
static const double MOST_SHARE_SECONDS = 0.015;
/* The last shares take the first, or longer if the root needs the second for each crew. */
static const double LEAST_SHARE_SECONDS = 2.5e-4, ANSWER_SECONDS = 8e-6;

/* The variable lets tests form crews from a few ranks. */
static size_t crew_count(size_t ranks) {
    const char *wanted = getenv("FORAGE_CREW_RANKS");
    if (wanted) return ranks / (size_t)clamp(strtod(wanted, NULL), SMALLEST_CREW, USUAL_CREW);
    if (ranks >= RANKS_FOR_LARGEST_CREWS) return divide_up(ranks, LARGEST_CREW);
    return ranks < RANKS_FOR_CREWS ? 0 : ranks / USUAL_CREW;
}

Crews crews_form(const int *threads, int rank_count) {
    size_t ranks = (size_t)rank_count, count = crew_count(ranks);
    Crews crews = {allocate(count, sizeof(Roster)), count};
    for (size_t i = 0; i < count; i++) {
        Roster *crew = &crews.rosters[i];
        crew->leader = (int)max_size(i * ranks / count, 1);
        crew->members = (int)((i + 1) * ranks / count) - crew->leader - 1;
        for (int member = 1; member <= crew->members; member++)
            crew->players += (size_t)threads[crew->leader + member];
        crews.players += crew->players;
        crews.most_members = max_size(crews.most_members, (size_t)crew->members);
    }
    return crews;
}

const Roster *crew_led_by(const Crews *crews, int rank) {
    const Roster *crew = crews->rosters;
    while (crew->leader != rank) crew++;
    return crew;
}

/* The tiles in each of `runs` equal runs. Kernels play best with whole groups of genomes, so less
 * is only for ending together. */
static double run_length(const Crews *crews, const Roster *crew, double runs, Backlog backlog) {
    enum { LEAST_ROUNDS = 3, SMALLEST_PART = 16 };
    double portion = (double)crew->players / (double)crews->players / runs;
    double a_second = (double)crew->players / backlog.tile_seconds / runs;
    double even = (double)backlog.all * portion, group = (double)backlog.group;
    bool is_timed = !isinf(backlog.tile_seconds);
    double least =
        fmax(is_timed ? group / SMALLEST_PART : group,
             fmax(LEAST_SHARE_SECONDS, ANSWER_SECONDS * (double)crews->count) * a_second);
    least = fmax(least, 1);
    double unanswered = backlog.root_busy_seconds * a_second;
    if (even < LEAST_ROUNDS * least || even < unanswered + least) return ceil(even);
    double most = is_timed ? fmax(MOST_SHARE_SECONDS * a_second, group) : fmax(even / 2, group);
    double length = fmin((double)backlog.left * portion * 2 / 3, most);
    length = fmax(length, fmax(least, unanswered));
    double half_group = floor(group / 2);
    if (half_group < 1 || length < 0.75 * half_group) return ceil(length);
    return round(length / half_group) * half_group;
}

/* Each thread gets a run of tiles. With split games, a thread of each member plays the same run. */
size_t crew_share_tiles(const Crews *crews, const Roster *crew, Backlog backlog) {
    size_t runs = crew->players / (backlog.splits_games ? (size_t)crew->members : 1);
    return min_size(runs * (size_t)run_length(crews, crew, (double)runs, backlog), backlog.left);
}
