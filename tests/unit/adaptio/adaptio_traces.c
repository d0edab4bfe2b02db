/* Replays games and collisions that were recorded from the course's own engine. */
#include "base/files.h"
#include "games/adaptio/agents.h"
#include "games/adaptio/grid.h"
#include "games/adaptio/growth.h"
#include "games/adaptio/player.h"
#include "support.h"

#include <forage/toolkit.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>

static const char *folder;
static char *unread; /* the rest of the file being replayed */

static char *load(const char *directory, const char *name) {
    forage_error error;
    AUTO_FREE char *path = formatted("%s/%s", directory, name);
    char *text = read_text_file(path, MAX_INPUT_BYTES, &error);
    if (!text) fail_msg("%s", error.message);
    return text;
}

static const char *word(void) {
    const char *next = strtok_r(NULL, " \t\r\n", &unread);
    assert_non_null(next);
    return next;
}

static int number(void) { return (int)strtol(word(), NULL, 10); }
static void expect(const char *text) { assert_string_equal(word(), text); }

static Cell next_cell(void) {
    int x = number();
    return cell_at(x, number());
}

static Seat next_seat(void) {
    Seat seat = {next_cell()};
    seat.size = number();
    seat.alive = number();
    return seat;
}

static void expect_seats(const Arena *arena) {
    for (int i = 0; i < SEATS; i++) {
        Seat seat = next_seat();
        assert_true(cell_same(arena->seats[i].at, seat.at));
        assert_int_equal(arena->seats[i].size, seat.size);
        assert_int_equal(arena->seats[i].alive, seat.alive);
    }
}

typedef struct {
    Arena arena;
    Schedule schedule;
    double *rates;
    Player bots[SEATS]; /* a scripted seat has no agent */
    SmallMemory memories[SEATS];
    Cell choices[SEATS];
    bool drawn[SEATS]; /* the choice was left to luck */
} Replay;

static uint32_t add_view(uint32_t sum, const Observation *seen, bool sees_itself) {
    int sizes[SIGHT] = {[UNDERFOOT] = sees_itself ? seen->self.size : 0};
    for (int i = 0; i < seen->rival_count; i++)
        sizes[sight_index(seen->rivals[i].offset)] = seen->rivals[i].size;
    for (int i = 0; i < SIGHT; i++) sum = (sum * 31 + seen->values[i]) * 31 + (uint32_t)sizes[i];
    return sum;
}

/* Deciding twice, with opposite luck, shows whether the bot's rule fixed the step. */
static void consult_bot(Replay *replay, int seat, const Observation *seen) {
    const Player *bot = &replay->bots[seat];
    SmallMemory copy = replay->memories[seat];
    replay->choices[seat] = player_decide(bot, &replay->memories[seat], seen, 0);
    replay->drawn[seat] =
        !cell_same(replay->choices[seat], player_decide(bot, &copy, seen, (1U << LUCK_BITS) - 1));
}

static void observe_and_expect_sums(Replay *replay) {
    Arena *arena = &replay->arena;
    uint32_t field = 0, vision = 0;
    for (int y = 0; y < arena->board.side; y++)
        for (int x = 0; x < arena->board.side; x++)
            field = field * 31 + (uint32_t)board_value(arena->board, cell_at(x, y));
    for (int i = 0; i < SEATS; i++) {
        const Agent *bot = replay->bots[i].agent;
        if (bot && bot->kind == KIND_DUMMY) arena->seats[i].alive = false;
        if (!arena->seats[i].alive) continue;
        Observation seen;
        observe(arena, i, &seen);
        vision = add_view(vision, &seen, seat_is_shown(arena->seats, i));
        if (bot) consult_bot(replay, i, &seen);
    }
    assert_int_equal(field, strtoul(word(), NULL, 10));
    assert_int_equal(vision, strtoul(word(), NULL, 10));
}

static char *load_named_file(const char *key) {
    expect(key);
    const char *name = word();
    AUTO_FREE char *parent = formatted("%s/..", folder);
    return load(strncmp(name, "custom/", strlen("custom/")) ? parent : folder, name);
}

static void read_seats(Replay *replay) {
    static const char *const names[][2] = {{"naivehunterbot", "hunter"},
                                           {"naivebot", "naive"},
                                           {"randombot", "random"},
                                           {"dummy", "dummy"}};
    for (int i = 0; i < SEATS; i++) {
        expect("seat");
        assert_int_equal(number(), i);
        const char *kind = word();
        for (size_t k = 0; k < COUNT_OF(names); k++) {
            if (strcmp(kind, names[k][0]) != 0) continue;
            replay->bots[i].agent = agent_named(names[k][1]);
            player_reset(&replay->bots[i], &replay->memories[i], replay->arena.board.side);
        }
        replay->arena.seats[i] = (Seat){.at = next_cell(), .alive = true};
        replay->arena.seats[i].size = number();
    }
}

