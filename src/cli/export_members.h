/* A run's genomes on stdout: CSV, or with the option "json" one object a line. */
#ifndef CLI_EXPORT_MEMBERS_H
#define CLI_EXPORT_MEMBERS_H

#include "setup/context.h"

/* Of the option "generation", or else the newest. */
bool export_population(const Context *context, const char *folder, forage_error *error);

bool export_front(const Context *context, const char *folder, forage_error *error);

#endif
