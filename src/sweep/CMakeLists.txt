forage_module(sweep estimate.c grid.c summary.c sweep.c)
