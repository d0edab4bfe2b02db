/* A kernel that does nothing, built for the same GPUs as the games'. */
static __global__ void probe() {}

extern "C" const void *gpu_probe(void) { return (const void *)probe; }
