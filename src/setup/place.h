/* The setting `in-place`, of a game that runs programs: its games share the working folder. */
#ifndef SETUP_PLACE_H
#define SETUP_PLACE_H

#include <jansson.h>
#include <stdbool.h>

#define IN_PLACE_KEY "in-place"
#define KEEP_CASES_KEY "keep-cases"

/* Whether the settings ask for something that needs a folder for each game. */
static inline bool asks_for_folders(const json_t *settings) {
    return json_object_get(settings, "case") || json_object_get(settings, "template") ||
           json_object_get(settings, "result");
}

#endif
