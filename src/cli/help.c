#include "cli/help.h"

#include "base/backend.h"
#include "base/settings.h"
#include "base/text.h"
#include "evolution/evolution_state.h"
#include "resolve/resolve.h"
#include "run/version.h"
#include "store/checkpoint.h"

#include <forage/toolkit.h>
#include <string.h>

enum { LINE_WIDTH = 100, DESCRIPTION_COLUMN = 30 };

/* Hardly anybody meets a limit of this size, so only the refusal names it. */
enum { REMOTE_LIMIT = 1000000 };

const char *program_name(const Invocation *invocation) {
    const char *slash = strrchr(invocation->program, '/');
    return slash ? slash + 1 : invocation->program;
}

json_t *default_settings(const Context *context) {
    json_t *defaults = json_object();
    for (Games game = context->games; *game; game++) {
        json_auto_t *given = json_pack("{ss}", "game", (*game)->name);
        Setup setup;
        forage_error needs_settings;
        if (!setup_open(context, given, NULL, &setup, &needs_settings)) continue;
        json_object_set(defaults, (*game)->name, setup.settings);
        setup_close(&setup);
    }
    return defaults;
}

/* What kind of text a flag takes, where its name tells. */
static const char *text_kind(const char *name) {
    static const char *const kinds[][2] = {
        {"python", " FUNCTION"}, {"command", " WORDS"},  {"worker", " WORDS"},
        {"workdir", " DIR"},     {"case", " DIR"},       {"replay", " DIR"},
        {"branch-from", " DIR"}, {"out", " PATH"},       {"reuse", " PATH"},
        {"template", " FILE"},   {"result", " FILE"},    {"config", " FILE"},
        {"outcome", " FILE"},    {"objective", " NAME"}, {"constraint", " NAME"},
        {"equality", " NAME"},   {"residuals", " NAME"}};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        if (!strcmp(kinds[i][0], name)) return kinds[i][1];
    return " TEXT";
}

char *flag_usage(const Flag *flag) {
    static const char *const values[] = {
        [FORAGE_INTEGER] = " N",     [FORAGE_REAL] = " X",        [FORAGE_CHOICE] = " NAME",
        [FORAGE_FILE] = " FILE",     [FORAGE_GENOME] = " GENOME", [FORAGE_SWITCH] = "",
        [FORAGE_DURATION] = " TIME", [FORAGE_BYTES] = " SIZE"};
    const forage_setting *row = flag->row;
    return formatted("--%s%s", row->name,
                     row->type == FORAGE_TEXT ? text_kind(row->name) : values[row->type]);
}

char *flag_choices(const Flag *flag, Games games, const char *separator) {
    char *text = join_names(flag->row->choices, separator);
    for (; !strcmp(flag->row->name, "game") && *games; games++)
        append(&text, "%s%s", *text ? separator : "", (*games)->name);
    for (size_t i = 0; !strcmp(flag->row->name, "search") && searches[i]; i++)
        append(&text, "%s%s", i ? separator : "", searches[i]->name);
    return text;
}

/* A game's own flag has that game's default, and a shared one has a default only if no game has
 * another. Those that differ are in `game_defaults`, out of the way of a simulator's user. */
static char *default_text(const Flag *flag, Games games, const json_t *defaults) {
    const char *name = flag->row->name, *fallback = flag->row->fallback;
    if (flag->is_setting && !strcmp(name, "game")) return formatted("%s", games[0]->name);
    for (; flag->is_setting && *games; games++) {
        const json_t *value = json_object_get(json_object_get(defaults, (*games)->name), name);
        if (!value) continue;
        if (flag->game == *games) return setting_text(value);
        AUTO_FREE char *text = setting_text(value);
        if (!flag->game && fallback && strcmp(text, fallback) != 0) return NULL;
    }
    return fallback ? formatted("%s", fallback) : NULL;
}

