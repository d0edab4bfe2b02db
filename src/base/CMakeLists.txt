forage_module(base backend.c batch.c checksum.c elementary.c error.c files.c json.c memory.c
  normal.c pool.c population.c random.c reason.c settings.c stop.c text.c threads.c ticks.c)
target_link_libraries(forage_base PRIVATE Random123 Sleef ZLIB::ZLIB OpenMP::OpenMP_C)
