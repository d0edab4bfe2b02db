/* Checking values against a table of settings. Settings are a JSON object by name, in which the
 * key "inputs" maps each file or genome that they name to its content. */
#ifndef BASE_SETTINGS_H
#define BASE_SETTINGS_H

#include <forage/settings.h>
#include <jansson.h>

#define INPUTS_KEY "inputs"

/* Names match in any letter case, and with _ for -. */
bool setting_is_named(const forage_setting *setting, const char *name);
const forage_setting *setting_find(const forage_setting *table, const char *name);

/* Turns typed text or a JSON value into the setting's own type, within its range (an array if it
 * repeats). Returns a new reference, or NULL. */
json_t *setting_check(const forage_setting *setting, const json_t *given, forage_error *error);

/* Checks, in place, each value that the table has a row for, and fills in the fallbacks. */
bool settings_complete(const forage_setting *table, json_t *settings, forage_error *error);

/* A value as one would type it, items separated by spaces. The caller frees the result. */
char *setting_text(const json_t *value);

/* The `index`th value of a setting, whether or not it repeats. */
json_t *settings_item(const json_t *settings, const char *name, size_t index);

#endif
