#include "live/protocol.h"

#include <forage/toolkit.h>
#include <jansson.h>
#include <math.h>
#include <string.h>

enum { LARGEST_NUMBER = 1 << 26 }; /* far above any size or tick, and safe to multiply by 11 */

/* From valid UTF-8. */
static Printable printable(const char *text) {
    Printable out = {{0}};
    size_t used = 0;
    for (const uint8_t *c = (const uint8_t *)text; *c;) {
        size_t length = *c < 0x80 ? 1 : *c < 0xe0 ? 2 : *c < 0xf0 ? 3 : 4;
        bool control = *c < ' ' || *c == 0x7f || (*c == 0xc2 && c[1] < 0xa0);
        if (used + length >= sizeof out.text) break;
        if (control) out.text[used++] = '?';
        else memcpy(out.text + used, c, length), used += length;
        c += length;
    }
    return out;
}

static bool malformed(const char *part, forage_error *error) {
    return failure(error, "the server sent a message with a bad '%s'; is it an AdaptIO server?",
                   part);
}

/* The server writes 7 or 7.0. */
static bool read_whole(const json_t *number, int low, int high, int *value) {
    double real = json_number_value(number);
    if (!json_is_number(number) || real < low || real > high || real != floor(real)) return false;
    *value = (int)real;
    return true;
}

static bool read_count(const json_t *object, const char *key, int *value, forage_error *error) {
    return read_whole(json_object_get(object, key), 0, LARGEST_NUMBER, value) ||
           malformed(key, error);
}

static bool read_cell(const json_t *object, const char *key, int low, int high, Cell *cell,
                      forage_error *error) {
    const json_t *pair = json_object_get(object, key);
    return (read_whole(json_array_get(pair, 0), low, high, &cell->x) &&
            read_whole(json_array_get(pair, 1), low, high, &cell->y)) ||
           malformed(key, error);
}

