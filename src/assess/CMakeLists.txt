file(GLOB sources CONFIGURE_DEPENDS *.c)
forage_module(assess ${sources})
