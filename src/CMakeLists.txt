add_subdirectory(base)
add_subdirectory(games/robi)
add_subdirectory(games/adaptio)
