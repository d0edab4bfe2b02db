/* The client against a server that runs the training engine and speaks the course's protocol. */
#include "games/adaptio/adaptio.h"
#include "games/adaptio/match.h"
#include "genes.h"
#include "live/client.h"
#include "live/protocol.h"
#include "scene.h"

#include <arpa/inet.h>
#include <forage/toolkit.h>
#include <netinet/tcp.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

enum { TICKS = 60, GAMES = 5 };

static const char *const names[SEATS] = {"Én", "b", "c", "d"};
static const forage_stream stream = {5, 6};

static json_t *leader_board(const Arena *arena) {
    json_t *players = json_array();
    for (int i = 0; i < SEATS; i++)
        json_array_append_new(players, json_pack("{ss sb sf}", "name", names[i], "active",
                                                 arena->seats[i].alive, "maxSize",
                                                 (double)arena->seats[i].size));
    return json_pack("{si so}", "ticks", arena->tick, "players", players);
}

static json_t *player_on(const Arena *arena, Cell cell) {
    for (int i = 0; i < SEATS; i++) {
        if (!cell_same(arena->seats[i].at, cell)) continue;
        if (!arena->seats[i].alive) break;
        return json_pack("{sf ss}", "size", (double)arena->seats[i].size, "name", names[i]);
    }
    return json_null();
}

static json_t *game_data(const Arena *arena, int seat) {
    const Seat *self = &arena->seats[seat];
    json_t *vision = json_array();
    for (int x = -RANGE; x <= RANGE; x++)
        for (int y = -sight_reach(x); y <= sight_reach(x); y++) {
            Cell cell = cell_add(self->at, cell_at(x, y));
            json_array_append_new(vision,
                                  json_pack("{s[ii] sf so}", "relative_coord", x, y, "value",
                                            (double)board_value(arena->board, cell), "player",
                                            player_on(arena, cell)));
        }
    return json_pack("{s[ii] si sb si so so}", "pos", self->at.x, self->at.y, "tick", arena->tick,
                     "active", self->alive, "size", self->size, "vision", vision, "leaderBoard",
                     leader_board(arena));
}

/* Takes over the payload. */
static ServerFrame frame_of(const char *type, json_t *payload) {
    json_auto_t *whole = json_pack("{ss so}", "type", type, "payload", payload);
    AUTO_FREE char *body = json_dumps(whole, JSON_ENSURE_ASCII);
    uint32_t length = (uint32_t)strlen(body);
    ServerFrame frame = {allocate(FRAME_HEADER + length, 1), FRAME_HEADER + length};
    memcpy(frame.bytes, &length, FRAME_HEADER);
    memcpy(frame.bytes + FRAME_HEADER, body, length);
    return frame;
}

static void tell(int client, const char *type, json_t *payload) {
    ServerFrame frame = frame_of(type, payload);
    assert_int_equal(send(client, frame.bytes, frame.size, 0), frame.size);
    free(frame.bytes);
}

static void expect(int client, const char *text) {
    uint32_t length = 0;
    char body[256] = "";
    assert_int_equal(recv(client, &length, sizeof length, MSG_WAITALL), sizeof length);
    assert_in_range(length, 1, sizeof body - 1);
    assert_int_equal(recv(client, body, length, MSG_WAITALL), length);
    assert_string_equal(body, text);
}

static void serve_game(int client, Match *match) {
    tell(client, "started", json_pack("{sf}", "tickLength", 0.2));
    for (; !match_is_over(match); match_tick(match))
        for (int repeat = 0; repeat <= (match->arena.tick % 7 == 0); repeat++) {
            tell(client, "gameData", game_data(&match->arena, 0));
            AUTO_FREE char *action = formatted(
                "{\"command\": \"SetAction\", \"name\": \"\\u00C9n\", \"payload\": \"%c%c\"}",
                "-0+"[match->steps[0].x + 1], "-0+"[match->steps[0].y + 1]);
            if (match->arena.seats[0].alive) expect(client, action);
        }
    tell(client, "gameData", game_data(&match->arena, 0));
    tell(client, "leaderBoard", leader_board(&match->arena));
}

typedef struct {
    LiveOptions options;
    Player player;
    char *printed;
    bool played;
} Guest;

static void *run_guest(void *argument) {
    Guest *guest = argument;
    size_t size;
    forage_error error;
    FILE *out = open_memstream(&guest->printed, &size);
    guest->played = play_live(&guest->options, &guest->player, out, &error);
    fclose(out);
    return NULL;
}

static int listen_on_loopback(int *port) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int server = socket(AF_INET, SOCK_STREAM, 0);
    assert_int_equal(bind(server, (struct sockaddr *)&address, sizeof address), 0);
    assert_int_equal(listen(server, 1), 0);
    assert_int_equal(getsockname(server, (struct sockaddr *)&address, &(socklen_t){sizeof address}),
                     0);
    setsockopt(server, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    setsockopt(server, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){60, 0}, sizeof(struct timeval));
    *port = ntohs(address.sin_port);
    return server;
}

