/* AdaptIO for the viewers. */
#include "games/adaptio/adaptio.h"
#include "games/adaptio/match.h"

#include <forage/toolkit.h>
#include <math.h>
#include <string.h>

_Static_assert((int)SEATS <= FORAGE_MAX_ACTORS && (int)WALL == FORAGE_WALL &&
                   (int)MAX_FOOD <= FORAGE_MAX_FOOD,
               "a scene holds an arena");

static const char *step_name(Cell step) {
    static const char *const names[3][3] = {{"up-left", "up", "up-right"},
                                            {"left", "stay", "right"},
                                            {"down-left", "down", "down-right"}};
    return names[step.y + 1][step.x + 1];
}

static void *open_match(const forage_world *world, const forage_batch *batch, forage_scene *scene) {
    Match *match = match_open(world->data, batch->bot, batch->genomes);
    match_start(match, batch->stream, batch->first_game);
    *scene = (forage_scene){.width = match->arena.board.side,
                            .height = match->arena.board.side,
                            .steps = match->world->schedule.ticks,
                            .actor_count = SEATS,
                            .title = match->world->map_names[match->stage->map]};
    return match;
}

static void close_match(void *match) { match_close(match); }
static void take_step(void *match) { match_tick(match); }

static void look(const void *state, forage_scene *scene) {
    const Match *match = state;
    const Arena *arena = &match->arena;
    for (int y = 0; y < scene->height; y++)
        for (int x = 0; x < scene->width; x++)
            scene->cells[y * scene->width + x] = *board_cell(arena->board, cell_at(x, y));
    for (int i = 0; i < SEATS; i++) {
        const Seat *seat = &arena->seats[i];
        scene->actors[i] = (forage_actor){seat->at.x, seat->at.y, seat->size,
                                          match->players[i].agent->name, !seat->alive};
    }
    scene->over = match_is_over(match);
    scene->action = arena->seats[0].alive ? step_name(match->steps[0]) : "eaten";
}

/* What goes before the next item of the list that `text` ends in. */
static const char *comma(const char *text) { return text[strlen(text) - 1] == '[' ? "" : ","; }

/* The offsets that a seat sees, and the directions that it scores. */
static char *legend(const forage_world *world) {
    (void)world;
    char *text = formatted("{\"sight\": [");
    for (int x = -RANGE; x <= RANGE; x++)
        for (int y = -RANGE; y <= RANGE; y++)
            if (in_sight(cell_at(x, y))) append(&text, "%s[%d,%d]", comma(text), x, y);
    append(&text, "], \"directions\": [");
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        Cell step = direction_step(direction);
        append(&text, "%s{\"name\":\"%s\",\"x\":%d,\"y\":%d}", comma(text), step_name(step), step.x,
               step.y);
    }
    append(&text, "]}");
    return text;
}

/* The seats that the player sees, its direction scores if it has any, and the directions that it
 * will not take. Three digits are enough to draw, and keep a recording small. */
static char *reasons(const void *state) {
    const Match *match = state;
    Observation seen;
    observe(&match->arena, 0, &seen);
    char *text = formatted("[[");
    for (int i = 0; i < seen.rival_count; i++)
        append(&text, "%s%d", comma(text), seen.rivals[i].seat);
    append(&text, "],[");
    float scores[DIRECTIONS];
    bool is_octet = match_direction_scores(match, 0, scores);
    for (int d = 0; is_octet && d < DIRECTIONS; d++)
        if (isfinite(scores[d])) append(&text, "%s%.3g", comma(text), scores[d]);
        else append(&text, "%snull", comma(text));
    append(&text, "],[");
    for (int d = 0; d < DIRECTIONS; d++)
        if (!octet_may_take(&seen, is_octet ? match->came_from : nowhere(), d))
            append(&text, "%s%d", comma(text), d);
    append(&text, "]]");
    return text;
}

const forage_replay adaptio_replay = {open_match, take_step, look, close_match, legend, reasons};
