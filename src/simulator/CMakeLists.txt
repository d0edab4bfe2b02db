# The program carries worker.py inside it, so --python needs nothing installed.
file(READ worker.py bytes HEX)
string(REGEX REPLACE "(..)" "0x\\1,\n" bytes "${bytes}")
file(CONFIGURE OUTPUT worker_text.c CONTENT "const char python_worker[] = {\n${bytes}0};\n")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS worker.py)

forage_module(external attempt.c child.c command.c external.c genes.c keeper.c play.c reply.c
  runner.c slot.c values.c words.c worker.c ${CMAKE_CURRENT_BINARY_DIR}/worker_text.c)
target_link_libraries(forage_external PRIVATE Threads::Threads)
