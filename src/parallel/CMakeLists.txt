forage_module(parallel cores.c crew.c evaluator.c journal.c launcher.c ledger.c messages.c
  scheduler.c server.c shares.c speeds.c team.c tiles.c waiting.c watchdog.c worker.c workers.c)
target_link_libraries(forage_parallel PRIVATE MPI::MPI_C OpenMP::OpenMP_C)
