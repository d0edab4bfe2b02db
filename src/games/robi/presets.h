/* The search settings that suit Robi. */
#ifndef ROBI_PRESETS_H
#define ROBI_PRESETS_H

#include <forage/settings.h>

void robi_suggest(forage_settings *settings);

#endif
