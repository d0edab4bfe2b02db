/* AdaptIO on a GPU: each thread plays whole games by match.h, in a copy of the world. */
extern "C" {
#include "games/adaptio/kernel.h"
#include "games/adaptio/match.h"
#include "games/gpu/gpu.h"
}

#include <forage/toolkit.h>
#include <stdlib.h>

enum {
    THREADS = 128,
    LAUNCH_TASKS = 1 << 20,
    MAX_SCRATCH_BYTES = 1 << 30, /* for the boards in play */
    MAX_COPIES = MAX_MAPS + 3 * MAX_MAPS * MAX_GROWTHS + 2 * (SEATS - 1) + 1
};

/* Task t is game t / genomes for genome t % genomes, so that neighbours share a deal. */
struct Launch {
    const World *world;
    const Agent *agent;
    OctetWeights *weights;
    const forage_rng *rngs; /* by game, from the first task's on */
    uint64_t first_game;
    size_t genomes, first_task, tasks;
    uint32_t *scratch; /* for each thread, a crop and then a board */
    size_t scratch_words;
    Seat (*results)[SEATS];
};

struct Workspace {
    const World *world, *world_copy;
    GpuBuffer copies[MAX_COPIES];
    size_t copy_count;
    GpuBuffer agent, weights, rngs, scratch, results;
};

static __global__ void __launch_bounds__(THREADS) play_tasks(Launch launch) {
    size_t thread = (size_t)blockIdx.x * THREADS + threadIdx.x;
    SmallMemory memories[SEATS];
    Match match;
    match.world = launch.world;
    match.crop = launch.scratch + thread * launch.scratch_words;
    match.arena.board.cells = (uint8_t *)(match.crop + crop_words(launch.world->largest_side));
    for (int i = 0; i < SEATS; i++) match.memories[i] = &memories[i];
    for (int i = 1; i < SEATS; i++) match.players[i] = launch.world->opponents[i - 1];
    for (size_t done = thread; done < launch.tasks; done += (size_t)gridDim.x * THREADS) {
        size_t task = launch.first_task + done, game = task / launch.genomes;
        match.players[0] = {launch.agent, &launch.weights[task % launch.genomes]};
        match_deal(&match, launch.first_game + game,
                   launch.rngs[game - launch.first_task / launch.genomes]);
        while (!match_is_over(&match)) match_tick(&match);
        for (int i = 0; i < SEATS; i++) launch.results[done][i] = match.arena.seats[i];
    }
}

/* Points `array` at a copy on the GPU that lasts as long as the workspace. */
template <typename T> static void move_to_gpu(Workspace *workspace, T *&array, size_t bytes) {
    array =
        bytes ? (T *)gpu_upload(&workspace->copies[workspace->copy_count++], array, bytes) : NULL;
}

static void *open_cuda(const World *world) {
    Workspace *workspace = (Workspace *)allocate(1, sizeof *workspace);
    AUTO_FREE World *copy = (World *)allocate(1, sizeof *copy);
    *copy = *world;
    gpu_enter();
    for (Board *map = copy->maps; map < copy->maps + copy->map_count; map++)
        move_to_gpu(workspace, map->cells, (size_t)map->side * map->side);
    for (size_t i = 0; i < copy->stage_count; i++) {
        Growth *growth = &copy->stages[i].growth;
        move_to_gpu(workspace, growth->likely, growth->words * sizeof *growth->likely);
        move_to_gpu(workspace, growth->slots, growth->slot_count * sizeof *growth->slots);
        move_to_gpu(workspace, growth->dart_limits,
                    growth->dart_choices * sizeof *growth->dart_limits);
    }
    for (Player &opponent : copy->opponents) {
        move_to_gpu(workspace, opponent.prepared, opponent.agent->prepared_bytes);
        move_to_gpu(workspace, opponent.agent, sizeof(Agent));
    }
    workspace->world = world;
    workspace->world_copy = copy;
    move_to_gpu(workspace, workspace->world_copy, sizeof(World));
    return workspace;
}

