forage_module(live client.c protocol.c)