static char *game_defaults(const Topic *topics, const forage_game *game, Games games,
                           const json_t *defaults) {
    char *text = NULL;
    for (; topics->heading; topics++)
        for (const Flag *flag = topics->flags; flag->row; flag++) {
            const char *name = flag->row->name;
            const json_t *value = json_object_get(json_object_get(defaults, game->name), name);
            AUTO_FREE char *shown = default_text(flag, games, defaults);
            if (!value || shown || !flag->is_setting || flag->game) continue;
            AUTO_FREE char *word = setting_text(value);
            append(&text, "%s --%s=%s", text ? "" : "Its defaults:", name, word);
        }
    return text;
}

char *topic_note(const Topic *topics, const Topic *topic, Games games, const json_t *defaults) {
    if (topic->game) return game_defaults(topics, topic->game, games, defaults);
    return topic->note ? formatted("%s", topic->note) : NULL;
}

char *flag_description(const Flag *flag, Games games, const json_t *defaults) {
    const forage_setting *row = flag->row;
    char *text = formatted("%s", row->help ? row->help : row->name);
    AUTO_FREE char *choices = flag_choices(flag, games, ", ");
    AUTO_FREE char *fallback = default_text(flag, games, defaults);
    if (*choices) append(&text, "%s %s", row->type == FORAGE_CHOICE ? ":" : "; built in:", choices);
    if ((row->type == FORAGE_INTEGER || row->type == FORAGE_REAL) && row->max < REMOTE_LIMIT)
        append(&text, "; %s to %s", number_text(row->min).text, number_text(row->max).text);
    if (row->repeats) append(&text, "; may be repeated");
    if (fallback) append(&text, " (default %s)", fallback);
    return text;
}

static void print_wrapped(const char *text, int column, int indent) {
    for (int length; *text; text += length + (text[length] == ' ')) {
        length = (int)strcspn(text, " ");
        if (column + length >= LINE_WIDTH) column = printf("\n%*s", indent - 1, "") - 1;
        column += printf(" %.*s", length, text);
    }
    putchar('\n');
}

static void print_entry(const char *term, const char *text) {
    print_wrapped(text, printf("  %-*s", DESCRIPTION_COLUMN - 3, term), DESCRIPTION_COLUMN);
}

void print_overview(const Invocation *invocation) {
    const char *program = program_name(invocation);
    printf("%s searches for the genome, a value for each gene, that scores best in a game.\n"
           "For a simulator, the genes are its parameters and each evaluation is one game.\n\n"
           "Usage: %s COMMAND [FLAGS]\n\nCommands:\n",
           program, program);
    for (size_t i = 0; commands[i]; i++) print_entry(commands[i]->name, commands[i]->summary);
    puts("\nGames:");
    for (Games game = invocation->context.games; *game; game++)
        print_entry((*game)->name, (*game)->summary ? (*game)->summary : "");
    printf("\n%s COMMAND --help lists a command's flags; %s --version describes this build.\n",
           program, program);
}

void print_command_help(const Invocation *invocation, const Command *command) {
    Games games = invocation->context.games;
    printf("Usage: %s %s %s\n\n%s.\n", program_name(invocation), command->name, command->operands,
           command->summary);
    json_auto_t *defaults = default_settings(&invocation->context);
    Topic *topics = topics_of(command, games);
    for (const Topic *topic = topics; topic->heading; topic++) {
        printf("\n%s:\n", topic->heading);
        AUTO_FREE char *note = topic_note(topics, topic, games, defaults);
        if (note) print_wrapped(note, printf(" "), 2);
        for (const Flag *flag = topic->flags; flag->row; flag++) {
            AUTO_FREE char *usage = flag_usage(flag);
            AUTO_FREE char *description = flag_description(flag, games, defaults);
            print_entry(usage, description);
        }
    }
    topics_free(topics);
}

void print_version(void) {
    printf("forage %s (commit %s, format version %d, algorithm version %d)\nback ends here:",
           forage_version, forage_commit, FORMAT_VERSION, ALGORITHM_VERSION);
    for (forage_backend backend = 0; backend < FORAGE_BACKENDS; backend++)
        if (backend_available(backend)) printf(" %s", backend_names[backend]);
    putchar('\n');
}
