/* The course server's messages. Nothing here touches a socket. */
#ifndef LIVE_PROTOCOL_H
#define LIVE_PROTOCOL_H

#include "games/adaptio/sight.h"

/* A frame is a little-endian length and that many bytes. The server's longest is about 5 kB. */
enum { FRAME_HEADER = 4, MAX_FRAME = 1 << 20 };

typedef enum {
    MESSAGE_INCOMPLETE, /* more bytes are needed */
    MESSAGE_OTHER,      /* nothing that a player acts on */
    MESSAGE_TEXT,
    MESSAGE_READY,
    MESSAGE_OBSERVATION,
    MESSAGE_LEADER_BOARD,
    MESSAGE_CLOSE
} MessageType;

/* Text from the server, cut short and without control characters, so that it is safe to print. */
typedef struct {
    char text[128];
} Printable;

typedef struct {
    int ticks;
    int count, own_seat;
    Printable names[SEATS];
    int sizes[SEATS];
    bool alive[SEATS];
} LeaderBoard;

typedef struct {
    MessageType type;
    size_t bytes; /* that its frame took */
    Printable text;
    Observation seen;
    LeaderBoard board;
} ServerMessage;

/* Reads the first frame in `bytes`, as sent to the seat `name` on a board of that side. */
bool read_message(const uint8_t *bytes, size_t size, const char *name, int side,
                  ServerMessage *message, forage_error *error);

/* A whole frame, to be sent in one write. The caller frees the bytes. */
typedef struct {
    uint8_t *bytes;
    size_t size;
} ServerFrame;

ServerFrame name_frame(const char *name);
ServerFrame action_frame(const char *name, Cell step);
/* These speak as the game's master. A reset keeps the server's map and growth. */
ServerFrame reset_frame(void);
ServerFrame start_frame(void);

#endif
