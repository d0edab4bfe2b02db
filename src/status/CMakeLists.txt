file(GLOB sources CONFIGURE_DEPENDS *.c)
forage_module(status ${sources})
