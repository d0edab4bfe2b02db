#include "view/serve/http.h"

Server *server_start(int *port, const Route *routes, void *context, forage_error *error) {
    (void)port, (void)routes, (void)context;
    forage_error_set(error, FORAGE_FAILED,
                     "serve was not built, since libmicrohttpd was not found; install it and build "
                     "again, or use report");
    return NULL;
}

const char *server_token(const Server *server) {
    (void)server;
    return "";
}

void server_stop(Server *server) { (void)server; }
