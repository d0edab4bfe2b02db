add_library(unit_support OBJECT support.c)
target_link_libraries(unit_support PUBLIC forage_options Cmocka)
target_include_directories(unit_support PUBLIC .)
target_compile_definitions(unit_support PUBLIC SHARED_FOLDER="${PROJECT_SOURCE_DIR}/../shared")

# forage_unit_test(NAME MODULE...) builds NAME.c against those modules and base and genome.
# A program that exits with 77 has skipped, and has said why.
function(forage_unit_test name)
  add_executable(${name} ${name}.c)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(${name} PRIVATE unit_support)
  forage_link_modules(${name} base genome ${ARGN})
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
  # Only the slow unwinder sees far enough into HDF5 and Open MPI to tell their leaks from ours.
  if(FORAGE_SANITIZE AND ("store" IN_LIST ARGN OR "parallel" IN_LIST ARGN))
    set_tests_properties(${name} PROPERTIES ENVIRONMENT ASAN_OPTIONS=fast_unwind_on_malloc=0)
  endif()
endfunction()

add_subdirectory(core)
add_subdirectory(robi)
add_subdirectory(adaptio)
add_subdirectory(insight)
add_subdirectory(view)
add_subdirectory(external)
