#include "parallel/evaluator.h"

#include "base/maths.h"
#include "base/stop.h"
#include "genome/genome.h"
#include "parallel/communicator.h"

#include <forage/toolkit.h>
#include <stdlib.h>

enum { TAG_SHARE, TAG_GENOMES, TAG_REPORT, TAG_TALLIES, MESSAGES_PER_RANK = 2 };

/* A rank's answer, sent before its tallies. */
typedef struct {
    double seconds;
    int stop_reason;
    bool complete;
} Report;

/* What the root knows of each rank. */
typedef struct {
    double speed; /* relative to the others */
    Share share;
    Report report;
} Rank;

struct Evaluator {
    const Team *team;
    Players players;
    MPI_Datatype genome_type;
    size_t other_threads; /* of the ranks besides the root */
    Rank *ranks;
    MPI_Request *requests;
    double *by_tile, *by_genome;
    size_t width, tally_room;
    double communication_seconds;
};

static size_t tally_count(const Share *share) {
    return (share->tiles.end - share->tiles.first) * share->tiling.tile_genomes;
}

static void make_tally_room(Evaluator *evaluator, size_t count) {
    if (count <= evaluator->tally_room) return;
    free(evaluator->by_tile);
    free(evaluator->by_genome);
    evaluator->by_tile = allocate(count, evaluator->width * sizeof(double));
    evaluator->by_genome = allocate(count, evaluator->width * sizeof(double));
    evaluator->tally_room = count;
}

Evaluator *evaluator_open(const Team *team, const forage_game *game, const forage_world *world,
                          int threads) {
    if (world->backend == FORAGE_CUDA) threads = 1; /* one feeds the GPU */
    size_t size = (size_t)team->size;
    Evaluator *evaluator = allocate(1, sizeof *evaluator);
    *evaluator = (Evaluator){.team = team,
                             .players = players_new(game, world, threads),
                             .width = tally_width(game, world),
                             .ranks = allocate(size, sizeof(Rank)),
                             .requests = allocate(size * MESSAGES_PER_RANK, sizeof(MPI_Request))};
    AUTO_FREE int *all_threads = allocate(size, sizeof(int));
    all_threads[0] = threads;
    if (size > 1) {
        MPI_Gather(&threads, 1, MPI_INT, all_threads, 1, MPI_INT, 0, team->communicator);
        MPI_Type_contiguous((int)genome_bytes(&world->genome), MPI_BYTE, &evaluator->genome_type);
        MPI_Type_commit(&evaluator->genome_type);
    }
    for (size_t rank = 0; rank < size; rank++) {
        evaluator->ranks[rank].speed = all_threads[rank];
        if (rank) evaluator->other_threads += (size_t)all_threads[rank];
    }
    return evaluator;
}

void evaluator_close(Evaluator *evaluator) {
    const Team *team = evaluator->team;
    const Share dismissal = {0};
    for (int rank = 1; rank < team->size && team->rank == 0; rank++)
        MPI_Send(&dismissal, sizeof dismissal, MPI_BYTE, rank, TAG_SHARE, team->communicator);
    if (team->size > 1) MPI_Type_free(&evaluator->genome_type);
    players_free(&evaluator->players);
    free(evaluator->ranks);
    free(evaluator->requests);
    free(evaluator->by_tile);
    free(evaluator->by_genome);
    free(evaluator);
}

static Report play_and_report(Evaluator *evaluator, const Share *share, const void *genomes,
                              const Errands *errands) {
    double start = clock_seconds();
    bool complete = play_share(&evaluator->players, share, genomes, errands, evaluator->by_tile);
    return (Report){clock_seconds() - start, stop_reason(), complete};
}

void evaluator_serve(const Team *team, const forage_game *game, const forage_world *world,
                     int threads) {
    Evaluator *evaluator = evaluator_open(team, game, world, threads);
    MPI_Comm ranks = team->communicator;
    AUTO_FREE void *genomes = NULL;
    for (Share share;;) {
        MPI_Recv(&share, sizeof share, MPI_BYTE, 0, TAG_SHARE, ranks, MPI_STATUS_IGNORE);
        if (!share.tiling.genomes) break;
        Span needed = genomes_of_tiles(&share.tiling, share.tiles);
        genomes = reallocate(genomes, needed.end - needed.first, genome_bytes(&world->genome));
        MPI_Recv(genomes, (int)(needed.end - needed.first), evaluator->genome_type, 0, TAG_GENOMES,
                 ranks, MPI_STATUS_IGNORE);
        make_tally_room(evaluator, tally_count(&share));
        Report report = play_and_report(evaluator, &share, genomes, NULL);
        MPI_Send(&report, sizeof report, MPI_BYTE, 0, TAG_REPORT, ranks);
        MPI_Send(evaluator->by_tile, (int)(tally_count(&share) * evaluator->width), MPI_DOUBLE, 0,
                 TAG_TALLIES, ranks);
    }
    evaluator_close(evaluator);
}

