file(GLOB sources CONFIGURE_DEPENDS *.c)
forage_module(parallel ${sources})
target_link_libraries(forage_parallel PRIVATE MPI::MPI_C OpenMP::OpenMP_C)