static void host_games(Match *match) {
    Guest guest = {{"127.0.0.1", names[0], .side = match->world->largest_side, .ticks = TICKS,
                    .restart = true, .games = GAMES, .stream = stream},
                   match->players[0]};
    int server = listen_on_loopback(&guest.options.port);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, run_guest, &guest), 0);
    int client = accept(server, NULL, NULL);
    expect(client, "{\"command\": \"SetName\", \"name\": \"\\u00C9n\", \"payload\": null}");
    for (uint64_t game = 0; game < GAMES; game++) {
        if (game) {
            expect(client,
                   "{\"command\": \"GameControl\", \"name\": \"master\", \"payload\": {\"type\": "
                   "\"reset\", \"data\": {\"mapPath\": null, \"updateMapPath\": null}}}");
            tell(client, "readyToStart", json_null());
            expect(client,
                   "{\"command\": \"GameControl\", \"name\": \"master\", \"payload\": {\"type\": "
                   "\"start\", \"data\": null}}");
        }
        match_start(match, stream, game);
        serve_game(client, match);
    }
    pthread_join(thread, NULL);
    assert_true(guest.played);
    AUTO_FREE char *line = formatted("%d  %s  Én (you)\n", match->arena.seats[0].size,
                                     match->arena.seats[0].alive ? "alive" : "dead ");
    assert_contains(guest.printed, "game 5, ");
    assert_contains(guest.printed, line);
    free(guest.printed);
    close(client);
    close(server);
}

static TestWorld open_crowded_world(const char *agent) {
    AUTO_FREE char *json =
        formatted("{\"agent\": \"%s\", \"ticks\": %d, \"map\": \"m\", \"growth\": \"even\", "
                  "\"growth-scale\": 0.5, \"inputs\": {\"m\": \"",
                  agent, TICKS);
    for (int i = 0; i < 12 * 12; i++)
        append(&json, "%d%s", i % 17 == 3 ? WALL : i % 5 % 4, i % 12 == 11 ? "\\n" : " ");
    append(&json, "\"}}");
    return open_world(&adaptio_game, json, FORAGE_SCALAR);
}

static void live_moves_are_those_of_training(void **state) {
    (void)state;
    forage_rng rng = {3};
    for (int agent = 0; agent_names[agent]; agent++) {
        TestWorld test = open_crowded_world(agent_names[agent]);
        const forage_genome *shape = &test.world.genome;
        AUTO_FREE double *genes = allocate(shape->length, sizeof *genes);
        for (int trial = 0; trial < 3; trial++) {
            for (size_t i = 0; i < shape->length; i++) genes[i] = draw_gene(&shape->genes[i], &rng);
            Match *match =
                match_open(test.world.data, agent + trial == 0, genes); /* the hunter too */
            host_games(match);
            match_close(match);
        }
        close_world(&test);
    }
}

static bool read_payload(json_t *payload, int side, ServerMessage *message, forage_error *error) {
    ServerFrame frame = frame_of("gameData", payload);
    bool read = read_message(frame.bytes, frame.size, names[2], side, message, error);
    free(frame.bytes);
    return read;
}

static Arena crowded_scene(void) {
    Arena arena = empty_scene();
    arena.seats[1] = (Seat){{9, 10}, 6, true};
    arena.seats[2] = (Seat){{9, 8}, 7, true};
    arena.seats[3] = (Seat){{8, 10}, 8, true};
    return arena;
}

static void a_view_arrives_as_training_sees_it(void **state) {
    (void)state;
    Arena arena = crowded_scene();
    put(&arena, 5, 5, 2);
    Observation wanted;
    observe(&arena, 2, &wanted);
    ServerMessage message;
    forage_error error;
    assert_true(read_payload(game_data(&arena, 2), SCENE_SIDE, &message, &error));
    assert_int_equal(message.seen.seat, 2);
    assert_int_equal(message.seen.rival_count, 3);
    assert_memory_equal(message.seen.rivals, wanted.rivals, sizeof wanted.rivals);
    assert_memory_equal(message.seen.values, wanted.values, sizeof wanted.values);
    assert_memory_equal(message.seen.sizes, wanted.sizes, sizeof wanted.sizes);
    assert_false(read_payload(game_data(&arena, 2), 14, &message, &error));
    assert_contains(error.message, "--board-size");
}

static void impossible_views_are_refused(void **state) {
    (void)state;
    const char *const cases[][2] = {{"value", "4"},
                                    {"value", "0.5"},
                                    {"value", "\"1\""},
                                    {"relative_coord", "[5, 5]"},
                                    {"relative_coord", "[0, 1]"},
                                    {"player", "{\"size\": 5}"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Arena arena = crowded_scene();
        json_t *data = game_data(&arena, 2);
        json_object_set_new(json_array_get(json_object_get(data, "vision"), 0), cases[i][0],
                            json_loads(cases[i][1], JSON_DECODE_ANY, NULL));
        ServerMessage message;
        forage_error error;
        assert_false(read_payload(data, SCENE_SIDE, &message, &error));
        assert_contains(error.message, "with a bad");
    }
}

static void server_text_cannot_steer_the_terminal(void **state) {
    (void)state;
    ServerMessage message;
    forage_error error;
    const uint8_t plain[] = "\x0b\0\0\0a\x1b[2J\xc2\x9b\n\xc3\xa9\x7f",
                  bytes[] = "\2\0\0\0\x9b\xff";
    assert_true(read_message(plain, sizeof plain - 1, "", 40, &message, &error));
    assert_string_equal(message.text.text, "a?[2J??é?");
    assert_true(read_message(bytes, sizeof bytes - 1, "", 40, &message, &error));
    assert_contains(message.text.text, "not text");
    for (size_t size = 0; size < sizeof plain - 1; size++) {
        assert_true(read_message(plain, size, "", 40, &message, &error));
        assert_int_equal(message.type, MESSAGE_INCOMPLETE);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(live_moves_are_those_of_training),
                                       cmocka_unit_test(a_view_arrives_as_training_sees_it),
                                       cmocka_unit_test(impossible_views_are_refused),
                                       cmocka_unit_test(server_text_cannot_steer_the_terminal)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
