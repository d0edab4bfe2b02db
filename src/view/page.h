/* The one HTML page, which holds its styles, its scripts and its data. */
#ifndef VIEW_PAGE_H
#define VIEW_PAGE_H

#include <jansson.h>

/* The files of page/, which the build embeds. The last row's name is NULL. */
typedef struct {
    const char *name, *text;
} PageFile;
extern const PageFile page_files[];

/* JSON in which no text can end a script element. The caller frees the results of both. */
char *page_json(const json_t *data);
char *page_html(const json_t *data);

#endif
