#include "cli/command.h"

#include <stdio.h>

static const char *plural(int count) { return count == 1 ? "" : "s"; }

static bool check(const Invocation *invocation, forage_error *error) {
    (void)error;
    int count;
    const Node *nodes = team_nodes(invocation->context.team, &count);
    for (const Node *node = nodes; node < nodes + count; node++)
        printf("%s: %d rank%s, %d thread%s, %d core%s\n", node->host, node->ranks,
               plural(node->ranks), node->threads, plural(node->threads), node->cores,
               plural(node->cores));
    return true;
}

const Command check_command = {.name = "check",
                               .operands = "",
                               .summary = "Show the ranks, threads and cores that a run would get",
                               .uses_ranks = true,
                               .run = check};
