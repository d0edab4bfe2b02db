set(version ${CMAKE_CURRENT_BINARY_DIR}/version.c)
add_custom_target(forage_version BYPRODUCTS ${version}
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DVERSION=${PROJECT_VERSION}
          -DOUTPUT=${version} -P ${PROJECT_SOURCE_DIR}/src/cmake/Version.cmake)

forage_module(run champion.c champions.c contestant.c context.c crew.c disk.c evolution.c folder.c
  founders.c front.c game_check.c inherit.c inputs.c keeping.c length.c live.c migrate.c naming.c
  progress.c recall.c recorder.c rivals.c run.c score.c settings.c setup.c sources.c status.c target.c turn.c
  witnesses.c workdir.c ${version})
add_dependencies(forage_run forage_version)