static void upload_players(Workspace *workspace, const Player *players, Launch *launch) {
    AUTO_FREE OctetWeights *weights = (OctetWeights *)allocate(launch->genomes, sizeof *weights);
    for (size_t i = 0; i < launch->genomes && players->agent->kind == KIND_OCTET; i++)
        weights[i] = *(const OctetWeights *)players[i].prepared;
    launch->agent = (const Agent *)gpu_upload(&workspace->agent, players->agent, sizeof(Agent));
    launch->weights =
        (OctetWeights *)gpu_upload(&workspace->weights, weights, launch->genomes * sizeof *weights);
}

static void upload_rngs(Workspace *workspace, forage_stream stream, Launch *launch) {
    size_t first = launch->first_task / launch->genomes;
    size_t count = divide_up(launch->first_task + launch->tasks, launch->genomes) - first;
    AUTO_FREE forage_rng *rngs = (forage_rng *)allocate(count, sizeof *rngs);
    for (size_t i = 0; i < count; i++)
        rngs[i] = forage_rng_open(stream, launch->first_game + first + i);
    launch->rngs = (const forage_rng *)gpu_upload(&workspace->rngs, rngs, count * sizeof *rngs);
}

static void run(Workspace *workspace, Launch launch, forage_tally *tallies) {
    int side = workspace->world->largest_side;
    launch.scratch_words = crop_words(side) + divide_up(side * side, sizeof(uint32_t));
    size_t block_bytes = THREADS * launch.scratch_words * sizeof(uint32_t);
    size_t blocks =
        min_size(gpu_resident_blocks((const void *)play_tasks, THREADS, 0),
                 min_size(divide_up(launch.tasks, THREADS), MAX_SCRATCH_BYTES / block_bytes));
    size_t result_bytes = launch.tasks * sizeof *launch.results;
    launch.scratch = (uint32_t *)gpu_reserve(&workspace->scratch, blocks * block_bytes);
    launch.results = (Seat(*)[SEATS])gpu_reserve(&workspace->results, result_bytes);
    play_tasks<<<blocks, THREADS>>>(launch);
    gpu_finish();
    AUTO_FREE Seat *results = (Seat *)allocate(result_bytes, 1);
    gpu_download(&workspace->results, results, result_bytes);
    for (size_t i = 0; i < launch.tasks; i++)
        tally_game(results + i * SEATS, &tallies[(launch.first_task + i) % launch.genomes]);
}

/* No seat is open here, so the GPU works out the seatings by itself. */
static void play_cuda(void *state, const GameList *list) {
    Workspace *workspace = (Workspace *)state;
    const forage_batch *batch = list->batch;
    size_t tasks = list_size(list);
    if (!tasks) return;
    Launch launch = {};
    launch.world = workspace->world_copy;
    launch.first_game = batch->first_game;
    launch.genomes = batch->genome_count;
    gpu_enter();
    upload_players(workspace, list->players, &launch);
    for (; launch.first_task < tasks; launch.first_task += LAUNCH_TASKS) {
        if (forage_batch_stopped(batch)) return;
        launch.tasks = min_size(tasks - launch.first_task, LAUNCH_TASKS);
        upload_rngs(workspace, batch->stream, &launch);
        run(workspace, launch, list->tallies);
    }
}

static void close_cuda(void *state) {
    Workspace *workspace = (Workspace *)state;
    for (GpuBuffer &copy : workspace->copies) gpu_release(&copy);
    gpu_release(&workspace->agent);
    gpu_release(&workspace->weights);
    gpu_release(&workspace->rngs);
    gpu_release(&workspace->scratch);
    gpu_release(&workspace->results);
    free(workspace);
}

const Kernel adaptio_kernel_cuda = {SIZE_MAX, open_cuda, close_cuda, play_cuda};
