forage_module(adaptio adaptio.c agent.c builtin.c grid.c growth.c match.c presets.c world.c
  lanes/terrain.c)
forage_kernel(adaptio lanes/pack.c avx2 avx512 neon)
