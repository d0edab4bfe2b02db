forage_module(parallel cores.c evaluator.c launcher.c players.c team.c tiles.c)
target_link_libraries(forage_parallel PRIVATE MPI::MPI_C OpenMP::OpenMP_C)
