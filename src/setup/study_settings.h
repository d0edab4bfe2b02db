/* --noise and --order. Both are left out of the settings while they are `auto`. A game that has a
 * setting of either name keeps it for its own use. */
#ifndef SETUP_STUDY_SETTINGS_H
#define SETUP_STUDY_SETTINGS_H

#include "setup/setup.h"

Noise noise_setting(const Setup *setup);
/* Whether --order is that. */
bool order_setting(const Setup *setup, const char *choice);

#endif
