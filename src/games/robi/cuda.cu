/* Robi on a GPU: each thread plays whole games, on the boards of rules.h. */
extern "C" {
#include "games/gpu/gpu.h"
#include "games/robi/genomes.h"
#include "games/robi/kernel.h"
}

#include <forage/toolkit.h>
#include <stdlib.h>

enum {
    THREADS = ROBI_CELL_SPACING,
    EFFECTS = ROBI_GENES * ROBI_ACTIONS,
    BUSY_GAMES = 1 << 20,
    LAUNCH_GAMES = 1 << 22,
    LAUNCH_GENOMES = 1 << 16, /* which bounds the memory that they take */
    TASKS_PER_THREAD = 32     /* so that the last to finish holds up little */
};

/* What an action does in a situation. Looking that up takes half as long as working it out. */
struct Effect {
    unsigned cell_left : 8;
    int cells_moved : 8;
    unsigned rounds : 2;
    int points : 14;
};

/* Integers, so that the order of the atomic additions does not matter. */
struct Sums {
    unsigned long long scores, squares;
};

/* A task is every `spread`th game of one genome. Neighbouring threads take neighbouring games. */
struct Launch {
    RobiRules rules;
    const Effect *effects;
    const uint8_t *genomes;
    const forage_rng *blocks;
    unsigned first_seat, games, spread;
    size_t tasks;
    uint8_t *boards;
    Sums *sums;
};

struct Workspace {
    Launch launch;
    GpuGrid grid;
    GpuBuffer effects, genomes, blocks, boards, sums;
};

/* Of the boards of a block of threads. */
FORAGE_INLINE size_t board_bytes(const RobiRules *rules) {
    return ROBI_BOARD_CELLS(robi_stride(rules->width), rules->height) * THREADS;
}

static Effect effect_of(RobiRules rules, RobiSituation seen, RobiAction action) {
    uint8_t cells[(2 * ROBI_MAX_STRIDE + 2) * ROBI_CELL_SPACING], genome[ROBI_GENES];
    RobiGame game = {rules};
    game.rules.states = 1;
    game.stride = robi_stride(rules.width);
    game.cells = cells;
    const int at = game.at = robi_index(&game, 0, 0);
    cells[robi_index(&game, 0, -1)] = seen.up, cells[robi_index(&game, 0, 1)] = seen.down;
    cells[robi_index(&game, -1, 0)] = seen.left, cells[robi_index(&game, 1, 0)] = seen.right;
    cells[at] = seen.here;
    genome[robi_gene_of(seen)] = action;
    robi_step(&game, genome);
    return {cells[at], (game.at - at) / ROBI_CELL_SPACING, game.round, game.score};
}

template <bool has_memory>
static __device__ void play_game(RobiGame *game, const uint8_t *genome, const Effect *effects) {
#pragma unroll 4
    for (int step = 0; step < game->rules.steps; step++) {
        const unsigned situation = robi_gene_of(robi_look(game));
        const unsigned gene = (has_memory ? game->state * ROBI_GENES : 0) + situation;
        unsigned action = __ldg(genome + gene);
        if (has_memory) game->state = __ldg(genome + robi_action_genes(&game->rules) + gene);
        if (__builtin_expect(action == ROBI_RANDOM, 0))
            action = ROBI_UP + robi_draw(game->chance, game->round);
        const Effect effect = effects[situation * ROBI_ACTIONS + action];
        game->cells[game->at] = effect.cell_left;
        game->at += effect.cells_moved * ROBI_CELL_SPACING;
        game->round += effect.rounds;
        game->score += effect.points;
    }
}

