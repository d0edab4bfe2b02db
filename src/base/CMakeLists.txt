forage_module(base backend.c error.c files.c genome.c maths.c memory.c random.c settings.c text.c)
target_link_libraries(forage_base PRIVATE Random123)
