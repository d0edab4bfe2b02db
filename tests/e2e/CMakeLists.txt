# The first python3 on the PATH is often not the one that the system's packages serve.
find_program(FORAGE_PYTHONS NAMES python3)
foreach(candidate IN ITEMS ${FORAGE_PYTHONS} /usr/bin/python3)
  if(NOT FORAGE_PYTHON)
    execute_process(COMMAND ${candidate} -c "import h5py, pytest" RESULT_VARIABLE missing
      OUTPUT_QUIET ERROR_QUIET)
    if(NOT missing)
      set(FORAGE_PYTHON ${candidate} CACHE FILEPATH "A Python with h5py and pytest")
    endif()
  endif()
endforeach()
if(NOT FORAGE_PYTHON)
  message(STATUS "No Python with h5py and pytest was found: the end-to-end tests are left out")
  return()
endif()

# Users' own games, for the viewers' tests.
add_executable(hill hill_game.c)
target_link_libraries(hill PRIVATE forage_library forage_options)
add_executable(walk walk_game.c)
target_link_libraries(walk PRIVATE forage_library forage_options)

add_executable(lottery lottery_game.c)
target_link_libraries(lottery PRIVATE forage_library forage_options)

add_library(fault_shim MODULE fault_shim.c)
target_compile_definitions(fault_shim PRIVATE _GNU_SOURCE)
target_link_libraries(fault_shim PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(fault_shim PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_executable(problems problems_game.c)
target_link_libraries(problems PRIVATE forage_library forage_options)

add_executable(ridge ridge_game.c)
target_link_libraries(ridge PRIVATE forage_library forage_options)

add_executable(sleepy sleepy_game.c)
target_link_libraries(sleepy PRIVATE forage_library forage_options)

add_executable(gadget gadget_game.c)
target_link_libraries(gadget PRIVATE forage_library forage_options)

set(environment FORAGE=$<TARGET_FILE:forage> FORAGE_BUILD=${PROJECT_BINARY_DIR}
  MPIEXEC=${MPIEXEC_EXECUTABLE} PYTHONDONTWRITEBYTECODE=1)

# Each test_NAME.py is a test; slow_NAME.py is one with the label `slow`.
file(GLOB files CONFIGURE_DEPENDS test_*.py slow_*.py)
foreach(file IN LISTS files)
  get_filename_component(name ${file} NAME_WE)
  add_test(NAME e2e_${name}
    COMMAND ${FORAGE_PYTHON} -m pytest -q -rs -p no:cacheprovider ${file})
  set_tests_properties(e2e_${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 1500
    SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in ")
  if(name MATCHES "^slow_")
    set_tests_properties(e2e_${name} PROPERTIES LABELS slow)
  endif()
endforeach()
