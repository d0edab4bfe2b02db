set(version ${CMAKE_CURRENT_BINARY_DIR}/version.c)
add_custom_target(forage_version BYPRODUCTS ${version}
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DVERSION=${PROJECT_VERSION}
          -DOUTPUT=${version} -P ${PROJECT_SOURCE_DIR}/src/cmake/Version.cmake)

forage_module(run champion.c context.c crew.c disk.c evolution.c folder.c inputs.c progress.c
  recorder.c run.c score.c settings.c setup.c status.c ${version})
add_dependencies(forage_run forage_version)
