/* Where a report may be written, and who may then read it. */
#ifndef VIEW_DESTINATION_H
#define VIEW_DESTINATION_H

#include <forage/error.h>

/* Refuses a path at which a page could destroy, or later be taken for, anything but a page. */
bool check_destination(const char *path, forage_error *error);

/* Writes a page about `folder`, closed to whoever cannot read that. It changes the umask for a
 * moment, so no other thread may be making files. */
bool write_page_about(const char *folder, const char *path, const char *html, forage_error *error);

#endif
