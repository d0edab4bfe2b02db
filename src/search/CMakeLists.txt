# A new search adds a folder here, and a line to searches.c.
file(GLOB sources CONFIGURE_DEPENDS *.c */*.c)
forage_module(search ${sources})
forage_kernel(search de/trial.c avx2 avx512)
