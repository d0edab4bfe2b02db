#include "parallel/relay.h"

#include <forage/toolkit.h>
#include <string.h>

/* Large shares gain nothing from a bundle that would pay for the second copy. */
enum { FULL_BYTES = 128 << 10 };

static size_t genome_bytes_of(const Link *link, const Share *share) {
    return span_size(genomes_of_tiles(&share->tiling, share->tiles)) * link->genome_bytes;
}

static size_t padding_of(const Link *link, const Share *share) {
    return -(share->rival_count * link->genome_bytes + genome_bytes_of(link, share)) % 8;
}

static size_t packed_bytes(const Link *link, const Share *share) {
    return sizeof *share + share_cell_bytes(share, link->width) +
           share->rival_count * link->genome_bytes + genome_bytes_of(link, share) +
           padding_of(link, share);
}

void bundle_add(const Link *link, Bundle *bundle, const Share *share, const double *cells,
                const void *rivals, const void *genomes) {
    static const uint64_t zeros;
    Share *kept = &bundle->shares[bundle->count];
    *kept = *share;
    const Part parts[PARTS_PER_SHARE] = {{kept, sizeof *kept},
                                         {cells, share_cell_bytes(share, link->width)},
                                         {rivals, share->rival_count * link->genome_bytes},
                                         {genomes, genome_bytes_of(link, share)},
                                         {&zeros, padding_of(link, share)}};
    memcpy(bundle->parts + PARTS_PER_SHARE * bundle->count++, parts, sizeof parts);
    bundle->bytes += packed_bytes(link, share);
}

bool bundle_is_full(const Bundle *bundle, int ranks) {
    return bundle->count == MOST_BUNDLED || bundle->bytes >= FULL_BYTES ||
           (bundle->count + 1) * (bundle->count + 1) >= (size_t)ranks;
}

void bundle_send(const Link *link, Bundle *bundle) {
    if (!bundle->count) return;
    for (size_t i = 0; i < bundle->count && bundle->count > 1; i++)
        bundle->shares[i].relay = bundle->shares[0].rank;
    message_send(link->mailbox, bundle->shares[0].rank, TAG_SHARES, bundle->parts,
                 PARTS_PER_SHARE * bundle->count);
    bundle->count = bundle->bytes = 0;
}

Share *relay_unpack(const Link *link, Relay *relay, const Message *message) {
    const Share *own = message->bytes;
    size_t own_bytes = packed_bytes(link, own);
    for (size_t at = own_bytes; at < message->size;) {
        const Share *share = (const void *)((const uint8_t *)message->bytes + at);
        Part whole = {share, packed_bytes(link, share)};
        message_send(link->mailbox, share->rank, TAG_SHARES, &whole, 1);
        at += whole.size;
        relay->awaited++;
    }
    if (own->relay == own->rank) {
        relay->awaited++;
        messages_flush(link->mailbox);
    }
    return memcpy(reallocate(NULL, own_bytes, 1), own, own_bytes);
}

static void gather(const Link *link, Relay *relay, const Part *parts, size_t count) {
    for (const Part *part = parts; part < parts + count; part++) {
        relay->reports = reallocate(relay->reports, relay->size + part->size, 1);
        memcpy((uint8_t *)relay->reports + relay->size, part->bytes, part->size);
        relay->size += part->size;
    }
    if (--relay->awaited || !relay->size) return;
    message_send(link->mailbox, 0, TAG_REPORTS, &(Part){relay->reports, relay->size}, 1);
    relay->size = 0;
}

void relay_gather(const Link *link, Relay *relay, const Message *message) {
    gather(link, relay, &(Part){message->bytes, message->size}, 1);
}

void relay_report(const Link *link, Relay *relay, Share *share, Report report) {
    report.rank = share->rank;
    report.cell_bytes = share_cell_bytes(share, link->width);
    Part parts[] = {{&report, sizeof report}, {share + 1, report.cell_bytes}};
    size_t relayed = share->relay && report.state == SHARE_DONE ? COUNT_OF(parts) : 0;
    if (share->relay == share->rank) gather(link, relay, parts, relayed);
    else if (share->relay) message_send(link->mailbox, share->relay, TAG_REPORTS, parts, relayed);
    if (!relayed) message_send(link->mailbox, 0, TAG_REPORTS, parts, COUNT_OF(parts));
    share->relay = 0;
}
