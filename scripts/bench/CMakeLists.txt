# The yardsticks get every help that a compiler can give to plain C.
foreach(name robi_plain adaptio_plain)
  add_executable(${name} EXCLUDE_FROM_ALL ${name}.c)
  target_compile_options(${name} PRIVATE -O3 -march=native)
  target_link_libraries(${name} PRIVATE m)
  set_target_properties(${name} PROPERTIES C_EXTENSIONS ON POSITION_INDEPENDENT_CODE OFF)
endforeach()

add_executable(numbers EXCLUDE_FROM_ALL numbers_game.c)
add_library(numbers_costs MODULE EXCLUDE_FROM_ALL numbers_game.c)
set_target_properties(numbers_costs PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
foreach(target IN ITEMS numbers numbers_costs)
  target_link_libraries(${target} PRIVATE forage_library forage_options)
endforeach()
