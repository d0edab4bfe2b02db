forage_module(parallel cores.c dealer.c evaluator.c journal.c launcher.c ledger.c messages.c
  player.c players.c sentry.c server.c speeds.c team.c tiles.c waiting.c)
target_link_libraries(forage_parallel PRIVATE MPI::MPI_C OpenMP::OpenMP_C)
