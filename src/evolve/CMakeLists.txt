forage_module(evolve breed.c crossover.c islands.c mutation.c search.c selection.c
  statistics.c threshold.c)
