#include "cli/help.h"

#include "base/backend.h"
#include "base/settings.h"
#include "base/text.h"
#include "run/evolution_state.h"
#include "run/resolve.h"
#include "run/version.h"
#include "store/checkpoint.h"

#include <forage/toolkit.h>
#include <string.h>

enum { LINE_WIDTH = 100, DESCRIPTION_COLUMN = 30 };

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

char *flag_section(const Flag *flag) {
    if (flag->game) return formatted("Settings of %s", flag->game->name);
    return formatted("%s", flag->is_setting ? "Settings" : "Options");
}

char *flag_usage(const Flag *flag) {
    static const char *const values[] = {
        [FORAGE_INTEGER] = " N", [FORAGE_REAL] = " X",        [FORAGE_CHOICE] = " NAME",
        [FORAGE_FILE] = " FILE", [FORAGE_GENOME] = " GENOME", [FORAGE_TEXT] = " TEXT",
        [FORAGE_SWITCH] = "",    [FORAGE_DURATION] = " TIME", [FORAGE_BYTES] = " SIZE"};
    return formatted("--%s%s", flag->row->name, values[flag->row->type]);
}

char *flag_choices(const Flag *flag, Games games, const char *separator) {
    char *text = join_names(flag->row->choices, separator);
    for (; !strcmp(flag->row->name, "game") && *games; games++)
        append(&text, "%s%s", *text ? separator : "", (*games)->name);
    for (size_t i = 0; !strcmp(flag->row->name, "search") && searches[i]; i++)
        append(&text, "%s%s", i ? separator : "", searches[i]->name);
    return text;
}

static char *default_text(const Flag *flag, Games games, const json_t *defaults) {
    const char *name = flag->row->name;
    if (!flag->is_setting) return flag->row->fallback ? formatted("%s", flag->row->fallback) : NULL;
    if (!strcmp(name, "game")) return formatted("%s", games[0]->name);
    char *each = NULL;
    const json_t *first = NULL;
    bool alike = true;
    for (; *games; games++) {
        const json_t *value = json_object_get(json_object_get(defaults, (*games)->name), name);
        if (!value || (flag->game && flag->game != *games)) continue;
        first = first ? first : value;
        alike &= json_equal(first, value) != 0;
        AUTO_FREE char *text = setting_text(value);
        append(&each, "%s%s for %s", each ? ", " : "", text, (*games)->name);
    }
    if (!first || !alike) return each;
    free(each);
    return setting_text(first);
}

char *flag_description(const Flag *flag, Games games, const json_t *defaults) {
    const forage_setting *row = flag->row;
    char *text = formatted("%s", row->help ? row->help : row->name);
    AUTO_FREE char *choices = flag_choices(flag, games, ", ");
    AUTO_FREE char *fallback = default_text(flag, games, defaults);
    if (*choices) append(&text, "%s %s", row->type == FORAGE_CHOICE ? ":" : "; built in:", choices);
    if (row->type == FORAGE_INTEGER || row->type == FORAGE_REAL)
        append(&text, "; %s to %s", number_text(row->min).text, number_text(row->max).text);
    if (row->repeats) append(&text, "; up to %zu times", row->repeats);
    if (fallback) append(&text, " (default %s)", fallback);
    return text;
}

static void print_entry(const char *term, const char *text) {
    int column = printf("  %-*s", DESCRIPTION_COLUMN - 3, term);
    for (int length; *text; text += length + (text[length] == ' ')) {
        length = (int)strcspn(text, " ");
        if (column + length >= LINE_WIDTH) column = printf("\n%*s", DESCRIPTION_COLUMN - 1, "") - 1;
        column += printf(" %.*s", length, text);
    }
    putchar('\n');
}

void print_overview(const Invocation *invocation) {
    const char *program = program_name(invocation);
    printf("%s evolves game-playing agents with genetic algorithms, on threads and MPI ranks.\n\n"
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
    AUTO_FREE Flag *flags = flags_of(command, games);
    for (const Flag *flag = flags; flag->row; flag++) {
        AUTO_FREE char *section = flag_section(flag);
        AUTO_FREE char *usage = flag_usage(flag);
        AUTO_FREE char *description = flag_description(flag, games, defaults);
        if (starts_section(flags, flag)) printf("\n%s:\n", section);
        print_entry(usage, description);
    }
}

bool starts_section(const Flag *flags, const Flag *flag) {
    return flag == flags || flag[-1].game != flag->game || flag[-1].is_setting != flag->is_setting;
}

void print_version(void) {
    printf("forage %s (commit %s, format version %d, algorithm version %d)\nback ends here:",
           forage_version, forage_commit, FORMAT_VERSION, ALGORITHM_VERSION);
    for (forage_backend backend = 0; backend < FORAGE_BACKENDS; backend++)
        if (backend_available(backend)) printf(" %s", backend_names[backend]);
    putchar('\n');
}
