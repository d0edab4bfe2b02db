# A new kind of gene adds a file to kinds/, and a line to the list in shape.c.
file(GLOB sources CONFIGURE_DEPENDS *.c kinds/*.c)
forage_module(genome ${sources})
