/* A game's own settings. One table row gives a flag, its range check, its --help line, its key in
 * settings.json and an axis for sweeps. */
#ifndef FORAGE_SETTINGS_H
#define FORAGE_SETTINGS_H

#include <forage/error.h>
#include <stddef.h>
#include <stdint.h>

FORAGE_BEGIN

typedef enum {
    FORAGE_INTEGER,  /* min to max */
    FORAGE_REAL,     /* min to max */
    FORAGE_CHOICE,   /* one of `choices` */
    FORAGE_FILE,     /* one of `choices`, or a text file, which a run stores by content */
    FORAGE_GENOME,   /* one of `choices`, or a run folder, a file or a genome, stored likewise */
    FORAGE_TEXT,     /* anything */
    FORAGE_SWITCH,   /* a flag without a value */
    FORAGE_DURATION, /* seconds or H:MM:SS; read as a real */
    FORAGE_BYTES     /* a number with K, M, G or T; read as a real */
} forage_setting_type;

/* A table ends with a row whose name is NULL. */
typedef struct {
    const char *name; /* without the dashes */
    forage_setting_type type;
    const char *fallback; /* the default as one would type it (space-separated if repeatable) */
    const char *help;
    double min, max;
    const char *const *choices; /* lower case, NULL-terminated */
    size_t repeats;             /* above 0: may be given up to that many times */
    /* It changes the kind of player and no rule, so scores under different values compare. */
    bool shapes_player;
} forage_setting;

/* Checked values by name. Opaque. */
typedef struct json_t forage_settings;

/* One value of a FORAGE_FILE or FORAGE_GENOME setting. The strings belong to the settings. */
typedef struct {
    const char *name;    /* as given */
    const char *content; /* UTF-8; NULL when `name` is one of the choices */
} forage_input;

/* These give 0 or NULL for a setting that has no value. */
FORAGE_API int64_t forage_settings_integer(const forage_settings *settings, const char *name);
FORAGE_API double forage_settings_real(const forage_settings *settings, const char *name);
FORAGE_API const char *forage_settings_text(const forage_settings *settings, const char *name);
FORAGE_API bool forage_settings_is(const forage_settings *settings, const char *name,
                                   const char *choice);
/* How many values the setting has: 0, 1, or more if it repeats. */
FORAGE_API size_t forage_settings_count(const forage_settings *settings, const char *name);
FORAGE_API forage_input forage_settings_input(const forage_settings *settings, const char *name,
                                              size_t index);

/* For forage_game.suggest: these set a value unless it has one already. */
FORAGE_API void forage_suggest(forage_settings *settings, const char *name, double value);
FORAGE_API void forage_suggest_choice(forage_settings *settings, const char *name,
                                      const char *choice);

FORAGE_END

#endif
