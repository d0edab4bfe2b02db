/* The live page and the workbench. */
#ifndef VIEW_SERVE_SITE_H
#define VIEW_SERVE_SITE_H

#include "setup/context.h"

/* Prints the address, and serves the folder or, without one, the world of `settings`, until the
 * process is told to stop. */
bool serve_site(const Context *context, const char *folder, json_t *settings, const char *program,
                int port, forage_error *error);

#endif
