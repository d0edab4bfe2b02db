forage_module(adaptio adaptio.c agents.c builtin.c grid.c growth.c kernel.c match.c presets.c replay.c
  setup.c table.c world.c lanes/terrain.c planner/planner.c)
forage_kernel(adaptio lanes/lanes.c avx2 avx512 neon)
forage_kernel(adaptio planner/vector.c avx2 avx512 neon)
forage_cuda_kernel(adaptio cuda.cu)
