/* AdaptIO on a GPU: hands a list's games to lanes/warp.h, and tallies what comes back. */
extern "C" {
#include "games/adaptio/kernel.h"
#include "games/gpu/gpu.h"
}
#include "games/adaptio/lanes/warp.h"

#include <forage/toolkit.h>
#include <stdlib.h>

enum {
    LAUNCH_TICKS = 600, /* for each thread; a stop waits for the launch in hand */
    MOST_WAVES = 4,
    BUSY_GAMES = 1 << 18,
    MAX_COPIES = 3 * MAX_MAPS * MAX_GROWTHS + 4
};

struct Task {
    uint64_t game;
    forage_rng rng;
    uint32_t players[SEATS]; /* in the list's */
};

struct Result {
    Seat seats[SEATS];
};

struct Launch {
    const World *world;
    Terrain terrain;
    Schedule schedule;
    AgentKind kinds[SEATS];
    const OctetWeights *weights; /* by player */
    const Task *tasks;
    size_t count;
    Result *results;
    uint32_t *scratch;
};

/* The host's side of a launch. */
struct Load {
    size_t count;
    Task *tasks;
    forage_tally **tallies;
    Result *results;
};

struct Workspace {
    Launch launch;
    GpuGrid grid;
    size_t load_size;
    Load loads[2]; /* one is tallied and refilled while the other plays */
    GpuBuffer copies[MAX_COPIES];
    size_t copy_count;
    GpuBuffer weights, tasks, results, scratch;
};

template <bool in_shared_memory>
static __global__ void __launch_bounds__(WARP) play_tasks(const Launch launch) {
    extern __shared__ uint32_t shared_memory[];
    Pack pack;
    pack.world = launch.world;
    pack.terrain = launch.terrain;
    open_pack(&pack, in_shared_memory ? shared_memory
                                      : launch.scratch + blockIdx.x * warp_words(&pack.terrain));
    for (size_t first = blockIdx.x * WARP; first < launch.count; first += gridDim.x * WARP) {
        /* Spare threads repeat the last game, since growth takes the whole warp. */
        const size_t index = min(first + threadIdx.x, launch.count - 1);
        const Task task = launch.tasks[index];
        const Deal deal = deal_game(task.rng);
        clear_pack(&pack);
        deal_lane(&pack, 0, task.game, &deal);
        UNROLLED_FOR (int i = 0; i < SEATS; i++) {
            pack.seats[i].kind = launch.kinds[i];
            seat_octet(&pack.seats[i], 0, &launch.weights[task.players[i]]);
        }
        play_pack(&pack, launch.schedule);
        if (index == first + threadIdx.x) read_lane(&pack, 0, launch.results[index].seats);
    }
}

/* Points `array` at a copy on the GPU that lasts as long as the workspace. */
template <typename T> static void move_to_gpu(Workspace *workspace, T *&array, size_t count) {
    array = count ? (T *)gpu_upload(&workspace->copies[workspace->copy_count++], array,
                                    count * sizeof(T))
                  : NULL;
}

static void upload_world(Workspace *workspace, const World *world) {
    AUTO_FREE World *copy = (World *)allocate(1, sizeof *copy);
    *copy = *world;
    for (size_t i = 0; i < copy->stage_count; i++) {
        Growth *growth = &copy->stages[i].growth;
        move_to_gpu(workspace, growth->likely, growth->words);
        move_to_gpu(workspace, growth->slots, growth->slot_count);
        move_to_gpu(workspace, growth->dart_limits, growth->dart_choices);
    }
    Launch *launch = &workspace->launch;
    *launch = {copy, world->terrain, world->schedule};
    Terrain *terrain = &launch->terrain;
    move_to_gpu(workspace, launch->world, 1);
    move_to_gpu(workspace, terrain->food, world->map_count * terrain->food_words);
    move_to_gpu(workspace, terrain->sites,
                world->map_count * terrain->side * terrain->side * SITE_WORDS);
    move_to_gpu(workspace, terrain->entries, SPAN * SPAN);
}

