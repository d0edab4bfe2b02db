#include "evaluate/queue/wire.h"

#include <forage/toolkit.h>
#include <string.h>

static size_t padded(size_t size) { return (size + 7) & ~(size_t)7; }

/* Every piece starts on a whole word, so that it can be read in place. */
static void put(Parcel *parcel, const void *bytes, size_t size) {
    size_t end = parcel->size + padded(size);
    if (!size) return;
    if (end > parcel->room) parcel->bytes = reallocate(parcel->bytes, parcel->room = 2 * end, 1);
    memset(parcel->bytes + end - 8, 0, 8);
    memcpy(parcel->bytes + parcel->size, bytes, size);
    parcel->size = end;
}

static void put_text(Parcel *parcel, const char *text) { put(parcel, text, strlen(text) + 1); }

static const void *take(const uint8_t **at, size_t size) {
    const void *piece = *at;
    *at += padded(size);
    return piece;
}

static const char *take_text(const uint8_t **at) { return take(at, strlen((const char *)*at) + 1); }

void parcel_swap(Parcel *a, Parcel *b) {
    Parcel spare = *a;
    *a = *b;
    *b = spare;
}

void parcel_copy(Parcel *to, const void *bytes, size_t size) {
    to->size = 0;
    put(to, bytes, size);
}

void errand_pack(Parcel *parcel, const Errand *errand, size_t genome_bytes) {
    parcel_copy(parcel, errand, sizeof *errand);
    put(parcel, errand->calls, errand->count * sizeof(Call));
    for (size_t i = 0; i < errand->count; i++) put(parcel, errand->calls[i].genome, genome_bytes);
    put(parcel, errand->rivals, errand->rival_count * genome_bytes);
    put_text(parcel, errand->cases);
}

Errand errand_unpack(const Parcel *parcel, size_t genome_bytes) {
    Errand errand = *(const Errand *)parcel->bytes;
    errand.calls = (Call *)(parcel->bytes + sizeof errand);
    const uint8_t *at = (const uint8_t *)(errand.calls + errand.count);
    for (size_t i = 0; i < errand.count; i++) errand.calls[i].genome = take(&at, genome_bytes);
    errand.rivals = errand.rival_count ? take(&at, errand.rival_count * genome_bytes) : NULL;
    errand.cases = take_text(&at);
    return errand;
}

int errand_slot(const Parcel *parcel) { return ((const Errand *)parcel->bytes)->slot; }

void news_add(Parcel *parcel, const News *news) {
    const Result *result = &news->result;
    put(parcel, news, sizeof *news);
    if (news->kind != NEWS_RESULT) return;
    put(parcel, result->outputs.values, result->outputs.count * sizeof(double));
    put(parcel, result->outputs.names, result->outputs.names_size);
    put_text(parcel, result->reason);
    put_text(parcel, result->errors);
    put_text(parcel, result->kept);
}

News news_read(const uint8_t **at) {
    News news = *(const News *)take(at, sizeof news);
    Result *result = &news.result;
    if (news.kind != NEWS_RESULT) return news;
    result->outputs.values = take(at, result->outputs.count * sizeof(double));
    result->outputs.names = take(at, result->outputs.names_size);
    result->reason = take_text(at);
    result->errors = take_text(at);
    result->kept = take_text(at);
    return news;
}
