#include "evaluate/tiles/crew.h"

#include "base/stop.h"

#include <forage/toolkit.h>
#include <stdlib.h>
#include <string.h>

int crew_size(int ranks) {
    int size = 1;
    while (size < LARGEST_CREW && 4 * size * size <= ranks) size *= 2;
    return size;
}

void crew_free(Crew *crew) {
    if (crew->speeds) speeds_close(crew->speeds);
    free(crew->whole);
    free(crew->firsts);
}

/* `part` counts games, or tiles from the whole share's first. */
static Share share_of(const Link *link, const Share *whole, int member, Span part, Goods *goods) {
    Share share = *whole;
    share.rank += member;
    share.boss = whole->rank;
    share.crew = 1;
    if (whole->splits_games) {
        share.tiling = tiling_by_genome(whole->tiling.genomes, span_size(part));
        share.first_game += part.first;
        return share;
    }
    share.tiles = (Span){whole->tiles.first + part.first, whole->tiles.first + part.end};
    size_t skipped = genomes_of_tiles(&share.tiling, share.tiles).first -
                     genomes_of_tiles(&share.tiling, whole->tiles).first;
    goods->genomes += skipped * link->genome_bytes;
    if (!whole->is_blank) goods->cells += part.first * tile_doubles(&share.tiling, link->width);
    return share;
}

bool crew_divide(const Link *link, Crew *crew, const Share *whole, Goods *goods, Share *own) {
    if (!crew->speeds) crew->speeds = speeds_open(NULL, whole->crew, false);
    crew->start = clock_seconds();
    crew->next_pulse = crew->start + PULSE_SECONDS / 2;
    crew->report = (Report){.state = SHARE_DONE};
    const size_t *sizes = speeds_divide(
        crew->speeds, whole->splits_games ? whole->tiling.games : span_size(whole->tiles), false);
    for (int member = 0; member < whole->crew; member++) {
        size_t first = member ? crew->parts[member - 1].end : 0;
        crew->parts[member] = (Span){first, first + sizes[member]};
        crew->playing += sizes[member] > 0;
        if (!member || !sizes[member]) continue;
        Goods sent = *goods;
        Share share = share_of(link, whole, member, crew->parts[member], &sent);
        share_send(link, &share, sent, true);
    }
    crew->whole = share_hold(link, whole, *goods);
    if (whole->splits_games) crew->firsts = share_hold(link, whole, *goods);
    messages_flush(link->mailbox);
    if (sizes[0]) *own = share_of(link, whole, 0, crew->parts[0], goods);
    return sizes[0] > 0;
}

/* A cell holds its first games, so until split games are all done, only the first part counts. */
static void tell_root(const Link *link, Crew *crew, ShareState state) {
    Report report = crew->report;
    report.seconds = clock_seconds() - crew->start;
    report.state = state;
    report.stop_reason = stop_reason();
    report_send(link, crew->firsts && state != SHARE_DONE ? crew->firsts : crew->whole, report);
}

void crew_gather(const Link *link, Crew *crew, int rank, const Report *report,
                 const double *cells) {
    Share *whole = crew->whole;
    int member = rank - whole->rank;
    Span part = crew->parts[member];
    size_t doubles = tile_doubles(&whole->tiling, link->width);
    if (!whole->splits_games)
        memcpy(cells_held(whole) + part.first * doubles, cells,
               span_size(part) * doubles * sizeof *cells);
    else if (report->state == SHARE_DONE)
        add_cells(cells_held(whole), cells, span_size(whole->tiles) * doubles);
    if (whole->splits_games && !part.first)
        memcpy(cells_held(crew->firsts), cells, share_cell_bytes(whole, link->width));
    stop_request(report->stop_reason);
    if (report->state != SHARE_PLAYING) {
        crew->playing--;
        speeds_note(crew->speeds, member, 0, report->seconds);
        crew->report.thread_seconds += report->thread_seconds;
        if (report->state == SHARE_CUT_SHORT) crew->report.state = SHARE_CUT_SHORT;
    }
    if (!crew->playing) {
        tell_root(link, crew, crew->report.state);
        free(whole);
        free(crew->firsts);
        crew->whole = crew->firsts = NULL;
    } else if (report->state == SHARE_CUT_SHORT || clock_seconds() >= crew->next_pulse) {
        crew->next_pulse = clock_seconds() + PULSE_SECONDS / 2;
        tell_root(link, crew, SHARE_PLAYING);
    }
}
