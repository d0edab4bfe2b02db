#include "evaluate/tiles/shares.h"

#include "base/stop.h"

#include <forage/toolkit.h>
#include <string.h>

static size_t cell_bytes_sent(const Link *link, const Share *share) {
    return share->is_blank ? 0 : share_cell_bytes(share, link->width);
}

void share_send(const Link *link, const Share *share, Goods goods, bool is_lent) {
    size_t genomes = span_size(genomes_of_tiles(&share->tiling, share->tiles));
    const Part parts[] = {{share, sizeof *share},
                          {goods.cells, cell_bytes_sent(link, share)},
                          {goods.rivals, share->rival_count * link->genome_bytes},
                          {goods.genomes, genomes * link->genome_bytes, is_lent}};
    message_send(link->mailbox, share->rank, TAG_SHARE, parts, COUNT_OF(parts));
}

const Share *share_unpack(const Link *link, const Message *message, Goods *goods) {
    const Share *share = message->bytes;
    goods->cells = (const double *)(share + 1);
    goods->rivals = (const uint8_t *)goods->cells + cell_bytes_sent(link, share);
    goods->genomes = goods->rivals + share->rival_count * link->genome_bytes;
    return share;
}

Share *share_hold(const Link *link, const Share *share, Goods goods) {
    Share *held = allocate(1, sizeof *held + share_cell_bytes(share, link->width));
    *held = *share;
    if (!share->is_blank) memcpy(cells_held(held), goods.cells, cell_bytes_sent(link, share));
    return held;
}

void report_send(const Link *link, Share *held, Report report) {
    report.stop_reason = stop_reason();
    const Part parts[] = {{&report, sizeof report},
                          {cells_held(held), share_cell_bytes(held, link->width)}};
    message_send(link->mailbox, held->boss, TAG_REPORT, parts, COUNT_OF(parts));
}
