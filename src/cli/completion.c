#include "base/text.h"
#include "cli/help.h"

#include <forage/toolkit.h>

static void print_case(const Command *command, Games games) {
    AUTO_FREE Flag *flags = flags_of(command, games);
    printf("    %s)\n        flags='--help", command->name);
    for (const Flag *flag = flags; flag->row; flag++) printf(" --%s", flag->row->name);
    puts("'\n        case $3 in");
    for (const Flag *flag = flags; flag->row; flag++) {
        AUTO_FREE char *choices = flag_choices(flag, games, " ");
        if (*choices) printf("        --%s) words='%s' ;;\n", flag->row->name, choices);
    }
    puts("        esac ;;");
}

/* With no match, -o default offers file names. */
static bool print_completion(const Invocation *invocation, forage_error *error) {
    (void)error;
    puts("_forage_complete() {\n    local flags='--help --version' words=''\n"
         "    case ${COMP_WORDS[1]} in");
    for (size_t i = 0; commands[i]; i++) print_case(commands[i], invocation->context.games);
    fputs("    esac\n    ((COMP_CWORD > 1)) || words='help", stdout);
    for (size_t i = 0; commands[i]; i++) printf(" %s", commands[i]->name);
    puts("'\n    [[ $2 != -* ]] || words=$flags\n"
         "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n}");
    AUTO_FREE char *program = shell_word(program_name(invocation));
    printf("complete -o default -F _forage_complete %s\n", program);
    return true;
}

const Command completion_command = {.name = "completion",
                                    .operands = "",
                                    .summary = "Print a completion script for bash",
                                    .run = print_completion};
