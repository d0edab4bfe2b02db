foreach(name game grids growth planner players rules scores seats traces)
  forage_unit_test(adaptio_${name} adaptio)
endforeach()
forage_unit_test(long_batches adaptio robi)
forage_unit_test(adaptio_live adaptio live)
target_link_libraries(adaptio_live PRIVATE Threads::Threads)

# The reference program that judges the scores, where the course's files are at hand.
set(judge ${PROJECT_SOURCE_DIR}/../shared/adaptio/adaptio_plain.c)
if(EXISTS ${judge})
  add_executable(adaptio_judge ${judge})
  set_target_properties(adaptio_judge PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} EXPORT_COMPILE_COMMANDS OFF)
  target_compile_options(adaptio_judge PRIVATE -O3)
  target_link_libraries(adaptio_judge PRIVATE m)
  add_dependencies(adaptio_scores adaptio_judge)
endif()
target_compile_definitions(adaptio_scores PRIVATE
  JUDGE="${CMAKE_CURRENT_BINARY_DIR}/adaptio_judge")
