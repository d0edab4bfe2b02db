forage_module(robi encoding.c genomes.c kernel.c notation.c presets.c replay.c robi.c scalar.c
  lanes/layout.c)
forage_kernel(robi lanes/lanes.c avx2 avx512 neon)
forage_cuda_kernel(robi cuda.cu)
