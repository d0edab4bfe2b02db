#include "evaluate/tiles/crew.h"

#include "base/stop.h"

#include <forage/toolkit.h>
#include <stdlib.h>
#include <string.h>

struct CrewShare {
    Share *whole;     /* held */
    uint8_t *rivals;  /* and after them the genomes */
    double *by_piece; /* if games are split: all the share's cells, for each piece */
    size_t pieces, dealt, ended;
    Report report;
    double next_pulse;
    CrewShare *older; /* among the finished */
};

void crew_free(Crew *crew) {
    for (CrewShare *share; (share = crew->finished); free(share)) {
        crew->finished = share->older;
        free(share->whole);
        free(share->rivals);
        free(share->by_piece);
    }
}

/* Its games, or its tiles from the share's first. Many games are cut so as to fill vectors. */
static Span span_of(const CrewShare *share, size_t piece) {
    enum { VECTOR_GAMES = 64, LEAST_VECTORS = 16 };
    const Share *whole = share->whole;
    size_t all = whole->splits_games ? whole->tiling.games : span_size(whole->tiles);
    bool has_many = whole->splits_games && all / share->pieces / VECTOR_GAMES >= LEAST_VECTORS;
    size_t unit = has_many ? VECTOR_GAMES : 1, units = divide_up(all, unit);
    return (Span){units * piece / share->pieces * unit,
                  min_size(units * (piece + 1) / share->pieces * unit, all)};
}

static void deal(const Link *link, Crew *crew, int member) {
    CrewShare *share = crew->members[member].share = crew->undealt;
    const Share *whole = share->whole;
    Span span = span_of(share, crew->members[member].piece = share->dealt++);
    if (share->dealt == share->pieces) crew->undealt = NULL;
    Share piece = *whole;
    piece.boss = whole->rank;
    piece.rank += 1 + member;
    piece.members = 0;
    if (whole->splits_games) {
        piece.tiling = tiling_by_genome(whole->tiling.genomes, span_size(span));
        piece.first_game += span.first;
    } else {
        piece.tiles = (Span){whole->tiles.first + span.first, whole->tiles.first + span.end};
    }
    size_t skipped = whole->rival_count + genomes_of_tiles(&piece.tiling, piece.tiles).first -
                     genomes_of_tiles(&whole->tiling, whole->tiles).first;
    share_send(link, &piece,
               (Goods){NULL, share->rivals, share->rivals + skipped * link->genome_bytes}, true);
}

void crew_take(const Link *link, Crew *crew, const Share *whole, Goods goods) {
    size_t genomes = whole->rival_count + span_size(genomes_of_tiles(&whole->tiling, whole->tiles));
    size_t pieces = (size_t)whole->members;
    CrewShare *share = crew->undealt = allocate(1, sizeof *share);
    *share = (CrewShare){
        share_hold(link, whole, goods),
        memcpy(reallocate(NULL, genomes, link->genome_bytes), goods.rivals,
               genomes * link->genome_bytes),
        .pieces = whole->splits_games ? pieces : min_size(pieces, span_size(whole->tiles)),
        .report = {SHARE_DONE, whole->tiles}, .next_pulse = clock_seconds() + PULSE_SECONDS / 2};
    crew->has_asked = false;
    for (int member = 0; member < whole->members && crew->undealt; member++)
        if (!crew->members[member].share) deal(link, crew, member);
    messages_flush(link->mailbox);
    crew_free(crew);
    /* Clearing this takes long, so the members start first. */
    if (whole->splits_games)
        share->by_piece = allocate(pieces, share_cell_bytes(whole, link->width));
}

/* A cell holds a genome's first games, so nothing counts after a piece that is unfinished. */
static void add_up_pieces(const Link *link, const CrewShare *share) {
    size_t stride = CELL_TALLY + link->width, doubles = span_size(share->whole->tiles) * stride;
    double *sums = memset(cells_held(share->whole), 0, doubles * sizeof *sums);
    for (size_t piece = 0; piece < share->pieces; piece++) {
        const double *cells = share->by_piece + piece * doubles;
        double earlier = (double)span_of(share, piece).first;
        for (size_t cell = 0; cell < doubles; cell += stride) {
            if (sums[cell + CELL_GAMES] != earlier) continue;
            for (size_t i = cell; i < cell + stride; i++) sums[i] += cells[i];
        }
    }
}

static void tell_root(const Link *link, CrewShare *share, ShareState state) {
    if (share->by_piece) add_up_pieces(link, share);
    Report report = share->report;
    report.state = state;
    report_send(link, share->whole, report);
    share->next_pulse = clock_seconds() + PULSE_SECONDS / 2;
}

static void keep_cells(const Link *link, CrewShare *share, size_t piece, const Report *report) {
    size_t doubles = tile_doubles(&share->whole->tiling, link->width);
    size_t tiles = span_size(report->tiles);
    memcpy(share->by_piece ? share->by_piece + piece * tiles * doubles
                           : cells_held(share->whole) + span_of(share, piece).first * doubles,
           cells_reported(report), tiles * doubles * sizeof(double));
}

/* The question goes before the crew's last report, so the root never takes it for one of a later
 * request. */
static void occupy(const Link *link, Crew *crew, int member) {
    crew->members[member].share = NULL;
    if (crew->undealt) {
        deal(link, crew, member);
    } else if (!crew->has_asked) {
        crew->has_asked = true;
        message_send(link->mailbox, 0, TAG_MORE, NULL, 0);
    }
}

void crew_gather(const Link *link, Crew *crew, int member, const Report *report) {
    CrewShare *share = crew->members[member].share;
    keep_cells(link, share, crew->members[member].piece, report);
    stop_request(report->stop_reason);
    if (report->state != SHARE_PLAYING) {
        occupy(link, crew, member);
        share->ended++;
        share->report.thread_seconds += report->thread_seconds;
        if (report->state == SHARE_CUT_SHORT) share->report.state = SHARE_CUT_SHORT;
    }
    if (share->ended == share->pieces) {
        tell_root(link, share, share->report.state);
        share->older = crew->finished;
        crew->finished = share;
    } else if (report->state == SHARE_CUT_SHORT || clock_seconds() >= share->next_pulse) {
        tell_root(link, share, SHARE_PLAYING);
    }
}
