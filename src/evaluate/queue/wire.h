/* What the root and a slot say to each other, as bytes that can pass between threads or ranks. */
#ifndef EVALUATE_QUEUE_WIRE_H
#define EVALUATE_QUEUE_WIRE_H

#include "base/slots.h"

enum {
    TAG_ERRAND,  /* an Errand's parcel */
    TAG_CANCEL,  /* the number of a slot whose errand is no longer wanted */
    TAG_LEAVE,   /* the queue is closing */
    TAG_ARRIVED, /* back: an Arrival */
    TAG_NEWS,    /* back: a parcel of News */
    TAG_LEFT     /* back: the rank's last word */
};

typedef struct {
    int slots;
    char host[68];
} Arrival;

/* Starts zeroed. */
typedef struct {
    uint8_t *bytes;
    size_t size, room;
} Parcel;

void parcel_swap(Parcel *a, Parcel *b);
void parcel_copy(Parcel *to, const void *bytes, size_t size);

/* An errand is a bundle of calls, addressed to one of a rank's slots. */
typedef struct {
    int slot, bot;
    bool fresh;
    Keep keep;
    size_t count, rival_count;
    Call *calls;
    const void *rivals;
    const char *cases;
} Errand;

void errand_pack(Parcel *parcel, const Errand *errand, size_t genome_bytes);
/* The result points into the parcel. */
Errand errand_unpack(const Parcel *parcel, size_t genome_bytes);
int errand_slot(const Parcel *parcel);

typedef enum { NEWS_RESULT, NEWS_CHORE_BEGINS, NEWS_CHORE_ENDS, NEWS_ERRAND_ENDS } NewsKind;

typedef struct {
    int slot;
    NewsKind kind;
    int stop_reason;     /* of the slot's rank, at the end */
    forage_status fault; /* for CALL_UNFIT */
    Result result;       /* its outputs have no names if those are the slot's last */
} News;

void news_add(Parcel *parcel, const News *news);
/* Reads the one at *at, and moves that on. The result points into the bytes. */
News news_read(const uint8_t **at);

#endif
