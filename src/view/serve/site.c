#include "view/serve/site.h"

#include "base/json.h"
#include "base/maths.h"
#include "base/random.h"
#include "base/settings.h"
#include "base/stop.h"
#include "view/page.h"
#include "view/players.h"
#include "view/recording.h"
#include "view/serve/http.h"
#include "view/serve/nursery.h"

#include <forage/toolkit.h>

/* A large folder is read less often: for at most this share of the time. */
static const double READING_SHARE = 0.2;

/* A pasted genome is scored for about that long, or on that many games. */
static const double SCORING_SECONDS = 0.3;
enum { MOST_SCORING_GAMES = 16384 };

typedef struct {
    const Subject *subject;
    Nursery *nursery;
    json_t *data;
    double stale_at;
} Site;

static bool refresh(Site *site, forage_error *error) {
    double start = clock_seconds();
    if (start < site->stale_at) return true;
    json_t *data = subject_data(site->subject, error);
    if (!data) return false;
    json_object_set_new(data, "served", json_true());
    if (site->subject->setup.game) json_object_set_new(data, "form", nursery_form(site->nursery));
    json_decref(site->data);
    site->data = data;
    site->stale_at = start + (clock_seconds() - start) / READING_SHARE;
    return true;
}

/* Takes over `value`. */
static char *reply(json_t *value) {
    char *text = value ? page_json(value) : NULL;
    json_decref(value);
    return text;
}

static char *get_page(void *context, json_t *request, forage_error *error) {
    (void)request;
    Site *site = context;
    return refresh(site, error) ? page_html(site->data) : NULL;
}

static char *get_data(void *context, json_t *request, forage_error *error) {
    (void)request;
    Site *site = context;
    return refresh(site, error) ? page_json(site->data) : NULL;
}

static const Setup *playable_setup(const Site *site, forage_error *error) {
    if (site->subject->setup.game) return &site->subject->setup;
    *error = site->subject->hitch;
    return NULL;
}

static bool read_number(const json_t *request, const char *name, double max, uint64_t *number,
                        forage_error *error) {
    const forage_setting row = {name, FORAGE_INTEGER, .min = 1, .max = max};
    const json_t *given = json_object_get(request, name);
    json_auto_t *value = given ? setting_check(&row, given, error) : json_integer(1);
    *number = (uint64_t)json_integer_value(value);
    return value != NULL;
}

/* On the games that `score` plays. */
static json_t *quick_score(const Setup *setup, const Contestant *player) {
    Evaluator *evaluator = evaluator_open(team_alone(), setup->game, &setup->world, 1);
    Score score = {0};
    double deadline = clock_seconds() + SCORING_SECONDS / 2; /* each round doubles the time */
    while (score_add_games(evaluator, setup, player, stream_for(setup->seed, STREAM_SCORE, 0),
                           max_size(score.games, 2), &score))
        if (score.games >= MOST_SCORING_GAMES || clock_seconds() >= deadline) break;
    evaluator_close(evaluator);
    return score_json(setup, &score);
}

/* {"text": a genome or a built-in name, "seed": for a random one} */
static char *post_player(void *site, json_t *request, forage_error *error) {
    const Setup *setup = playable_setup(site, error);
    if (!setup) return NULL;
    Setup reseeded = *setup;
    if (!read_number(request, "seed", 0x1p53 - 1, &reseeded.seed, error)) return NULL;
    const char *text = json_text_at(request, "text");
    Contestant player;
    json_t *description = NULL;
    if (player_from_text(&reseeded, text, &player, error)) {
        description = describe_player(setup, is_built_in(setup, text) ? text : "pasted", &player);
        json_object_set_new(description, "score", quick_score(setup, &player));
    }
    free(player.genome);
    return reply(description);
}

/* {"text": as above, "board": from 1} */
static char *post_recording(void *site, json_t *request, forage_error *error) {
    const Setup *setup = playable_setup(site, error);
    uint64_t board;
    if (!setup || !require_replay(setup->game, error) ||
        !read_number(request, "board", MAX_BOARD_NUMBER, &board, error))
        return NULL;
    Contestant player;
    size_t bytes = 0;
    json_t *recording = player_from_text(setup, json_text_at(request, "text"), &player, error)
                            ? record_game(setup, &player, board, &bytes)
                            : NULL;
    free(player.genome);
    return reply(recording);
}

static char *get_evolution(void *site, json_t *request, forage_error *error) {
    (void)request, (void)error;
    return reply(json_pack("{so*}", "run", nursery_data(((Site *)site)->nursery)));
}

static char *post_start(void *site, json_t *request, forage_error *error) {
    return playable_setup(site, error) && nursery_start(((Site *)site)->nursery, request, error)
               ? reply(json_object())
               : NULL;
}

static char *post_stop(void *site, json_t *request, forage_error *error) {
    (void)request, (void)error;
    nursery_stop(((Site *)site)->nursery);
    return reply(json_object());
}

#define JSON "application/json"
static const Route routes[] = {{"GET", "/", "text/html; charset=utf-8", get_page},
                               {"GET", "/data", JSON, get_data},
                               {"POST", "/player", JSON, post_player},
                               {"POST", "/recording", JSON, post_recording},
                               {"GET", "/evolution", JSON, get_evolution},
                               {"POST", "/start", JSON, post_start},
                               {"POST", "/stop", JSON, post_stop},
                               {0}};

bool serve_site(const Context *context, const Subject *subject, int port, forage_error *error) {
    Site site = {subject, nursery_new(context, subject)};
    Server *server = refresh(&site, error) ? server_start(&port, routes, &site, error) : NULL;
    bool started = server != NULL;
    if (started) {
        printf("http://127.0.0.1:%d/?token=%s\n", port, server_token(server));
        fflush(stdout);
        if (!context_has(context, "quiet"))
            notice("serving until Ctrl-C; from another machine, first: ssh -L %d:127.0.0.1:%d %s",
                   port, port, team_hosts(team_alone()));
        nursery_work(site.nursery);
        server_stop(server);
    }
    nursery_free(site.nursery);
    json_decref(site.data);
    return started;
}
