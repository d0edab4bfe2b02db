#include "view/serve/site.h"

#include "base/json.h"
#include "base/stop.h"
#include "run/version.h"
#include "setup/folder.h"
#include "view/page.h"
#include "view/serve/evolutions.h"
#include "view/serve/form.h"
#include "view/serve/http.h"
#include "view/serve/trial.h"
#include "view/subject.h"

#include <forage/toolkit.h>
#include <pthread.h>
#include <string.h>

/* A large folder is read less often: for at most this share of the time. */
static const double READING_SHARE = 0.2;

typedef struct {
    const Context *context;
    const char *folder, *program;
    json_t *settings; /* without a folder; their inputs are as they were at the start */
    Evolutions *evolutions;

    pthread_mutex_t lock; /* for the folder's data */
    json_t *data;
    double stale_at;
} Site;

/* Anew for each request, since the folder may have been made anew. "run" names one of a sweep's. */
static bool open_subject(const Site *site, const json_t *request, Subject *subject,
                         forage_error *error) {
    const char *run = json_text_at(request, "run");
    if (*run && (!site->folder || *run == '.' || strchr(run, '/')))
        return bad_input(error, "there is no such run");
    AUTO_FREE char *inner =
        *run ? formatted("%s/" SWEEP_RUNS_FOLDER "/%s", site->folder, run) : NULL;
    return subject_open(site->context, inner ? inner : site->folder, site->settings, site->program,
                        subject, error);
}

static json_t *read_data(const Site *site, const json_t *request, forage_error *error) {
    Subject subject;
    if (!open_subject(site, request, &subject, error)) return NULL;
    json_t *data = subject_data(&subject, error);
    if (data && subject.setup.game) json_object_set_new(data, "form", form_fields(&subject.setup));
    subject_close(&subject);
    if (!data) return NULL;
    json_object_set_new(data, "served", json_true());
    json_object_set_new(data, "revision", json_integer(json_hash(data)));
    return data;
}

static json_t *current_data(Site *site, const json_t *request, forage_error *error) {
    if (*json_text_at(request, "run")) return read_data(site, request, error);
    pthread_mutex_lock(&site->lock);
    double start = clock_seconds();
    if (!site->data || start >= site->stale_at) {
        json_decref(site->data);
        site->data = read_data(site, request, error);
        site->stale_at = start + (clock_seconds() - start) / READING_SHARE;
    }
    json_t *data = json_incref(site->data);
    pthread_mutex_unlock(&site->lock);
    return data;
}

/* Takes over `value`. */
static char *reply(json_t *value) {
    char *text = value ? page_json(value) : NULL;
    json_decref(value);
    return text;
}

/* A folder that cannot be read now gets a page that says why, and waits for it. */
static char *get_page(void *context, json_t *request, forage_error *error) {
    Site *site = context;
    json_auto_t *data = current_data(site, request, error);
    if (!data)
        data = json_pack("{ss sb so so*}", "version", forage_version, "served", true, "problem",
                         json_label(error->message), "folder",
                         site->folder ? json_label(site->folder) : NULL);
    return page_html(data);
}

/* The answer is empty if the page has that "revision" already. */
static char *get_data(void *site, json_t *request, forage_error *error) {
    json_auto_t *data = current_data(site, request, error);
    if (!data) return NULL;
    AUTO_FREE char *revision = formatted("%lld", json_integer_at(data, "revision"));
    return strcmp(revision, json_text_at(request, "revision")) != 0 ? page_json(data)
                                                                    : reply(json_object());
}

static bool open_world(const Site *site, const json_t *request, Subject *subject,
                       forage_error *error) {
    if (!open_subject(site, request, subject, error)) return false;
    if (subject->setup.game) return true;
    *error = subject->why_no_world;
    subject_close(subject);
    return false;
}

typedef json_t *Question(const Setup *setup, const json_t *request, forage_error *error);

static json_t *ask_world(const Site *site, Question *question, const json_t *request,
                         forage_error *error) {
    Subject subject;
    if (!open_world(site, request, &subject, error)) return NULL;
    /* A run's notation says nothing of how a pasted genome is written. */
    if (subject.folder) subject.setup.notation_is_given = false;
    json_t *answer = question(&subject.setup, request, error);
    subject_close(&subject);
    return answer;
}

static char *post_player(void *site, json_t *request, forage_error *error) {
    return reply(ask_world(site, try_player, request, error));
}

static char *post_recording(void *site, json_t *request, forage_error *error) {
    return reply(ask_world(site, try_board, request, error));
}

static char *post_start(void *context, json_t *request, forage_error *error) {
    const Site *site = context;
    json_auto_t *pace = field_read(&pace_field, request, error);
    json_auto_t *settings = pace ? ask_world(site, form_read, request, error) : NULL;
    json_int_t number =
        settings ? evolutions_start(site->evolutions, settings, json_number_value(pace), error) : 0;
    return number ? reply(json_pack("{sI}", "evolution", number)) : NULL;
}

/* {"evolution": its number}, perhaps with a new "pace" or "stop": true. */
static char *post_evolution(void *context, json_t *request, forage_error *error) {
    const Site *site = context;
    json_int_t number = json_integer_at(request, "evolution");
    if (json_object_get(request, "pace")) {
        json_auto_t *pace = field_read(&pace_field, request, error);
        if (!pace) return NULL;
        evolutions_set_pace(site->evolutions, number, json_number_value(pace));
    }
    if (json_is_true(json_object_get(request, "stop"))) evolutions_stop(site->evolutions, number);
    return reply(evolutions_data(site->evolutions, number));
}

#define JSON "application/json"
static const Route routes[] = {{"GET", "/", "text/html; charset=utf-8", get_page},
                               {"GET", "/data", JSON, get_data},
                               {"POST", "/player", JSON, post_player},
                               {"POST", "/recording", JSON, post_recording},
                               {"POST", "/start", JSON, post_start},
                               {"POST", "/evolution", JSON, post_evolution},
                               {0}};

static void announce(const Context *context, const Server *server, int port) {
    printf("http://127.0.0.1:%d/?token=%s\n", port, server_token(server));
    fflush(stdout);
    if (!context_has(context, "quiet"))
        notice("serving until Ctrl-C; from another machine, first: ssh -L %d:127.0.0.1:%d %s", port,
               port, team_hosts(team_alone()));
}

bool serve_site(const Context *context, const char *folder, json_t *settings, const char *program,
                int port, forage_error *error) {
    json_auto_t *pinned = NULL;
    if (folder && folder_kind(folder) == FOLDER_UNUSED) {
        notice("there is no run or sweep in %s yet; the page will wait for it", folder);
    } else {
        Subject first;
        if (!subject_open(context, folder, settings, program, &first, error)) return false;
        pinned = json_incref(first.setup.settings);
        subject_close(&first);
    }
    Site site = {context,
                 folder,
                 program,
                 pinned,
                 evolutions_new(context, program),
                 PTHREAD_MUTEX_INITIALIZER};
    Server *server = server_start(&port, routes, &site, error);
    bool started = server != NULL;
    if (started) {
        announce(context, server, port);
        evolutions_work(site.evolutions);
        server_stop(server);
    }
    evolutions_free(site.evolutions);
    json_decref(site.data);
    return started;
}
