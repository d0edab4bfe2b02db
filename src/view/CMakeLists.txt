# The page's files go into the program as they are; the browser itself joins the modules.
file(GLOB_RECURSE modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/page
  page/*.js page/*.LICENSE)
set(parts index.html theme.css layout.css pictures.css ${modules})
foreach(part IN LISTS parts)
  string(MAKE_C_IDENTIFIER page_${part} symbol)
  string(APPEND embeddings "EMBED(${symbol}, \"${part}\")\n")
  string(APPEND rows "{\"${part}\", ${symbol}},\n")
endforeach()
set(page ${CMAKE_CURRENT_BINARY_DIR}/page_files.c)
configure_file(page_files.c.in ${page} @ONLY)
list(TRANSFORM parts PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/page/)
set_source_files_properties(${page} PROPERTIES OBJECT_DEPENDS "${parts}")

forage_module(view commands.c destination.c evaluations.c fronts.c history.c page.c players.c
  report.c run_data.c subject.c sweep_curves.c sweep_data.c serve/evolutions.c serve/form.c serve/site.c serve/trial.c
  ${page} recording.c replay.c terminal.c watch.c)
target_link_libraries(forage_view PRIVATE Threads::Threads)
if(TARGET Microhttpd)
  target_sources(forage_view PRIVATE serve/http.c)
  target_link_libraries(forage_view PRIVATE Microhttpd)
else()
  target_sources(forage_view PRIVATE serve/http_absent.c)
endif()
