add_subdirectory(base)
add_subdirectory(genome)
add_subdirectory(search)
add_subdirectory(study)
add_subdirectory(parallel)
add_subdirectory(evaluate)
add_subdirectory(store)
add_subdirectory(games/gpu)
add_subdirectory(games/robi)
add_subdirectory(games/adaptio)
add_subdirectory(simulator)
add_subdirectory(live)
add_subdirectory(setup)
add_subdirectory(assess)
add_subdirectory(insight)
add_subdirectory(status)
add_subdirectory(evolution)
add_subdirectory(resolve)
add_subdirectory(keep)
add_subdirectory(carryover)
add_subdirectory(run)
add_subdirectory(sweep)
add_subdirectory(tournament)
add_subdirectory(view)
add_subdirectory(cli)

set(modules base genome search study parallel evaluate store setup assess insight status
  evolution resolve keep carryover run sweep view cli)

# The built-in games, and the commands that need one, are in this program alone.
add_executable(forage cli/main.c cli/play.c cli/tournament.c cli/tournament_results.c)
forage_link_modules(forage ${modules} robi adaptio live tournament external)

# Shared, so that a user's game needs no flags for MPI, HDF5 or OpenMP.
add_library(forage_library SHARED)
forage_link_modules(forage_library ${modules})
set_target_properties(forage_library PROPERTIES OUTPUT_NAME forage EXPORT_NAME forage
  SOVERSION 3)
target_link_options(forage_library PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/cmake/exports.map)