static const char *text_of(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

/* 0 for a name that is not listed. */
static int seat_named(const json_t *board, const char *name) {
    const json_t *players = json_object_get(board, "players");
    for (size_t i = 0; i < json_array_size(players); i++)
        if (!strcmp(text_of(json_array_get(players, i), "name"), name)) return (int)i;
    return 0;
}

static bool read_leader_board(const json_t *given, const char *name, LeaderBoard *board,
                              forage_error *error) {
    const json_t *players = json_object_get(given, "players");
    if (!json_is_array(players) || json_array_size(players) > SEATS)
        return malformed("players", error);
    board->count = (int)json_array_size(players);
    board->own_seat = seat_named(given, name);
    for (int i = 0; i < board->count; i++) {
        const json_t *player = json_array_get(players, (size_t)i);
        board->names[i] = printable(text_of(player, "name"));
        board->alive[i] = json_is_true(json_object_get(player, "active"));
        if (!read_count(player, "maxSize", &board->sizes[i], error)) return false;
    }
    return read_count(given, "ticks", &board->ticks, error);
}

/* Agents index their memory by place, so nothing may stand beyond the board that they expect. */
static bool check_on_board(Cell cell, int side, forage_error *error) {
    return (cell.x >= 0 && cell.y >= 0 && cell.x < side && cell.y < side) ||
           bad_input(error,
                     "the server's board has a cell (%d, %d), so it is not %d x %d; give its size "
                     "with --board-size",
                     cell.x, cell.y, side, side);
}

/* Rivals are kept in seat order, in which training adds them up. */
static bool read_rival(const json_t *player, int seat, Cell offset, Observation *seen,
                       forage_error *error) {
    if (seen->rival_count == SEATS - 1) return malformed("player", error);
    int place = seen->rival_count++;
    for (; place > 0 && seen->rivals[place - 1].seat > seat; place--)
        seen->rivals[place] = seen->rivals[place - 1];
    seen->rivals[place] = (Sighting){.offset = offset, .seat = seat};
    return read_count(player, "size", &seen->rivals[place].size, error);
}

static bool read_vision(const json_t *data, Observation *seen, forage_error *error) {
    const json_t *vision = json_object_get(data, "vision");
    if (json_array_size(vision) != SIGHT) return malformed("vision", error);
    bool listed[SIGHT] = {false};
    for (size_t i = 0; i < SIGHT; i++) {
        const json_t *entry = json_array_get(vision, i), *player = json_object_get(entry, "player");
        Cell offset;
        int value;
        if (!read_cell(entry, "relative_coord", -RANGE, RANGE, &offset, error) ||
            !read_count(entry, "value", &value, error))
            return false;
        if (!in_sight(offset) || listed[sight_index(offset)]) return malformed("vision", error);
        int index = sight_index(offset);
        bool taken = json_is_object(player) || index == UNDERFOOT;
        if (value > MAX_FOOD && (value != WALL || taken)) return malformed("value", error);
        if (value != WALL && !check_on_board(cell_add(seen->self.at, offset), seen->side, error))
            return false;
        listed[index] = true;
        seen->values[index] = (uint8_t)value;
        if (!taken || index == UNDERFOOT) continue;
        int seat = seat_named(json_object_get(data, "leaderBoard"), text_of(player, "name"));
        if (!read_rival(player, seat, offset, seen, error)) return false;
    }
    return true;
}

static bool read_observation(const json_t *data, const char *name, int side, ServerMessage *message,
                             forage_error *error) {
    Observation *seen = &message->seen;
    if (!read_leader_board(json_object_get(data, "leaderBoard"), name, &message->board, error))
        return false;
    seen->side = side;
    seen->seat = message->board.own_seat;
    memcpy(seen->sizes, message->board.sizes, sizeof seen->sizes);
    memcpy(seen->alive, message->board.alive, sizeof seen->alive);
    seen->self.alive = json_is_true(json_object_get(data, "active"));
    return read_cell(data, "pos", 0, LARGEST_NUMBER, &seen->self.at, error) &&
           read_count(data, "tick", &seen->tick, error) &&
           read_count(data, "size", &seen->self.size, error) && read_vision(data, seen, error);
}

static bool read_body(const char *body, size_t length, const char *name, int side,
                      ServerMessage *message, forage_error *error) {
    json_auto_t *whole = json_loadb(body, length, JSON_DECODE_INT_AS_REAL, NULL);
    if (!whole) {
        json_auto_t *text = json_stringn(body, length);
        message->type = MESSAGE_TEXT;
        message->text = printable(text ? json_string_value(text) : "(bytes that are not text)");
        return true;
    }
    const char *type = text_of(whole, "type");
    const json_t *payload = json_object_get(whole, "payload");
    message->type = !strcmp(type, "gameData")       ? MESSAGE_OBSERVATION
                    : !strcmp(type, "leaderBoard")  ? MESSAGE_LEADER_BOARD
                    : !strcmp(type, "readyToStart") ? MESSAGE_READY
                    : !strcmp(type, "serverClose")  ? MESSAGE_CLOSE
                                                    : MESSAGE_OTHER;
    if (message->type == MESSAGE_OBSERVATION)
        return read_observation(payload, name, side, message, error);
    return message->type != MESSAGE_LEADER_BOARD ||
           read_leader_board(payload, name, &message->board, error);
}

bool read_message(const uint8_t *bytes, size_t size, const char *name, int side,
                  ServerMessage *message, forage_error *error) {
    *message = (ServerMessage){MESSAGE_INCOMPLETE};
    if (size < FRAME_HEADER) return true;
    uint32_t length = 0;
    for (int i = 0; i < FRAME_HEADER; i++) length |= (uint32_t)bytes[i] << 8 * i;
    if (length > MAX_FRAME)
        return failure(error,
                       "the server announced a frame length of %d bytes, outside 0 to %d; check "
                       "that --host and --port name an AdaptIO server",
                       (int32_t)length, MAX_FRAME);
    if (size - FRAME_HEADER < length) return true;
    message->bytes = FRAME_HEADER + length;
    return read_body((const char *)bytes + FRAME_HEADER, length, name, side, message, error);
}

/* Takes over the payload. The server counts characters as bytes, so it must get ASCII. */
static ServerFrame command_frame(const char *command, const char *name, json_t *payload) {
    json_auto_t *whole =
        json_pack("{ss ss so}", "command", command, "name", name, "payload", payload);
    size_t length = json_dumpb(whole, NULL, 0, JSON_ENSURE_ASCII);
    ServerFrame frame = {allocate(FRAME_HEADER + length, 1), FRAME_HEADER + length};
    for (int i = 0; i < FRAME_HEADER; i++) frame.bytes[i] = (uint8_t)(length >> 8 * i);
    json_dumpb(whole, (char *)frame.bytes + FRAME_HEADER, length, JSON_ENSURE_ASCII);
    return frame;
}

ServerFrame name_frame(const char *name) { return command_frame("SetName", name, json_null()); }

ServerFrame action_frame(const char *name, Cell step) {
    const char action[] = {"-0+"[step.x + 1], "-0+"[step.y + 1], '\0'};
    return command_frame("SetAction", name, json_string(action));
}

ServerFrame reset_frame(void) {
    return command_frame(
        "GameControl", "master",
        json_pack("{ss s{sn sn}}", "type", "reset", "data", "mapPath", "updateMapPath"));
}

ServerFrame start_frame(void) {
    return command_frame("GameControl", "master", json_pack("{ss sn}", "type", "start", "data"));
}