template <bool in_shared_memory>
static __global__ void __launch_bounds__(THREADS, 8) play_tasks(const Launch launch) {
    extern __shared__ uint8_t shared_boards[];
    __shared__ Effect effects[EFFECTS];
    for (int i = threadIdx.x; i < EFFECTS; i += THREADS) effects[i] = launch.effects[i];
    __syncthreads();
    const RobiRules rules = launch.rules;
    RobiGame game;
    /* Each thread of a warp has a memory bank to itself, wherever its robot is. */
    game.cells =
        (in_shared_memory ? shared_boards : launch.boards + blockIdx.x * board_bytes(&rules)) +
        threadIdx.x % 32 * 4 + threadIdx.x / 32;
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
            if (rules.states > 1) play_game<true>(&game, digits, effects);
            else play_game<false>(&game, digits, effects);
            scores += game.score;
            squares += (long long)game.score * game.score;
        }
        atomicAdd(&launch.sums[genome].scores, (unsigned long long)scores);
        atomicAdd(&launch.sums[genome].squares, squares);
    }
}

static void start(const GpuGrid *grid, Launch launch, size_t genome_count) {
    launch.spread =
        min_size(launch.games, divide_up(grid->blocks * TASKS_PER_THREAD, genome_count) * THREADS);
    launch.tasks = genome_count * launch.spread;
    gpu_launch(grid, divide_up(launch.tasks, THREADS), &launch);
}

static const forage_rng *upload_blocks(Workspace *workspace, forage_stream stream,
                                       uint64_t first_game, size_t games) {
    size_t count = divide_up(first_game % ROBI_BLOCK + games, ROBI_BLOCK);
    AUTO_FREE forage_rng *blocks = (forage_rng *)allocate(count, sizeof *blocks);
    for (size_t i = 0; i < count; i++)
        blocks[i] = robi_chance(stream, first_game + i * ROBI_BLOCK).block;
    return (const forage_rng *)gpu_upload(&workspace->blocks, blocks, count * sizeof *blocks);
}

static void play_some(Workspace *workspace, const forage_batch *batch, const uint8_t *genomes,
                      size_t count, forage_tally *tallies) {
    AUTO_FREE Sums *sums = (Sums *)allocate(count, sizeof *sums);
    Launch launch = workspace->launch;
    launch.genomes = (const uint8_t *)gpu_upload(&workspace->genomes, genomes,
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
        start(&workspace->grid, launch, count);
        gpu_download(&workspace->sums, sums, count * sizeof *sums);
        for (size_t i = 0; i < count; i++) {
            tallies[i].sum += (double)(long long)sums[i].scores;
            tallies[i].squares += (double)sums[i].squares;
        }
    }
}

static void play_cuda(void *opened, const forage_batch *batch, forage_tally *tallies) {
    Workspace *workspace = (Workspace *)opened;
    const size_t length = robi_length(&workspace->launch.rules);
    gpu_enter();
    for (size_t i = 0; i < batch->genome_count; i += LAUNCH_GENOMES)
        play_some(workspace, batch, (const uint8_t *)batch->genomes + i * length,
                  min_size(batch->genome_count - i, LAUNCH_GENOMES), tallies + i);
}

static void *open_cuda(const RobiRules *rules) {
    Workspace *workspace = (Workspace *)allocate(1, sizeof *workspace);
    Effect effects[EFFECTS];
    for (int i = 0; i < EFFECTS; i++)
        effects[i] =
            effect_of(*rules, robi_situation_of(i / ROBI_ACTIONS), (RobiAction)(i % ROBI_ACTIONS));
    gpu_enter();
    workspace->grid = gpu_grid((const void *)play_tasks<true>, (const void *)play_tasks<false>,
                               THREADS, board_bytes(rules));
    workspace->launch = {*rules,
                         (const Effect *)gpu_upload(&workspace->effects, effects, sizeof effects)};
    workspace->launch.boards = (uint8_t *)gpu_scratch(&workspace->boards, &workspace->grid);
    return workspace;
}

static void close_cuda(void *opened) {
    Workspace *workspace = (Workspace *)opened;
    gpu_release(&workspace->effects);
    gpu_release(&workspace->genomes);
    gpu_release(&workspace->blocks);
    gpu_release(&workspace->boards);
    gpu_release(&workspace->sums);
    free(workspace);
}

const RobiKernel robi_kernel_cuda = {BUSY_GAMES, open_cuda, play_cuda, close_cuda};
