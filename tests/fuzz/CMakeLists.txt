add_library(replay_corpus OBJECT replay.c)
target_link_libraries(replay_corpus PRIVATE forage_options)

# forage_fuzz_target(NAME MODULE...): a libFuzzer program under FORAGE_FUZZ (see scripts/fuzz.sh),
# and otherwise a test that replays corpus/NAME, where each finding is kept.
function(forage_fuzz_target name)
  add_executable(fuzz_${name} ${name}.c)
  set_target_properties(fuzz_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  forage_link_modules(fuzz_${name} base genome ${ARGN})
  if(FORAGE_FUZZ)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    target_link_libraries(fuzz_${name} PRIVATE replay_corpus)
    file(GLOB corpus CONFIGURE_DEPENDS corpus/${name}/*)
    add_test(NAME fuzz_${name} COMMAND fuzz_${name} ${corpus})
  endif()
endfunction()

forage_fuzz_target(genome)
forage_fuzz_target(map adaptio)
forage_fuzz_target(frames adaptio live)
forage_fuzz_target(settings search study parallel evaluate store robi adaptio live setup assess
  insight status evolution resolve keep carryover run sweep view cli)
forage_fuzz_target(genes parallel external)
forage_fuzz_target(reply parallel external)
forage_fuzz_target(template parallel external)
forage_fuzz_target(printed parallel external)
