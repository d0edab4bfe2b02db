/* An HTTP server for one person's browser, on 127.0.0.1. It serves no files. */
#ifndef VIEW_SERVE_HTTP_H
#define VIEW_SERVE_HTTP_H

#include <forage/error.h>
#include <jansson.h>

enum { MAX_REQUEST_BYTES = 256 << 10 };

/* A table ends with a row whose path is NULL. */
typedef struct {
    const char *method, *path, *type;
    /* Returns the body, which the server frees, or NULL. `request` is a POST's JSON object, with
     * the address's arguments added as text. */
    char *(*answer)(void *context, json_t *request, forage_error *error);
} Route;

typedef struct Server Server;

/* Answers each connection on a thread of its own. Port 0 means any free one; *port is set to that
 * taken. */
Server *server_start(int *port, const Route *routes, void *context, forage_error *error);
void server_stop(Server *server);

/* Every request must carry it, as ?token=. */
const char *server_token(const Server *server);

#endif
