/* The one HTML page, which holds its styles, its scripts and its data. */
#ifndef VIEW_PAGE_H
#define VIEW_PAGE_H

#include "view/subject.h"

/* Made from page/ by the build: all before the data, and all after it. */
extern const char page_head[], page_tail[];

/* JSON in which no text can end a script element. The caller frees the results of both. */
char *page_json(const json_t *data);
char *page_html(const json_t *data);

/* The page of the subject's folder with its replays, as a file that needs nothing else. */
bool write_report(const Subject *subject, const char *path, forage_error *error);

#endif
