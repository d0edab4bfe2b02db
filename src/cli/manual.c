#include "cli/help.h"
#include "run/version.h"

#include <forage/toolkit.h>
#include <string.h>

static void print_roff(const char *before, const char *text, const char *after) {
    printf("%s\\&", before);
    for (; *text; text++)
        if (*text == '-' || *text == '\\') printf("\\%c", *text == '-' ? '-' : 'e');
        else putchar(*text);
    fputs(after, stdout);
}

static void print_flag(const Flag *flag, Games games, const json_t *defaults) {
    AUTO_FREE char *usage = flag_usage(flag);
    AUTO_FREE char *description = flag_description(flag, games, defaults);
    print_roff(".TP\n.B ", usage, "\n");
    print_roff("", description, "\n");
}

static void print_command(const Command *command, Games games) {
    static const char *const settings_taken[] = {
        [NO_SETTINGS] = "",
        [PLAYING_SETTINGS] = "It takes the game, the seed and the game's own settings.\n",
        [ALL_SETTINGS] = "It takes all the SHARED FLAGS.\n"};
    AUTO_FREE char *usage = formatted("%s %s", command->name, command->operands), *shared = NULL;
    print_roff(".SS ", usage, "\n");
    print_roff("", command->summary, ".\n");
    fputs(settings_taken[command->settings], stdout);
    Topic *topics = topics_of(command, games);
    for (const Topic *topic = topics; topic->heading; topic++)
        for (const Flag *flag = topic->flags; flag->row; flag++)
            if (topic->is_commands_own) print_flag(flag, games, NULL);
            else if (!flag->is_setting && command->settings != ALL_SETTINGS)
                append(&shared, "%s --%s", shared ? "," : "It also takes", flag->row->name);
    if (shared) print_roff(".PP\n", shared, ".\n");
    topics_free(topics);
}

static void print_shared_flags(const Context *context) {
    json_auto_t *defaults = default_settings(context);
    Topic *topics = topics_of(&run_command, context->games);
    for (const Topic *topic = topics; topic->heading; topic++) {
        if (topic->is_commands_own) continue;
        print_roff(".SS ", topic->heading, "\n");
        AUTO_FREE char *note = topic_note(topics, topic, context->games, defaults);
        if (note) print_roff("", note, "\n");
        for (const Flag *flag = topic->flags; flag->row; flag++)
            print_flag(flag, context->games, defaults);
    }
    topics_free(topics);
}

static bool print_manual(const Invocation *invocation, forage_error *error) {
    (void)error;
    printf(".TH FORAGE 1 \"\" \"forage %s\"\n.SH NAME\n", forage_version);
    print_roff("", program_name(invocation), " \\- evolve agents and optimise simulators\n");
    print_roff(".SH SYNOPSIS\n.B ", program_name(invocation), "\nCOMMAND [FLAGS]\n");
    puts(".SH DESCRIPTION\n"
         "Searches for the genome that scores best in a game, on OpenMP threads and, under mpirun\n"
         "or srun, on MPI ranks. Every generation is checkpointed to HDF5. A run follows from its\n"
         "settings and, for slow games, from the recorded order of their results.\n"
         ".PP\nA GENOME is a run folder, a file, the genome itself or a built-in name.");
    puts(".SH COMMANDS");
    for (size_t i = 0; commands[i]; i++) print_command(commands[i], invocation->context.games);
    puts(".SH SHARED FLAGS");
    print_shared_flags(&invocation->context);
    puts(".SH EXIT STATUS\n"
         "0 when finished, or stopped by the time limit, USR1 or USR2;\n"
         "128 plus the signal after INT, TERM or HUP (the run is saved first);\n"
         "2 for bad input; 1 otherwise.");
    return true;
}

const Command manual_command = {
    .name = "manual", .operands = "", .summary = "Print the man page", .run = print_manual};
