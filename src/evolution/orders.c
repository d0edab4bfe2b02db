#include "evolution/orders.h"

#include "base/json.h"
#include "base/settings.h"
#include "setup/settings.h"

#include <forage/toolkit.h>

void send_order(const Context *context, const char *kind, json_t *details) {
    json_auto_t *order =
        json_pack("{ss so? sO?}", "kind", kind, "details", details, "options", context->options);
    if (team_size(context->team) == 1) return;
    AUTO_FREE char *text = json_line(order);
    free(team_broadcast(context->team, text));
}

/* Only the root reads what --reuse took, which may be many megabytes. */
static json_t *settings_for_players(json_t *settings) {
    json_t *copy = json_copy(settings), *inputs = json_copy(json_object_get(settings, INPUTS_KEY));
    for (size_t i = 0; i < forage_settings_count(settings, REUSE_KEY); i++) {
        AUTO_FREE char *key =
            input_key(REUSE_KEY, json_string_value(settings_item(settings, REUSE_KEY, i)));
        json_object_del(inputs, key);
    }
    json_object_set_new(copy, INPUTS_KEY, inputs);
    return copy;
}

Evaluator *order_play(const Context *context, const Setup *setup, forage_error *error) {
    send_order(context, "play", settings_for_players(setup->settings));
    if (!team_agree(context->team, true, error)) return NULL;
    return evaluator_open(context->team, setup->game, &setup->world, context_threads(context));
}

static void play(const Context *context, json_t *settings) {
    Setup setup;
    forage_error error;
    if (team_agree(context->team, setup_reopen(context, settings, &setup, &error), &error))
        evaluator_serve(context->team, setup.game, &setup.world, context_threads(context));
    setup_close(&setup);
}

json_t *await_order(Games games, const Team *team) {
    for (;;) {
        AUTO_FREE char *text = team_broadcast(team, NULL);
        json_auto_t *order = json_parse(text, NULL);
        if (!order) fatal("out of memory while reading the root's order");
        Context context = {games, team, json_object_get(order, "options")};
        context_start_clock(&context);
        if (!forage_settings_is(order, "kind", "play")) return json_incref(order);
        play(&context, json_object_get(order, "details"));
    }
}
