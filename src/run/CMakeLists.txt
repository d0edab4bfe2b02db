set(version ${CMAKE_CURRENT_BINARY_DIR}/version.c)
add_custom_target(forage_version BYPRODUCTS ${version}
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DVERSION=${PROJECT_VERSION}
          -DOUTPUT=${version} -P ${PROJECT_SOURCE_DIR}/src/cmake/Version.cmake)

file(GLOB sources CONFIGURE_DEPENDS *.c)
forage_module(run ${sources} ${version})
add_dependencies(forage_run forage_version)
