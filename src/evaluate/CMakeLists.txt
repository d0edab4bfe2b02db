file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
forage_module(evaluate ${sources})
