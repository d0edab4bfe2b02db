forage_module(base backend.c batch.c checksum.c constraints.c elementary.c error.c files.c hash.c json.c
  json_parse.c matrix.c memory.c normal.c number_text.c panel.c pool.c population.c random.c reason.c settings.c stop.c
  text.c threads.c ticks.c tree.c)
target_link_libraries(forage_base PRIVATE Random123 Sleef ZLIB::ZLIB OpenMP::OpenMP_C)
forage_kernel(base panel.c avx2 avx512)
