#include "cli/command.h"
#include "games/adaptio/adaptio.h"
#include "games/robi/robi.h"
#include "simulator/external.h"
#include "simulator/keeper.h"

int main(int argc, char **argv) {
    static const forage_game *const games[] = {&robi_game, &adaptio_game, &external_game, NULL};
    become_keeper_if_asked(argv);
    return cli_main(argc, argv, games,
                    (const Command *const[]){&tournament_command, &play_command, NULL});
}
