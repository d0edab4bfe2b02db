#include "setup/notation.h"

#include "base/json.h"
#include "base/random.h"
#include "base/settings.h"
#include "base/text.h"
#include "genome/genome.h"

#include <ctype.h>
#include <forage/toolkit.h>
#include <string.h>

json_t *unusual_notation(const forage_game *game, const json_t *settings) {
    const forage_setting *row =
        game && game->notation ? setting_find(game->settings, game->notation) : NULL;
    bool usual = !row || (row->fallback && forage_settings_is(settings, row->name, row->fallback));
    return usual ? json_object()
                 : json_pack("{sO*}", row->name, json_object_get(settings, row->name));
}

static void add_label(char **text, const char *setting, const char *notation) {
    append(text, " # %s: %s", setting, notation);
}

char *labelled_genome(const char *genome, json_t *notation) {
    char *text = formatted("%s", genome);
    const char *setting;
    json_t *value;
    json_object_foreach (notation, setting, value)
        add_label(&text, setting, json_string_value(value));
    return text;
}

/* The value after "SETTING:" or "SETTING=", as in a comment or in JSON. The caller frees it. */
static char *label_in(const char *text, const char *setting) {
    for (const char *at = text; setting && (at = strcasestr(at, setting));) {
        at += strlen(setting);
        at += strspn(at, "\"' ");
        if (*at != ':' && *at != '=') continue;
        at += 1 + strspn(at + 1, "\"' ");
        size_t length = strcspn(at, "\"'#\r\n");
        while (length && isspace((unsigned char)at[length - 1])) length--;
        return formatted("%.*s", (int)length, at);
    }
    return NULL;
}

void label_as_in_run(Games games, const json_t *run, const json_t *settings, char **text) {
    const forage_game *game = find_game(games, json_text_at(run, "game"));
    const char *notation = game && game->notation ? json_text_at(run, game->notation) : "";
    AUTO_FREE char *label = *notation ? label_in(*text, game->notation) : NULL;
    if (*notation && !label && !forage_settings_is(settings, game->notation, notation))
        add_label(text, game->notation, notation);
}

/* Another notation to read a bare genome in, or NULL. */
static const char *guess_notation(const Setup *setup, const char *argument, const void *genome) {
    const forage_game *game = setup->game;
    if (!game->guess_notation) return NULL;
    const char *guess = game->guess_notation(&setup->world, genome);
    const char *own = json_text_at(setup->settings, game->notation);
    bool fits_another = guess && strcmp(guess, own) != 0;
    const char *name = path_exists(argument) ? argument : "the genome";
    if (fits_another && !setup->notation_is_given)
        notice_once("%s fits only --%s %s, and was read that way", name, game->notation, guess);
    else if (fits_another)
        notice_once("%s looks like --%s %s, but is read as %s, as asked", name, game->notation,
                    guess, own);
    else if (!guess && !setup->notation_is_given)
        notice_once("%s fits neither this %s nor another that forage knows; it is read as %s, "
                    "unless --%s says how it is written",
                    name, game->notation, own, game->notation);
    return fits_another && !setup->notation_is_given ? guess : NULL;
}

static bool blame(const char *argument, const char *text, forage_error *error) {
    if (strncmp(argument, text, strlen(argument)) != 0) error_add_context(error, argument);
    return false;
}

bool find_in_source(const Setup *setup, const char *argument, const char *text, Found *found,
                    forage_error *error) {
    const forage_game *game = setup->game;
    found->label_column = game->notation;
    if (!find_genomes(&setup->problem.shape, text, found, error))
        return blame(argument, text, error);
    if (!found->label) found->label = label_in(text, game->notation);
    for (size_t i = 0; i < found->count; i++) {
        void *genome = found->genomes + i * genome_bytes(&setup->problem.shape);
        const char *notation =
            found->label ? found->label : guess_notation(setup, argument, genome);
        /* Translating also checks what only the game can, so it is done for its own notation too.
         */
        if (!game->notation ||
            game->translate(&setup->world,
                            notation ? notation : json_text_at(setup->settings, game->notation),
                            genome, error))
            continue;
        AUTO_FREE char *which = formatted("genome %zu", i + 1);
        if (found->count > 1) error_add_context(error, which);
        return blame(argument, text, error);
    }
    return true;
}

bool parse_genome_source(const Setup *setup, const char *argument, const char *text, void *genome,
                         forage_error *error) {
    Found found = {0};
    bool read = find_in_source(setup, argument, text, &found, error) &&
                (check_single(found.count, error) || blame(argument, text, error));
    if (read) memcpy(genome, found.genomes, genome_bytes(&setup->problem.shape));
    found_free(&found);
    return read;
}

char *label_by_guess(const Setup *setup, const char *argument, const char *text) {
    const char *setting = setup->game->notation;
    AUTO_FREE char *label = label_in(text, setting);
    const forage_genome *shape = &setup->problem.shape;
    Found found = {LEEWAY_ROUND, setting};
    forage_error ignored;
    bool bare = setup->game->guess_notation && !label &&
                find_genomes(shape, text, &found, &ignored) && !found.label;
    const char *guess = NULL;
    for (size_t i = 0; bare && !guess && i < found.count; i++)
        guess = guess_notation(setup, argument, found.genomes + i * genome_bytes(shape));
    char *labelled = guess ? formatted("%s\n", text) : NULL;
    if (guess) add_label(&labelled, setting, guess);
    found_free(&found);
    return labelled;
}

bool make_named_genome(const Setup *setup, const char *name, void *genome) {
    int index = name_index(setup->game->named_genomes, name);
    forage_rng rng = forage_rng_open(stream_for(setup->seed, STREAM_NAMED_GENOME, 0), 0);
    if (index >= 0) setup->game->make_named_genome(&setup->world, (size_t)index, &rng, genome);
    return index >= 0;
}
