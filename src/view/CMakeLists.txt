set(styles theme.css layout.css pictures.css)
# Each after those that it imports.
set(scripts dom.js numbers.js server.js figure.js chart.js scores.js curves.js settings.js
  board.js weights.js robi.js adaptio.js screen.js theatre.js run.js heatmap.js table.js sweep.js
  workbench.js main.js)

set(page ${CMAKE_CURRENT_BINARY_DIR}/page_text.c)
set(parts index.html ${styles} ${scripts})
list(TRANSFORM parts PREPEND page/)
list(JOIN styles " " styles)
list(JOIN scripts " " scripts)
add_custom_command(OUTPUT ${page} DEPENDS Embed.cmake ${parts} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}/page -DSTYLES=${styles}
          -DSCRIPTS=${scripts} -DOUTPUT=${page} -P ${CMAKE_CURRENT_SOURCE_DIR}/Embed.cmake)

forage_module(view destination.c history.c page.c players.c recording.c replay.c run_data.c subject.c sweep_data.c terminal.c
  watch.c serve/nursery.c serve/site.c ${page})
target_link_libraries(forage_view PRIVATE Threads::Threads)
if(TARGET Microhttpd)
  target_sources(forage_view PRIVATE serve/http.c)
  target_link_libraries(forage_view PRIVATE Microhttpd)
else()
  target_sources(forage_view PRIVATE serve/http_absent.c)
endif()