static void read_header(Replay *replay) {
    forage_error error;
    Board *board = &replay->arena.board;
    expect("ADAPTIO_TRACE");
    expect("1");
    AUTO_FREE char *map = load_named_file("map");
    AUTO_FREE char *growth = load_named_file("growth");
    if (!read_map(map, board, &error) || !read_rates(growth, board->side, &replay->rates, &error))
        fail_msg("%s", error.message);
    expect("settings");
    assert_int_equal(number(), board->side);
    replay->schedule.ticks = number();
    replay->schedule.solo = number();
    bool grows = number();
    replay->schedule.first_growth = number();
    replay->schedule.growth_period = number();
    if (!grows) replay->schedule.first_growth = MAX_TICKS;
    word(); /* the scale: the trace lists what grew */
    read_seats(replay);
    expect("field");
    for (int y = 0; y < board->side; y++) {
        const char *row = word();
        for (int x = 0; x < board->side; x++)
            assert_int_equal(board_value(*board, cell_at(x, y)), row[x] - '0');
    }
}

static void replay_growth(Replay *replay) {
    Board board = replay->arena.board;
    AUTO_FREE uint32_t *crop = allocate((size_t)crop_words(board.side), sizeof *crop);
    for (int count = number(); count > 0; count--) {
        Cell cell = next_cell();
        assert_true(growth_is_due(&replay->schedule, replay->arena.tick));
        assert_true(replay->rates[cell.x * board.side + cell.y] > 0);
        crop_mark(crop, crop_bit(board.side, cell));
    }
    board_grow(board, crop);
}

static void replay_tick(Replay *replay) {
    assert_false(arena_is_over(&replay->arena, &replay->schedule));
    assert_int_equal(number(), replay->arena.tick);
    Cell steps[SEATS];
    for (int i = 0; i < SEATS; i++) steps[i] = next_cell();
    const char *flags = word();
    for (int i = 0; i < SEATS; i++) {
        int flag = !replay->arena.seats[i].alive ? 'X'
                   : !replay->bots[i].agent      ? 'S'
                   : replay->drawn[i]            ? 'R'
                                                 : 'D';
        assert_int_equal(flag, flags[i]);
        if (flag == 'D') assert_true(cell_same(steps[i], replay->choices[i]));
    }
    arena_move(&replay->arena, steps);
    replay_growth(replay);
    replay->arena.tick++;
    expect_seats(&replay->arena);
    observe_and_expect_sums(replay);
}

static void replay_game(const char *name) {
    AUTO_FREE char *text = load(folder, name);
    unread = text;
    Replay replay = {0};
    read_header(&replay);
    expect("start");
    observe_and_expect_sums(&replay);
    while (!strcmp(word(), "T")) replay_tick(&replay);
    assert_int_equal(number(), replay.arena.tick);
    assert_true(arena_is_over(&replay.arena, &replay.schedule));

    free(replay.rates);
    free(replay.arena.board.cells);
}

static void games_replay_tick_for_tick(void **state) {
    (void)state;
    AUTO_FREE char *pattern = formatted("%s/game_*.txt", folder);
    glob_t found;
    assert_int_equal(glob(pattern, 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *name = strrchr(found.gl_pathv[i], '/') + 1;
        print_message("%s\n", name);
        replay_game(name);
    }
    globfree(&found);
}

static void collisions_end_as_recorded(void **state) {
    (void)state;
    AUTO_FREE char *text = load(folder, "collisions.txt");
    unread = text;
    expect("ADAPTIO_COLLISIONS");
    expect("1");
    int count = number();
    assert_true(count > 0);
    for (; count > 0; count--) {
        uint8_t cells[4 * 4] = {0};
        Arena arena = {{4, cells}};
        Cell steps[SEATS];
        for (int i = 0; i < SEATS; i++) arena.seats[i] = next_seat();
        for (int i = 0; i < SEATS; i++) steps[i] = next_cell();
        arena_move(&arena, steps);
        expect_seats(&arena);
    }
}

int main(void) {
    const char *named = getenv("FORAGE_TRACES");
    folder = named ? named : SHARED_FOLDER "/adaptio/traces";
    if (!named && !is_folder(folder)) {
        print_message("skipped: no traces in %s; FORAGE_TRACES can name their folder\n", folder);
        return SKIPPED;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(games_replay_tick_for_tick),
                                       cmocka_unit_test(collisions_end_as_recorded)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
