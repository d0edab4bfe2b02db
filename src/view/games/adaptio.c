#include "games/adaptio/adaptio.h"
#include "base/json.h"
#include "games/adaptio/match.h"
#include "view/replay.h"

_Static_assert((int)SEATS <= MAX_ACTORS && (int)WALL == SCENE_WALL, "a scene holds an arena");

static const char *step_name(Cell step) {
    static const char *const names[3][3] = {{"up-left", "up", "up-right"},
                                            {"left", "stay", "right"},
                                            {"down-left", "down", "down-right"}};
    return names[step.y + 1][step.x + 1];
}

static void *open_match(const Setup *setup, const Contestant *player, forage_stream stream,
                        uint64_t game, Scene *scene) {
    Match *match = match_open(setup->world.data, player->bot, player->genome);
    match_start(match, stream, game);
    *scene = (Scene){.title = forage_settings_input(setup->settings, "map", match->stage->map).name,
                     .width = match->arena.board.side,
                     .height = match->arena.board.side,
                     .steps = match->world->schedule.ticks};
    return match;
}

static void close_match(void *match) { match_close(match); }
static void take_step(void *match) { match_tick(match); }

static void look(const void *state, Scene *scene) {
    const Match *match = state;
    const Arena *arena = &match->arena;
    for (int y = 0; y < scene->height; y++)
        for (int x = 0; x < scene->width; x++)
            scene->cells[y * scene->width + x] = *board_cell(arena->board, cell_at(x, y));
    for (int i = 0; i < SEATS; i++) {
        const Seat *seat = &arena->seats[i];
        scene->actors[i] = (Actor){i ? match->players[i].agent->name : NULL, seat->at.x, seat->at.y,
                                   seat->size, seat->alive};
    }
    scene->actor_count = SEATS;
    scene->step = arena->tick;
    scene->over = match_is_over(match);
    scene->action = arena->seats[0].alive ? step_name(match->steps[0]) : "eaten";
}

/* The offsets that a seat sees, and the directions that it scores. */
static json_t *legend(const forage_world *world) {
    (void)world;
    json_t *sight = json_array(), *directions = json_array();
    for (int x = -RANGE; x <= RANGE; x++)
        for (int y = -RANGE; y <= RANGE; y++)
            if (in_sight(cell_at(x, y))) json_array_append_new(sight, json_pack("[ii]", x, y));
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        Cell step = direction_step(direction);
        json_array_append_new(
            directions, json_pack("{ss si si}", "name", step_name(step), "x", step.x, "y", step.y));
    }
    return json_pack("{so so}", "sight", sight, "directions", directions);
}

/* Three digits are enough to draw, and keep a recording small. */
static json_t *brief_measure(double value) {
    char text[32];
    snprintf(text, sizeof text, "%.3g", value);
    return json_measure(strtod(text, NULL));
}

/* The seats that the player sees, and its direction scores if it has any. */
static json_t *reasons(const void *state) {
    const Match *match = state;
    Observation seen;
    observe(&match->arena, 0, &seen);
    json_t *seats = json_array(), *scores = json_array();
    for (int seat = 1; seat < SEATS; seat++)
        for (int i = 0; i < seen.rival_count; i++)
            if (seen.alive[seat] && cell_same(cell_add(seen.self.at, seen.rivals[i].offset),
                                              match->arena.seats[seat].at))
                json_array_append_new(seats, json_integer(seat));
    float values[DIRECTIONS];
    if (match_direction_scores(match, 0, values))
        for (int i = 0; i < DIRECTIONS; i++)
            json_array_append_new(scores, brief_measure(values[i]));
    return json_pack("[oo]", seats, scores);
}

const Replayer adaptio_replayer = {&adaptio_game, open_match, close_match, take_step,
                                   look,          legend,     reasons};
