/* A player's two operations, as training, the viewer and live play all call them. */
#ifndef ADAPTIO_PLAYER_H
#define ADAPTIO_PLAYER_H

#include "games/adaptio/agent.h"
#include "games/adaptio/octet.h"

/* What any agent but a KIND_OTHER keeps during a game. */
typedef union {
    OctetMemory octet;
    BotMemory bot;
} SmallMemory;

static inline void player_reset(const Player *player, void *memory, int side) {
    switch (player->agent->kind) {
    case KIND_OTHER: player->agent->reset(memory, side); break;
    case KIND_OCTET: octet_reset((OctetMemory *)memory); break;
    default: bot_reset((BotMemory *)memory);
    }
}

static inline Cell player_decide(const Player *player, void *memory, const Observation *seen,
                                 uint32_t luck) {
    AgentKind kind = player->agent->kind;
    switch (kind) {
    case KIND_OTHER: return player->agent->decide(player->prepared, memory, seen, luck);
    case KIND_OCTET:
        return octet_decide((const OctetWeights *)player->prepared, (OctetMemory *)memory, seen,
                            luck);
    case KIND_RANDOM: return random_step(luck);
    default: return bot_decide(kind == KIND_HUNTER, (BotMemory *)memory, seen, luck);
    }
}

#endif
