forage_module(sweep axes.c contest.c estimate.c expansion.c fronts.c grid.c member.c pace.c plan.c
  race.c rounds.c significance.c space.c summary.c sweep.c tasks.c varying.c workers.c)
