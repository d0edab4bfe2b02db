# With -DFORAGE_SIMGRID=ON, forage is built for smpirun, which runs it on a simulated cluster.
option(FORAGE_SIMGRID "Build for SimGrid's smpirun, in place of a real MPI" OFF)
if(NOT FORAGE_SIMGRID)
  return()
endif()

find_path(SMPI_INCLUDE_DIR smpi/mpi.h REQUIRED)
find_library(SMPI_LIBRARY simgrid REQUIRED)
set_target_properties(MPI::MPI_C PROPERTIES
  INTERFACE_INCLUDE_DIRECTORIES "${SMPI_INCLUDE_DIR}/smpi;${SMPI_INCLUDE_DIR}"
  INTERFACE_LINK_LIBRARIES ${SMPI_LIBRARY}
  INTERFACE_LINK_OPTIONS "")
set(FORAGE_TESTS OFF)
target_compile_definitions(forage_options INTERFACE FORAGE_SIMGRID)

# smpirun loads a copy of the program for each rank, as a library, and calls its main.
function(forage_simulate program)
  set_target_properties(${program} PROPERTIES C_VISIBILITY_PRESET default)
  target_compile_options(${program} PRIVATE -fPIC)
  target_link_options(${program} PRIVATE -shared LINKER:--no-undefined)
endfunction()

function(forage_simulate_all)
  forage_simulate(forage)
  # The man page is written by the program, which now starts only under smpirun.
  set_target_properties(installable PROPERTIES EXCLUDE_FROM_ALL ON)
  set_source_files_properties(${PROJECT_SOURCE_DIR}/src/base/stop.c TARGET_DIRECTORY forage_base
    PROPERTIES COMPILE_DEFINITIONS clock_gettime=smpi_clock_gettime)
endfunction()
cmake_language(DEFER CALL forage_simulate_all)
