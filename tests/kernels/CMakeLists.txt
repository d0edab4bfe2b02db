# forage_kernel_test(GAME VECTOR source PLAIN source...) builds GAME_kernels.c, which compares the
# back end that its argument names with the scalar game. Sources are relative to src/games/GAME.
# The program needs the C library alone, so it can be copied to a bare GPU machine, and neon.sh
# can cross-compile it.
function(forage_kernel_test game)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "VECTOR;PLAIN")
  set(name ${game}_kernels)
  set(base backend.c batch.c error.c memory.c random.c stop.c text.c)
  list(TRANSFORM base PREPEND ${PROJECT_SOURCE_DIR}/src/base/)
  list(TRANSFORM arg_PLAIN PREPEND ${PROJECT_SOURCE_DIR}/src/games/${game}/)
  list(TRANSFORM arg_VECTOR PREPEND ${PROJECT_SOURCE_DIR}/src/games/${game}/)
  set(sources ${CMAKE_CURRENT_SOURCE_DIR}/${name}.c ${base} ${arg_PLAIN})

  # Left out of the compile commands, or clang-tidy would check these files twice.
  add_library(${name}_parts OBJECT ${base} ${arg_PLAIN})
  set_target_properties(${name}_parts PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  target_link_libraries(${name}_parts PUBLIC forage_options Random123)

  add_executable(${name} ${name}.c)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(${name} PRIVATE ${name}_parts)
  forage_link_kernels(${name} ${game})
  target_link_options(${name} PRIVATE LINKER:--as-needed)

  foreach(backend IN ITEMS avx2 avx512 neon cuda)
    if(backend STREQUAL neon AND NOT neon IN_LIST FORAGE_INSTRUCTION_SETS)
      add_test(NAME ${name}_neon COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/neon.sh ${name}_neon
        -I${PROJECT_SOURCE_DIR}/include -I${PROJECT_SOURCE_DIR}/src
        -idirafter ${Random123_INCLUDE_DIR} ${sources} ${arg_VECTOR})
      set_tests_properties(${name}_neon PROPERTIES LABELS slow)
    else()
      add_test(NAME ${name}_${backend} COMMAND ${name} ${backend})
    endif()
    set_tests_properties(${name}_${backend} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
  endforeach()
endfunction()

forage_kernel_test(robi VECTOR lanes/lanes.c PLAIN genomes.c kernel.c scalar.c lanes/layout.c)
forage_kernel_test(adaptio VECTOR lanes/lanes.c planner/vector.c
  PLAIN agents.c growth.c kernel.c match.c world.c lanes/terrain.c planner/planner.c)