static void *open_cuda(const World *world) {
    Workspace *workspace = (Workspace *)allocate(1, sizeof *workspace);
    gpu_enter();
    upload_world(workspace, world);
    workspace->grid = gpu_grid((const void *)play_tasks<true>, (const void *)play_tasks<false>,
                               WARP, warp_words(&world->terrain) * sizeof(uint32_t));
    workspace->launch.scratch = (uint32_t *)gpu_scratch(&workspace->scratch, &workspace->grid);
    size_t size = workspace->grid.blocks * WARP *
                  min_size(divide_up(LAUNCH_TICKS, world->schedule.ticks), MOST_WAVES);
    workspace->load_size = size;
    for (Load &load : workspace->loads)
        load = {0, (Task *)reallocate(NULL, size, sizeof(Task)),
                (forage_tally **)reallocate(NULL, size, sizeof(forage_tally *)),
                (Result *)reallocate(NULL, size, sizeof(Result))};
    return workspace;
}

/* Every game of the list has the same agent in each seat. */
static void upload_players(Workspace *workspace, const GameList *list) {
    AUTO_FREE OctetWeights *weights = (OctetWeights *)allocate(list->player_count, sizeof *weights);
    for (size_t i = 0; i < list->player_count; i++)
        if (list->players[i].agent->kind == KIND_OCTET)
            weights[i] = *(const OctetWeights *)list->players[i].prepared;
    workspace->launch.weights = (const OctetWeights *)gpu_upload(
        &workspace->weights, weights, list->player_count * sizeof *weights);
    const Seating seating = list->seating(list, 0);
    for (int i = 0; i < SEATS; i++) workspace->launch.kinds[i] = seating.players[i]->agent->kind;
}

static void fill(Load *load, const GameList *list, size_t first, size_t most) {
    load->count = min_size(list_size(list) - first, most);
    for (size_t i = 0; i < load->count; i++) {
        const Seating seating = list->seating(list, first + i);
        Task *task = &load->tasks[i];
        task->game = seating.game;
        task->rng = i && task[-1].game == task->game
                        ? task[-1].rng
                        : forage_rng_open(list->batch->stream, task->game);
        for (int seat = 0; seat < SEATS; seat++)
            task->players[seat] = seating.players[seat] - list->players;
        load->tallies[i] = seating.tally;
    }
}

static void start(Workspace *workspace, const Load *load) {
    Launch *launch = &workspace->launch;
    launch->count = load->count;
    launch->tasks =
        (const Task *)gpu_upload(&workspace->tasks, load->tasks, load->count * sizeof(Task));
    launch->results = (Result *)gpu_reserve(&workspace->results, load->count * sizeof(Result));
    gpu_launch(&workspace->grid, divide_up(load->count, WARP), launch);
}

static void tally(const Load *load, const GameList *list) {
    for (size_t i = 0; i < load->count; i++) list->tally(load->results[i].seats, load->tallies[i]);
}

static void play_cuda(void *state, const GameList *list) {
    Workspace *workspace = (Workspace *)state;
    if (!list_size(list)) return;
    gpu_enter();
    upload_players(workspace, list);
    Load *playing = &workspace->loads[0], *other = &workspace->loads[1];
    other->count = 0;
    fill(playing, list, 0, workspace->load_size);
    for (size_t given = playing->count; playing->count; given += playing->count) {
        if (forage_batch_stopped(list->batch)) return;
        start(workspace, playing);
        tally(other, list);
        fill(other, list, given, workspace->load_size);
        gpu_download(&workspace->results, playing->results, playing->count * sizeof(Result));
        Load *played = playing;
        playing = other, other = played;
    }
    tally(other, list);
}

static void close_cuda(void *state) {
    Workspace *workspace = (Workspace *)state;
    for (GpuBuffer &copy : workspace->copies) gpu_release(&copy);
    for (Load &load : workspace->loads) free(load.tasks), free(load.tallies), free(load.results);
    gpu_release(&workspace->weights);
    gpu_release(&workspace->tasks);
    gpu_release(&workspace->results);
    gpu_release(&workspace->scratch);
    free(workspace);
}

const Kernel adaptio_kernel_cuda = {BUSY_GAMES, open_cuda, close_cuda, play_cuda};
