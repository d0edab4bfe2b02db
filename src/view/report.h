/* A folder's page with its replays, as a file that needs nothing else. */
#ifndef VIEW_REPORT_H
#define VIEW_REPORT_H

#include "view/subject.h"

/* A costly world gets replays only if `always_play`. */
bool write_report(const Subject *subject, const char *path, bool always_play, forage_error *error);

#endif
