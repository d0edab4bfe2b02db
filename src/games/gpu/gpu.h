/* What every game's CUDA back end needs: the process's GPU, and memory on it.
 * Once gpu_open has succeeded, any error of the GPU is fatal. */
#ifndef GPU_GPU_H
#define GPU_GPU_H

#include <forage/error.h>
#include <stddef.h>

/* Finds this process's GPU: its rank within the node, modulo the number of GPUs. That there is
 * none is bad input. */
bool gpu_open(forage_error *error);

/* Makes it the calling thread's GPU. Call it first in each batch, as the thread may change. */
void gpu_enter(void);

/* How many blocks of a kernel the whole GPU runs at once. */
size_t gpu_resident_blocks(const void *kernel, int threads, size_t shared_bytes);

/* Waits for the kernel just launched. */
void gpu_finish(void);

/* Memory on the GPU that grows to the largest size asked of it. Start from all zeros. */
typedef struct {
    void *memory;
    size_t size;
} GpuBuffer;

/* These return the buffer's memory: as it happens to be, zeroed, or holding a copy of `from`. */
void *gpu_reserve(GpuBuffer *buffer, size_t size);
void *gpu_zeroed(GpuBuffer *buffer, size_t size);
void *gpu_upload(GpuBuffer *buffer, const void *from, size_t size);

void gpu_download(const GpuBuffer *buffer, void *to, size_t size);
void gpu_release(GpuBuffer *buffer);

#endif
