# The yardsticks get every help that a compiler can give to plain C.
foreach(name robi_plain adaptio_plain)
  add_executable(${name} EXCLUDE_FROM_ALL ${name}.c)
  target_compile_options(${name} PRIVATE -O3 -march=native)
  target_link_libraries(${name} PRIVATE m)
  set_target_properties(${name} PROPERTIES C_EXTENSIONS ON POSITION_INDEPENDENT_CODE OFF)
endforeach()
