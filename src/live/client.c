#include "live/client.h"

#include "games/adaptio/player.h"
#include "live/protocol.h"

#include <errno.h>
#include <forage/toolkit.h>
#include <inttypes.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { BETWEEN_GAMES = -1 };

typedef struct {
    const LiveOptions *options;
    const Player *player;
    FILE *out;
    int connection;
    void *memory;
    int64_t games_played;
    int tick; /* of the last decision */
    Cell step;
    bool finished;
} Client;

/* -1 on failure. */
static int connect_to(const char *host, int port, forage_error *error) {
    AUTO_FREE char *service = formatted("%d", port);
    struct addrinfo wanted = {.ai_socktype = SOCK_STREAM}, *addresses;
    int problem = getaddrinfo(host, service, &wanted, &addresses), connection = -1, cause = 0;
    if (problem) {
        forage_error_set(error, FORAGE_FAILED, "--host %.200s: %s", host, gai_strerror(problem));
        return -1;
    }
    for (const struct addrinfo *to = addresses; to && connection < 0; to = to->ai_next) {
        connection = socket(to->ai_family, to->ai_socktype | SOCK_CLOEXEC, to->ai_protocol);
        if (connection >= 0 && !connect(connection, to->ai_addr, to->ai_addrlen)) break;
        cause = errno;
        if (connection >= 0) close(connection);
        connection = -1;
    }
    freeaddrinfo(addresses);
    if (connection >= 0) setsockopt(connection, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    else
        forage_error_set(error, FORAGE_FAILED,
                         "cannot connect to %.200s port %d: %s; start the server, or check --host "
                         "and --port",
                         host, port, strerror(cause));
    return connection;
}

/* A server that has gone is noticed when reading, after its last messages. */
static void send_frame(const Client *client, ServerFrame frame) {
    (void)send(client->connection, frame.bytes, frame.size, MSG_NOSIGNAL);
    free(frame.bytes);
}

/* A smaller board than the one expected shows only in where a game starts. */
static void check_start(const Observation *seen) {
    for (int corner = 0; corner < SEATS; corner++)
        if (cell_same(seen->self.at, start_cell(seen->side, corner))) return;
    notice("(%d, %d) is not a start on a board of size %d; check --board-size", seen->self.at.x,
           seen->self.at.y, seen->side);
}

static void answer(Client *client, const Observation *seen) {
    const Player *player = client->player;
    if (!seen->tick) check_start(seen);
    if (!seen->tick || client->tick == BETWEEN_GAMES || seen->tick < client->tick) {
        player_reset(player, client->memory, seen->side);
        client->tick = BETWEEN_GAMES;
    }
    /* An answer to a game's last view would wait for the next game. Where the limit is not known,
     * the answer to that game's first view replaces it. */
    if (!seen->self.alive || (seen->tick && seen->tick == client->options->ticks)) return;
    if (seen->tick != client->tick) { /* the server can repeat a view */
        Deal deal =
            deal_game(forage_rng_open(client->options->stream, (uint64_t)client->games_played));
        client->step =
            player_decide(player, client->memory, seen, luck_at(deal.luck_keys[0], seen->tick));
        client->tick = seen->tick;
    }
    send_frame(client, action_frame(client->options->name, client->step));
}

static void print_leader_board(const Client *client, const LeaderBoard *board) {
    fprintf(client->out, "game %" PRId64 ", %d ticks\n", client->games_played, board->ticks);
    for (int larger = 0; larger < board->count; larger++)
        for (int seat = 0; seat < board->count; seat++) {
            int above = 0;
            for (int i = 0; i < board->count; i++) above += board->sizes[i] > board->sizes[seat];
            if (above != larger) continue;
            fprintf(client->out, "%3d. %6d  %-5s  %s%s\n", above + 1, board->sizes[seat],
                    board->alive[seat] ? "alive" : "dead", board->names[seat].text,
                    seat == board->own_seat ? " (you)" : "");
        }
    fflush(client->out);
}

static void end_game(Client *client, const LeaderBoard *board) {
    client->tick = BETWEEN_GAMES;
    client->finished = ++client->games_played == client->options->games;
    print_leader_board(client, board);
    if (client->options->restart && !client->finished) send_frame(client, reset_frame());
}

static void react(Client *client, const ServerMessage *message) {
    switch (message->type) {
    case MESSAGE_TEXT: notice("the server says: %s", message->text.text); break;
    case MESSAGE_OBSERVATION: answer(client, &message->seen); break;
    case MESSAGE_LEADER_BOARD: end_game(client, &message->board); break;
    case MESSAGE_CLOSE: client->finished = true; break;
    case MESSAGE_READY:
        if (client->options->restart) send_frame(client, start_frame());
        break;
    default: break;
    }
}

static bool converse(Client *client, forage_error *error) {
    const size_t capacity = FRAME_HEADER + MAX_FRAME;
    AUTO_FREE uint8_t *buffer = allocate(capacity, 1);
    size_t start = 0, end = 0;
    while (!client->finished) {
        ServerMessage message;
        if (!read_message(buffer + start, end - start, client->options->name, client->options->side,
                          &message, error))
            return false;
        react(client, &message);
        start += message.bytes;
        if (message.type != MESSAGE_INCOMPLETE) continue;
        memmove(buffer, buffer + start, end -= start);
        start = 0;
        ssize_t got = TEMP_FAILURE_RETRY(recv(client->connection, buffer + end, capacity - end, 0));
        if (got < 0 && errno != ECONNRESET)
            return failure(error, "lost the server: %s", strerror(errno));
        if (got <= 0) break;
        end += (size_t)got;
    }
    return true;
}

bool play_live(const LiveOptions *options, const Player *player, FILE *out, forage_error *error) {
    Client client = {options, player, out, connect_to(options->host, options->port, error),
                     .tick = BETWEEN_GAMES};
    if (client.connection < 0) return false;
    AUTO_FREE void *memory = agent_memory(player->agent, options->side);
    client.memory = memory;
    notice("joined as '%s'; the server answers only if that is a remote seat's name",
           options->name);
    send_frame(&client, name_frame(options->name));
    bool played = converse(&client, error);
    if (played && (!options->games || client.games_played < options->games))
        notice("the server has closed; games played: %" PRId64, client.games_played);
    close(client.connection);
    return played;
}
