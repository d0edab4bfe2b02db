forage_module(genome shape.c text.c)
