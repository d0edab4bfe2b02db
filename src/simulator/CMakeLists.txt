# The program carries the modules of worker/ inside it, so --python needs nothing installed.
foreach(module forage_draws forage_genes forage_results forage_worker)
  file(READ worker/${module}.py bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1,\n" bytes "${bytes}")
  string(APPEND modules "\"${module}\", (const char[]){\n${bytes}0},\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS worker/${module}.py)
endforeach()
file(CONFIGURE OUTPUT worker_text.c CONTENT "const char *const python_modules[] = {\n${modules}0};\n")

forage_module(external attempt.c child.c command.c external.c function.c gene_conditions.c
  gene_entry.c genes.c keeper.c
  named.c outputs.c reply.c runner.c slot.c sources.c values.c words.c worker.c
  ${CMAKE_CURRENT_BINARY_DIR}/worker_text.c)
target_sources(forage_external PRIVATE again.c case.c chatter.c descendants.c environment.c kept.c
  labelled.c launchers.c printed.c seats.c solver.c template.c workplace.c
  folder/changes.c folder/copy.c folder/listing.c folder/scratch.c folder/shared.c
  folder/source.c folder/surroundings.c)
target_link_libraries(forage_external PRIVATE Threads::Threads)
