# Run at every build, so that checkpoints name the commit that wrote them.
execute_process(COMMAND git --git-dir ${SOURCE}/.git rev-parse --short=12 HEAD
  OUTPUT_VARIABLE COMMIT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(NOT COMMIT)
  set(COMMIT unknown)
endif()
configure_file(${SOURCE}/src/run/version.c.in ${OUTPUT} @ONLY)
