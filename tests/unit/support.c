#include "support.h"

#include "base/settings.h"

#include <math.h>
#include <string.h>

void check_near(double actual, double expected, double tolerance, const char *file, int line) {
    if (fabs(actual - expected) <= tolerance) return;
    print_error("%.17g is not within %g of %.17g\n", actual, tolerance, expected);
    _fail(file, line);
}

void check_contains(const char *text, const char *part, const char *file, int line) {
    if (strstr(text, part)) return;
    print_error("\"%s\" does not contain \"%s\"\n", text, part);
    _fail(file, line);
}

bool try_world(const forage_game *game, json_t *settings, forage_backend backend, TestWorld *out,
               forage_error *error) {
    *out = (TestWorld){.game = game, .settings = settings, .world.genome = game->genome};
    forage_suggest_choice(settings, "preset", "default");
    bool opened = settings_complete(game->settings, settings, error);
    if (opened) game->suggest(settings);
    opened = opened && settings_complete(game->settings, settings, error) &&
             game->open(settings, backend, &out->world, error);
    if (opened) out->workspace = game->open_workspace(&out->world);
    else json_decref(settings);
    return opened;
}

TestWorld open_world(const forage_game *game, const char *json, forage_backend backend) {
    TestWorld world;
    forage_error error;
    json_t *settings = json_loads(json, 0, NULL);
    assert_non_null(settings);
    if (!try_world(game, settings, backend, &world, &error)) fail_msg("%s", error.message);
    return world;
}

void close_world(TestWorld *world) {
    world->game->close_workspace(world->workspace);
    world->game->close(&world->world);
    json_decref(world->settings);
}
