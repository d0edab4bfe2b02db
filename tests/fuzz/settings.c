#include "fuzz.h"

#include "cli/arguments.h"
#include "games/adaptio/adaptio.h"
#include "games/robi/robi.h"
#include "resolve/resolve.h"
#include "setup/setup.h"
#include "sweep/axes.h"
#include "sweep/expansion.h"

#include <sys/mman.h>
#include <unistd.h>

enum { MOST_WORDS = 24, MOST_COMBINATIONS = 16 };

/* Settings that open must come out the same when opened again. */
static void check_run(const Context *context, json_t *given) {
    Setup setup, again;
    forage_error error;
    if (!setup_open(context, given, NULL, &setup, &error)) {
        require_one_line(&error);
        return;
    }
    require(setup_open(context, setup.settings, NULL, &again, &error));
    require(json_equal(setup.settings, again.settings));
    setup_close(&setup);
    setup_close(&again);
}

static void check_sweep(const Context *context, json_t *given) {
    forage_error error;
    size_t count;
    json_auto_t *axes =
        axes_read(context->games, given, json_object_get(context->options, "vary"), &error);
    if (axes && axes_count(axes, 1, &count, &error) && count > MOST_COMBINATIONS) return;
    json_object_set_new(context->options, "repeats", json_integer(2));
    Expansion expansion;
    if (!expand(context, NULL, given, NULL, &expansion, &error)) require_one_line(&error);
    expansion_free(&expansion);
}

static void check_words(char **words) {
    static const forage_game *const games[] = {&robi_game, &adaptio_game, NULL};
    json_auto_t *options = json_object(), *settings = json_object();
    const char *operands[MOST_WORDS + 1] = {0};
    Invocation invocation = {{games, team_alone(), options}, "forage", settings, operands, 0};
    forage_error error;
    if (!read_arguments(&sweep_command, words, &invocation, &error)) {
        require_one_line(&error);
        return;
    }
    if (forage_settings_is(options, "backend", "cuda")) return;
    check_run(&invocation.context, settings);
    check_sweep(&invocation.context, settings);
}

/* The first line is a command line, and the rest its --config file. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    AUTO_FREE char *text = as_text(bytes, size);
    /* No path may lead out of the working folder. */
    if (strchr(text, '/') || strstr(text, "..") || strcasestr(text, "\\u002")) return 0;
    size_t count = 0;

    char *config = text, *line = strsep(&config, "\n"), *words[MOST_WORDS + 1] = {0};
    int file = memfd_create("config", 0);
    AUTO_FREE char *flag = formatted("--config=/proc/self/fd/%d", file);
    if (config) {
        require(write(file, config, strlen(config)) >= 0);
        words[count++] = flag;
    }
    for (char *word; count < MOST_WORDS && (word = strsep(&line, " "));)
        if (*word) words[count++] = word;
    check_words(words);
    close(file);
    return 0;
}
