/* cmocka, and what several tests need. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <forage/game.h>
#include <jansson.h>

enum { SKIPPED = 77 };

#define assert_near(actual, expected, tolerance)                                                   \
    check_near(actual, expected, tolerance, __FILE__, __LINE__)
void check_near(double actual, double expected, double tolerance, const char *file, int line);

#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)
void check_contains(const char *text, const char *part, const char *file, int line);

typedef struct {
    const forage_game *game;
    json_t *settings;
    forage_world world;
    void *workspace;
} TestWorld;

/* Opens a game under `settings`, which it takes over, and the game's defaults. */
bool try_world(const forage_game *game, json_t *settings, forage_backend backend, TestWorld *out,
               forage_error *error);
/* The same from JSON text; fails the test on an error. */
TestWorld open_world(const forage_game *game, const char *json, forage_backend backend);
void close_world(TestWorld *world);

#endif
