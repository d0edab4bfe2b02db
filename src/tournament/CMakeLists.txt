forage_module(tournament rounds.c standings.c)
