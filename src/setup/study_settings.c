#include "setup/study_settings.h"

#include "base/settings.h"

#include <string.h>

static const char *value_of(const Setup *setup, const char *name) {
    const char *value = setting_find(setup->game->settings, name)
                            ? NULL
                            : forage_settings_text(setup->settings, name);
    return value ? value : "auto";
}

Noise noise_setting(const Setup *setup) {
    const char *value = value_of(setup, "noise");
    return !strcmp(value, "yes") ? NOISE_YES : !strcmp(value, "no") ? NOISE_NO : NOISE_UNKNOWN;
}

bool order_setting(const Setup *setup, const char *choice) {
    return !strcmp(value_of(setup, "order"), choice);
}
