/* The live page and the workbench. */
#ifndef VIEW_SERVE_SITE_H
#define VIEW_SERVE_SITE_H

#include "view/subject.h"

/* Prints the address, and serves until the process is told to stop. */
bool serve_site(const Context *context, const Subject *subject, int port, forage_error *error);

#endif
