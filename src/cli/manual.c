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

static void print_commands(const Invocation *invocation) {
    static const char *const settings_taken[] = {
        [NO_SETTINGS] = "",
        [PLAYING_SETTINGS] = "It takes the game, the seed and the game's own SETTINGS.\n",
        [ALL_SETTINGS] = "It takes all the SETTINGS.\n"};
    puts(".SH COMMANDS");
    for (size_t i = 0; commands[i]; i++) {
        AUTO_FREE char *usage = formatted("%s %s", commands[i]->name, commands[i]->operands);
        print_roff(".SS ", usage, "\n");
        print_roff("", commands[i]->summary, ".\n");
        fputs(settings_taken[commands[i]->settings], stdout);
        AUTO_FREE Flag *flags = flags_of(commands[i], invocation->context.games);
        for (const Flag *flag = flags; flag->row && !flag->is_setting; flag++)
            print_flag(flag, invocation->context.games, NULL);
    }
}

static void print_settings(const Context *context) {
    json_auto_t *defaults = default_settings(context);
    AUTO_FREE Flag *flags = flags_of(&run_command, context->games);
    puts(".SH SETTINGS\nThese decide a run's result; options never do.");
    for (const Flag *flag = flags; flag->row; flag++) {
        AUTO_FREE char *section = flag_section(flag);
        if (flag->game && starts_section(flags, flag)) print_roff(".SS ", section, "\n");
        if (flag->is_setting) print_flag(flag, context->games, defaults);
    }
}

static bool print_manual(const Invocation *invocation, forage_error *error) {
    (void)error;
    printf(".TH FORAGE 1 \"\" \"forage %s\"\n.SH NAME\n", forage_version);
    print_roff("", program_name(invocation), " \\- evolve game-playing agents\n");
    print_roff(".SH SYNOPSIS\n.B ", program_name(invocation), "\nCOMMAND [FLAGS]\n");
    puts(".SH DESCRIPTION\n"
         "Runs a genetic algorithm on OpenMP threads and, under mpirun or srun, on MPI ranks.\n"
         "Every generation is checkpointed to HDF5, and the result depends on the settings alone.\n"
         ".PP\nA GENOME is a run folder, a file, the genome itself or a built-in name.");
    print_commands(invocation);
    print_settings(&invocation->context);
    puts(".SH EXIT STATUS\n"
         "0 when finished, or stopped by the time limit, USR1 or USR2;\n"
         "128 plus the signal after INT, TERM or HUP (the run is saved first);\n"
         "2 for bad input; 1 otherwise.");
    return true;
}

const Command manual_command = {
    .name = "manual", .operands = "", .summary = "Print the man page", .run = print_manual};
