/* Robi on a GPU: each thread plays whole games by rules.h. */
extern "C" {
#include "games/gpu/gpu.h"
#include "games/robi/kernel.h"
}

#include <forage/toolkit.h>
#include <stdlib.h>

enum {
    THREADS = ROBI_CELL_SPACING,
    MAX_SHARED_BYTES = 48 << 10, /* larger boards live in the GPU's main memory */
    LAUNCH_GAMES = 1 << 18,
    TASKS_PER_THREAD = 32 /* so that the last to finish holds up little */
};

/* Integers, so that the order of the atomic additions does not matter. */
struct Sums {
    unsigned long long scores, squares;
};

/* A task is every `spread`th game of one genome. Neighbouring threads take neighbouring games. */
struct Launch {
    RobiRules rules;
    const uint8_t *genomes;
    const forage_rng *blocks;
    unsigned first_seat, games, spread;
    size_t tasks, board_bytes; /* the boards of a block of threads */
    uint8_t *boards;
    Sums *sums;
};

struct Workspace {
    RobiRules rules;
    GpuBuffer genomes, blocks, boards, sums;
};

template <bool in_shared_memory>
static __global__ void __launch_bounds__(THREADS, 8) play_tasks(Launch launch) {
    extern __shared__ uint8_t shared_boards[];
    RobiGame game;
    /* Each thread of a warp has a memory bank to itself, wherever its robot is. */
    game.cells =
        (in_shared_memory ? shared_boards : launch.boards + blockIdx.x * launch.board_bytes) +
        threadIdx.x % 32 * 4 + threadIdx.x / 32;
    const RobiRules rules = launch.rules;
    for (size_t task = (size_t)blockIdx.x * THREADS + threadIdx.x; task < launch.tasks;
         task += (size_t)gridDim.x * THREADS) {
        size_t genome = task / launch.spread;
        const uint8_t *digits = launch.genomes + genome * robi_length(&rules);
        long long scores = 0;
        unsigned long long squares = 0;
        for (unsigned number = task % launch.spread; number < launch.games;
             number += launch.spread) {
            unsigned seat = launch.first_seat + number;
            robi_begin(&game, &rules, {launch.blocks[seat / ROBI_BLOCK], seat % ROBI_BLOCK});
            while (!robi_over(&game)) robi_step(&game, digits);
            scores += game.score;
            squares += (long long)game.score * game.score;
        }
        atomicAdd(&launch.sums[genome].scores, (unsigned long long)scores);
        atomicAdd(&launch.sums[genome].squares, squares);
    }
}

static void run(Workspace *workspace, Launch launch, size_t genome_count) {
    const RobiRules *rules = &launch.rules;
    launch.board_bytes = ROBI_BOARD_CELLS(robi_stride(rules->width), rules->height) * THREADS;
    size_t shared_bytes = launch.board_bytes <= MAX_SHARED_BYTES ? launch.board_bytes : 0;
    void (*kernel)(Launch) = shared_bytes ? play_tasks<true> : play_tasks<false>;
    size_t blocks = gpu_resident_blocks((const void *)kernel, THREADS, shared_bytes);
    launch.spread =
        min_size(launch.games, divide_up(blocks * TASKS_PER_THREAD, genome_count) * THREADS);
    launch.tasks = genome_count * launch.spread;
    blocks = min_size(blocks, divide_up(launch.tasks, THREADS));
    if (!shared_bytes)
        launch.boards = (uint8_t *)gpu_reserve(&workspace->boards, blocks * launch.board_bytes);
    kernel<<<blocks, THREADS, shared_bytes>>>(launch);
    gpu_finish();
}

static const forage_rng *upload_blocks(Workspace *workspace, forage_stream stream,
                                       uint64_t first_game, size_t games) {
    size_t count = divide_up(first_game % ROBI_BLOCK + games, ROBI_BLOCK);
    AUTO_FREE forage_rng *blocks = (forage_rng *)allocate(count, sizeof *blocks);
    for (size_t i = 0; i < count; i++)
        blocks[i] = robi_chance(stream, first_game + i * ROBI_BLOCK).block;
    return (const forage_rng *)gpu_upload(&workspace->blocks, blocks, count * sizeof *blocks);
}

static void play_cuda(void *opened, const forage_batch *batch, forage_tally *tallies) {
    Workspace *workspace = (Workspace *)opened;
    size_t count = batch->genome_count;
    if (!count) return;
    AUTO_FREE Sums *sums = (Sums *)allocate(count, sizeof *sums);
    gpu_enter();
    Launch launch = {};
    launch.rules = workspace->rules;
    launch.genomes = (const uint8_t *)gpu_upload(&workspace->genomes, batch->genomes,
                                                 count * robi_length(&launch.rules));
    const uint64_t limit = robi_score_limit(&launch.rules); /* the squares must fit 64 bits */
    const size_t at_once = min_size(LAUNCH_GAMES, UINT64_MAX / (limit * limit));
    for (size_t played = 0; played < batch->game_count; played += at_once) {
        if (forage_batch_stopped(batch)) return;
        uint64_t first_game = batch->first_game + played;
        launch.first_seat = first_game % ROBI_BLOCK;
        launch.games = min_size(batch->game_count - played, at_once);
        launch.blocks = upload_blocks(workspace, batch->stream, first_game, launch.games);
        launch.sums = (Sums *)gpu_zeroed(&workspace->sums, count * sizeof *sums);
        run(workspace, launch, count);
        gpu_download(&workspace->sums, sums, count * sizeof *sums);
        for (size_t i = 0; i < count; i++) {
            tallies[i].sum += (double)(long long)sums[i].scores;
            tallies[i].squares += (double)sums[i].squares;
        }
    }
}

static void *open_cuda(const RobiRules *rules) {
    Workspace *workspace = (Workspace *)allocate(1, sizeof *workspace);
    workspace->rules = *rules;
    return workspace;
}

static void close_cuda(void *opened) {
    Workspace *workspace = (Workspace *)opened;
    gpu_release(&workspace->genomes);
    gpu_release(&workspace->blocks);
    gpu_release(&workspace->boards);
    gpu_release(&workspace->sums);
    free(workspace);
}

const RobiKernel robi_kernel_cuda = {SIZE_MAX, SIZE_MAX, open_cuda, play_cuda, close_cuda};
