#include "games/gpu/gpu.h"

#include <cuda_runtime_api.h>
#include <forage/toolkit.h>
#include <stdlib.h>
#include <unistd.h>

/* Scratch takes a small part of what is free, since ranks may share a GPU. */
enum { LEAST_FREE_BYTES = 1 << 30, SCRATCH_ONE_IN = 16 };

const void *gpu_probe(void); /* probe.cu */

static void check(cudaError_t status) {
    if (status != cudaSuccess)
        fatal(formatted(
            "the GPU failed: %s; an empty CUDA_VISIBLE_DEVICES keeps --backend auto off it",
            cudaGetErrorString(status)));
}

/* Open MPI, MPICH and MVAPICH come before Slurm, whose number is wrong under their launchers. */
static unsigned long local_rank(void) {
    static const char *const names[] = {"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID",
                                        "MV2_COMM_WORLD_LOCAL_RANK", "SLURM_LOCALID"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *value = getenv(names[i]);
        if (value) return strtoul(value, NULL, 10);
    }
    return 0;
}

static cudaError_t choose_device(void) {
    int count = 0;
    cudaError_t status = cudaGetDeviceCount(&count);
    if (status != cudaSuccess) return status;
    return count ? cudaSetDevice((int)(local_rank() % (unsigned)count)) : cudaErrorNoDevice;
}

/* Slurm names the GPUs that it grants. A job that has none may still see those of other jobs. */
bool gpu_is_offered(void) {
    const char *granted = getenv("CUDA_VISIBLE_DEVICES");
    bool may_use = granted ? *granted : !getenv("SLURM_JOB_ID");
    return may_use && access("/dev/nvidiactl", R_OK | W_OK) == 0;
}

bool gpu_open(forage_error *error) {
    struct cudaFuncAttributes attributes;
    size_t free_bytes = 0, all_bytes = 0;
    cudaError_t status = choose_device();
    if (status == cudaSuccess) status = cudaFuncGetAttributes(&attributes, gpu_probe());
    if (status == cudaSuccess) status = cudaMemGetInfo(&free_bytes, &all_bytes);
    if (status == cudaSuccess && free_bytes < LEAST_FREE_BYTES) status = cudaErrorMemoryAllocation;
    if (status == cudaSuccess) return true;
    return bad_input(error, "--backend cuda: no GPU can be used here (%s); use --backend auto",
                     status == cudaErrorInsufficientDriver
                         ? "the NVIDIA driver is missing, or too old for this build"
                         : cudaGetErrorString(status));
}

void gpu_enter(void) { check(choose_device()); }

void *gpu_reserve(GpuBuffer *buffer, size_t size) {
    if (size > buffer->size) {
        gpu_release(buffer);
        check(cudaMalloc(&buffer->memory, size));
        buffer->size = size;
    }
    return buffer->memory;
}

void *gpu_zeroed(GpuBuffer *buffer, size_t size) {
    check(cudaMemset(gpu_reserve(buffer, size), 0, size));
    return buffer->memory;
}

void *gpu_upload(GpuBuffer *buffer, const void *from, size_t size) {
    check(cudaMemcpy(gpu_reserve(buffer, size), from, size, cudaMemcpyHostToDevice));
    return buffer->memory;
}

static size_t attribute(enum cudaDeviceAttr which) {
    int device = 0, value = 0;
    check(cudaGetDevice(&device));
    check(cudaDeviceGetAttribute(&value, which, device));
    return (size_t)value;
}

static GpuGrid filled(GpuGrid grid) {
    int blocks = 0;
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, grid.kernel, grid.threads,
                                                        grid.shared_bytes));
    grid.blocks = attribute(cudaDevAttrMultiProcessorCount) * (size_t)blocks;
    return grid;
}

GpuGrid gpu_grid(const void *in_shared_memory, const void *in_scratch, int threads, size_t bytes) {
    struct cudaFuncAttributes kernel;
    check(cudaFuncGetAttributes(&kernel, in_shared_memory));
    size_t most = attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin) - kernel.sharedSizeBytes;
    if (bytes <= most) {
        check(cudaFuncSetAttribute(in_shared_memory, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                   (int)most));
        return filled((GpuGrid){in_shared_memory, threads, .shared_bytes = bytes});
    }
    GpuGrid grid = filled((GpuGrid){in_scratch, threads, .scratch_bytes = bytes});
    size_t free_bytes = 0, all_bytes = 0;
    check(cudaMemGetInfo(&free_bytes, &all_bytes));
    grid.blocks = min_size(grid.blocks, divide_up(free_bytes / SCRATCH_ONE_IN, bytes));
    return grid;
}

void *gpu_scratch(GpuBuffer *buffer, const GpuGrid *grid) {
    return gpu_reserve(buffer, grid->blocks * grid->scratch_bytes);
}

void gpu_launch(const GpuGrid *grid, size_t blocks, void *argument) {
    check(cudaLaunchKernel(grid->kernel, (dim3){(unsigned)min_size(blocks, grid->blocks), 1, 1},
                           (dim3){(unsigned)grid->threads, 1, 1}, &argument, grid->shared_bytes,
                           0));
}

void gpu_download(const GpuBuffer *buffer, void *to, size_t size) {
    check(cudaMemcpy(to, buffer->memory, size, cudaMemcpyDeviceToHost));
}

void gpu_release(GpuBuffer *buffer) {
    if (buffer->memory) check(cudaFree(buffer->memory));
    *buffer = (GpuBuffer){0};
}