static void deal_shares(Evaluator *evaluator, const Tiling *tiling, const forage_batch *batch) {
    double total = 0, so_far = 0;
    for (int rank = 0; rank < evaluator->team->size; rank++) total += evaluator->ranks[rank].speed;
    size_t first = 0;
    for (int rank = 0; rank < evaluator->team->size; rank++) {
        so_far += evaluator->ranks[rank].speed;
        size_t end = (size_t)(so_far / total * (double)tile_count(tiling) + 0.5);
        evaluator->ranks[rank].share =
            (Share){*tiling, {first, end}, batch->stream, batch->first_game, batch->bot};
        first = end;
    }
}

static void wait_for_messages(Evaluator *evaluator, double start) {
    for (int i = MESSAGES_PER_RANK; i < evaluator->team->size * MESSAGES_PER_RANK; i++)
        MPI_Wait(&evaluator->requests[i], MPI_STATUS_IGNORE);
    evaluator->communication_seconds += clock_seconds() - start;
}

/* The root waits for its sends: many MPIs move a large message only inside an MPI call. */
static void send_shares(Evaluator *evaluator, const uint8_t *genomes) {
    double start = clock_seconds();
    MPI_Comm ranks = evaluator->team->communicator;
    for (int rank = 1; rank < evaluator->team->size; rank++) {
        const Share *share = &evaluator->ranks[rank].share;
        Span needed = genomes_of_tiles(&share->tiling, share->tiles);
        MPI_Request *requests = &evaluator->requests[rank * MESSAGES_PER_RANK];
        MPI_Isend(share, sizeof *share, MPI_BYTE, rank, TAG_SHARE, ranks, &requests[0]);
        MPI_Isend(genomes + needed.first * genome_bytes(&evaluator->players.world->genome),
                  (int)(needed.end - needed.first), evaluator->genome_type, rank, TAG_GENOMES,
                  ranks, &requests[1]);
    }
    wait_for_messages(evaluator, start);
}

static void receive_tallies(Evaluator *evaluator) {
    double start = clock_seconds();
    MPI_Comm ranks = evaluator->team->communicator;
    for (int rank = 1; rank < evaluator->team->size; rank++) {
        Rank *from = &evaluator->ranks[rank];
        MPI_Request *requests = &evaluator->requests[rank * MESSAGES_PER_RANK];
        MPI_Irecv(&from->report, sizeof from->report, MPI_BYTE, rank, TAG_REPORT, ranks,
                  &requests[0]);
        MPI_Irecv(evaluator->by_tile +
                      from->share.tiles.first * from->share.tiling.tile_genomes * evaluator->width,
                  (int)(tally_count(&from->share) * evaluator->width), MPI_DOUBLE, rank,
                  TAG_TALLIES, ranks, &requests[1]);
    }
    wait_for_messages(evaluator, start);
}

/* Shifts work from ranks that finished late to those that finished early. That allows for slower
 * nodes, and for the root's errands. */
static void rebalance(Evaluator *evaluator) {
    const double gain = 0.125;
    int size = evaluator->team->size;
    double mean_seconds = 0, mean_speed = 0;
    for (int rank = 0; rank < size; rank++) {
        mean_seconds += evaluator->ranks[rank].report.seconds / size;
        mean_speed += evaluator->ranks[rank].speed / size;
    }
    for (int rank = 0; rank < size && mean_seconds > 0; rank++) {
        Rank *each = &evaluator->ranks[rank];
        double lateness = clamp(each->report.seconds / mean_seconds - 1, -1, 1);
        each->speed = clamp(each->speed / mean_speed * (1 - gain * lateness), 1e-3, 1e3);
    }
}

const double *evaluate(Evaluator *evaluator, const Request *request) {
    const forage_batch *batch = &request->batch;
    const forage_world *world = evaluator->players.world;
    size_t workers =
        (size_t)threads_available(evaluator->players.threads) + evaluator->other_threads;
    Tiling tiling =
        request->block_games
            ? tiling_in_blocks(batch->genome_count, batch->game_count, request->block_games)
            : tiling_for(world, batch->genome_count, batch->game_count, workers);
    make_tally_room(evaluator, tile_count(&tiling) * tiling.tile_genomes);
    deal_shares(evaluator, &tiling, batch);

    bool shared = evaluator->team->size > 1, complete = true;
    if (shared) send_shares(evaluator, batch->genomes);
    Rank *root = &evaluator->ranks[0];
    root->report = play_and_report(evaluator, &root->share, batch->genomes, request->errands);
    if (shared) {
        receive_tallies(evaluator);
        rebalance(evaluator);
    }
    for (int rank = 0; rank < evaluator->team->size; rank++) {
        stop_request(evaluator->ranks[rank].report.stop_reason);
        complete &= evaluator->ranks[rank].report.complete;
    }
    if (!complete) return NULL;
    add_up_tiles(&tiling, evaluator->width, request->block_games, evaluator->by_tile,
                 evaluator->by_genome);
    return evaluator->by_genome;
}

size_t evaluator_tally_width(const Evaluator *evaluator) { return evaluator->width; }

bool evaluator_check(const Evaluator *evaluator, forage_error *error) {
    for (int slot = 0; slot < evaluator->players.threads; slot++) {
        if (!evaluator->players.controls[slot].failed) continue;
        *error = evaluator->players.controls[slot].error;
        return false;
    }
    return true;
}

double evaluator_communication_seconds(const Evaluator *evaluator) {
    return evaluator->communication_seconds;
}
