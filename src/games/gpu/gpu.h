/* What every game's CUDA back end needs: the process's GPU, and memory on it.
 * Once gpu_open has succeeded, any error of the GPU is fatal. */
#ifndef GPU_GPU_H
#define GPU_GPU_H

#include <forage/error.h>
#include <stddef.h>

/* For forage_game.has_gpu. It does not start the driver. */
#ifdef FORAGE_WITH_CUDA
bool gpu_is_offered(void);
#else
#define gpu_is_offered NULL
#endif

/* Finds this process's GPU: its rank within the node, modulo the number of GPUs. That there is
 * none that can play is bad input. */
bool gpu_open(forage_error *error);

/* Makes it the calling thread's GPU. Call it first in each batch, as the thread may change. */
void gpu_enter(void);

/* Memory on the GPU that grows to the largest size asked of it. Start from all zeros. */
typedef struct {
    void *memory;
    size_t size;
} GpuBuffer;

/* These return the buffer's memory: as it happens to be, zeroed, or holding a copy of `from`. */
void *gpu_reserve(GpuBuffer *buffer, size_t size);
void *gpu_zeroed(GpuBuffer *buffer, size_t size);
void *gpu_upload(GpuBuffer *buffer, const void *from, size_t size);

/* How to launch a kernel whose blocks each need memory for their boards. */
typedef struct {
    const void *kernel;
    int threads;
    size_t blocks;                      /* that run at once */
    size_t shared_bytes, scratch_bytes; /* of each block; one is 0 */
} GpuGrid;

/* Takes the first kernel if shared memory holds a block, and otherwise the second. */
GpuGrid gpu_grid(const void *in_shared_memory, const void *in_scratch, int threads, size_t bytes);
void *gpu_scratch(GpuBuffer *buffer, const GpuGrid *grid);
/* Starts up to that many blocks of a kernel that has one argument. A download waits for them. */
void gpu_launch(const GpuGrid *grid, size_t blocks, void *argument);

void gpu_download(const GpuBuffer *buffer, void *to, size_t size);
void gpu_release(GpuBuffer *buffer);

#endif
