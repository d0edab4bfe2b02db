/* Every agent and bot, by name and by number, and the players made of them. */
#ifndef ADAPTIO_AGENTS_H
#define ADAPTIO_AGENTS_H

#include "games/adaptio/agent.h"

/* NULL-terminated. The opponents are the bots and the dummy. */
extern const char *const agent_names[], *const bot_names[], *const opponent_names[];

/* Any of the above; NULL for another name. */
const Agent *agent_named(const char *name);

/* A small number for each of those, by which it travels between ranks. */
unsigned agent_number(const Agent *agent);
const Agent *agent_numbered(unsigned number);

/* A bot needs no genes. */
Player player_open(const Agent *agent, const double *genes);
void player_close(Player *player);
/* Also frees the array. */
void roster_close(Player *players, size_t count);

/* Memory for games on boards up to that side, which also serves any bot. The caller frees it. */
void *agent_memory(const Agent *agent, int side);
void *any_agent_memory(int side);

#endif
