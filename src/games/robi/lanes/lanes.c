/* The vector kernel, compiled once for each instruction set. It decides which genome must play
 * which games (family.h), and queues those for the lanes (queue.h). */
#include "games/robi/kernel.h"
#include "games/robi/lanes/queue.h"

#include <forage/backend.h>

enum { COHORT = 384 }; /* genomes in hand at once: whole groups, at any width */
/* With fewer members, games or lanes in all, a leader costs more than it saves. */
enum { LEAST_MEMBERS = 5, LEAST_LED_GAMES = 6, LEAST_LED_LANES = 4 * GROUP_LANES };
enum { MAX_LEADERS = COHORT / LEAST_MEMBERS, NO_LEADER = MAX_LEADERS };

typedef struct {
    LaneQueue queue;
    size_t genome_count, leader_count;
    uint8_t leader_of[COHORT];
    uint8_t *policies; /* the genomes', and from COHORT on the leaders' */
    int32_t *scores;   /* by policy and game */
    uint8_t *met;      /* by leader, row of views and game */
    uint8_t every_game[SHEET_GAMES + LANES];
} Workspace;

static void *open_lanes(const RobiRules *rules) {
    Workspace *workspace = allocate(1, sizeof *workspace);
    LaneQueue *queue = &workspace->queue;
    const RobiLayout *layout = &queue->layout;
    queue->rules = *rules;
    robi_lay_out(rules, WIDE, &queue->layout);
    open_deal(&queue->deal, rules, layout);
    queue->group.brief = rules->steps <= MOST_STEPS;
    if (layout->kind == STRIPS)
        queue->group.boards = allocate(GROUP_LANES + 1, layout->board_bytes);
    workspace->policies = allocate(COHORT + MAX_LEADERS + 1, policy_bytes(layout));
    /* Most batches touch little of these two. */
    workspace->scores = reallocate(NULL, COHORT + MAX_LEADERS, DEAL_GAMES * sizeof(int32_t));
    workspace->met = reallocate(NULL, MAX_LEADERS, MAX_VIEW_ROWS * MAX_PITCH);
    for (int game = 0; game < SHEET_GAMES; game++) workspace->every_game[game] = (uint8_t)game;
    for (int v = 0; v < VECTORS; v++) /* an idle vector reads a policy too */
        queue->group.players[v].policies[0] = workspace->policies;
    return workspace;
}

static void close_lanes(void *opened) {
    Workspace *workspace = opened;
    close_deal(&workspace->queue.deal);
    free(workspace->queue.group.boards);
    free(workspace->policies);
    free(workspace->scores);
    free(workspace->met);
    free(workspace);
}

INLINE uint8_t *policy_of(const Workspace *workspace, size_t number) {
    return workspace->policies + number * policy_bytes(&workspace->queue.layout);
}

INLINE Contender entrant_of(const Workspace *workspace, size_t number, size_t sheet) {
    return (Contender){policy_of(workspace, number),
                       workspace->scores + number * workspace->queue.deal.games + sheet};
}

INLINE Contender leader_of(const Workspace *workspace, size_t leader, size_t sheet) {
    const LaneQueue *queue = &workspace->queue;
    const size_t rows = (size_t)queue->layout.states * view_rows(&queue->layout);
    Contender entrant = entrant_of(workspace, COHORT + leader, sheet);
    entrant.met = workspace->met + leader * rows * queue->deal.pitch + sheet;
    return entrant;
}

static void elect_leaders(Workspace *workspace) {
    const size_t count = workspace->genome_count, games = workspace->queue.deal.games;
    memset(workspace->leader_of, NO_LEADER, count);
    workspace->leader_count = 0;
    if (games < LEAST_LED_GAMES || count * games < LEAST_LED_LANES) return;
    for (size_t first = 0, members; first < count; first += members) {
        members = elect_leader(&workspace->queue.layout, policy_of(workspace, first), count - first,
                               policy_of(workspace, COHORT + workspace->leader_count));
        if (members >= LEAST_MEMBERS)
            memset(workspace->leader_of + first, (int)workspace->leader_count++, members);
    }
}

/* Leaders go first, so that they are done when their families follow. */
static void queue_whole_sheet(Workspace *workspace, size_t sheet, size_t games) {
    LaneQueue *queue = &workspace->queue;
    for (size_t i = 0; i < workspace->leader_count; i++)
        enqueue(queue, leader_of(workspace, i, sheet), sheet, workspace->every_game, games);
    for (size_t i = 0; i < workspace->genome_count; i++)
        if (workspace->leader_of[i] == NO_LEADER)
            enqueue(queue, entrant_of(workspace, i, sheet), sheet, workspace->every_game, games);
}

static void queue_departures(Workspace *workspace, size_t sheet, size_t games) {
    LaneQueue *queue = &workspace->queue;
    for (size_t i = 0; i < workspace->genome_count && !queue->stopped; i++) {
        if (workspace->leader_of[i] == NO_LEADER) continue;
        const Contender member = entrant_of(workspace, i, sheet),
                        leader = leader_of(workspace, workspace->leader_of[i], sheet);
        uint8_t views[MAX_VIEW_ROWS], list[SHEET_GAMES + LANES];
        compare_policies(&queue->layout, member.policy, leader.policy, views);
        memcpy(member.scores, leader.scores, games * sizeof *member.scores);
        enqueue(queue, member, sheet, list,
                games_that_met(&queue->layout, leader.met, queue->deal.pitch, views, games, list));
    }
}

/* Plays the games that are dealt. */
static void play_cohort(Workspace *workspace, const uint8_t *genomes, size_t count,
                        forage_tally *tallies) {
    LaneQueue *queue = &workspace->queue;
    const size_t length = (size_t)robi_length(&queue->rules), games = queue->deal.games;
    workspace->genome_count = count;
    compile_policies(&queue->layout, genomes, length, count, workspace->policies);
    elect_leaders(workspace);
    for (size_t sheet = 0; sheet < games; sheet += SHEET_GAMES)
        queue_whole_sheet(workspace, sheet, min_size(games - sheet, SHEET_GAMES));
    if (queue->group.watched) play_queue(queue);
    for (size_t sheet = 0; workspace->leader_count && sheet < games; sheet += SHEET_GAMES)
        queue_departures(workspace, sheet, min_size(games - sheet, SHEET_GAMES));
    play_queue(queue);
    if (!queue->stopped) add_scores(&queue->rules, workspace->scores, count, games, tallies);
}

static void play_lanes(void *opened, const forage_batch *batch, forage_tally *tallies) {
    Workspace *workspace = opened;
    LaneQueue *queue = &workspace->queue;
    const uint8_t *genomes = batch->genomes;
    const size_t length = (size_t)robi_length(&queue->rules);
    queue->batch = batch;
    queue->stopped = false;
    for (size_t dealt = 0; dealt < batch->game_count && !queue->stopped; dealt += DEAL_GAMES) {
        size_t games = min_size(batch->game_count - dealt, DEAL_GAMES);
        deal_games(&queue->deal, &queue->rules, &queue->layout, batch->stream,
                   batch->first_game + dealt, games);
        for (size_t i = 0; i < batch->genome_count && !queue->stopped; i += COHORT)
            play_cohort(workspace, genomes + i * length, min_size(batch->genome_count - i, COHORT),
                        tallies + i);
    }
}

const RobiKernel FOR_THIS_ISA(robi_kernel) = {GROUP_LANES, open_lanes, play_lanes, close_lanes};
