#include "view/serve/http.h"

#include "base/json.h"
#include "base/text.h"

#include <arpa/inet.h>
#include <errno.h>
#include <forage/toolkit.h>
#include <microhttpd.h>
#include <string.h>
#include <unistd.h>

enum { MOST_CONNECTIONS = 64, IDLE_SECONDS = 30, TOKEN_DIGITS = 48 };
enum { HTTP_TOO_LARGE = 413 }; /* its name differs between versions of the library */

struct Server {
    struct MHD_Daemon *daemon;
    const Route *routes;
    void *context;
    char token[TOKEN_DIGITS + 1];
};

typedef struct MHD_Connection Connection;

typedef struct {
    const Route *route;
    size_t size, room;
    char body[];
} HttpRequest;

/* Takes over `body`. */
static enum MHD_Result respond(Connection *connection, unsigned status, const char *type,
                               char *body) {
    struct MHD_Response *response =
        MHD_create_response_from_buffer(strlen(body), body, MHD_RESPMEM_MUST_FREE);
    MHD_add_response_header(response, "Content-Type", type);
    MHD_add_response_header(response, "Cache-Control", "no-store");
    MHD_add_response_header(response, "X-Content-Type-Options", "nosniff");
    MHD_add_response_header(response, "X-Frame-Options", "DENY");
    MHD_add_response_header(response, "Referrer-Policy", "no-referrer");
    enum MHD_Result queued = MHD_queue_response(connection, status, response);
    MHD_destroy_response(response);
    return queued;
}

static const char *header(Connection *connection, const char *name) {
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

static enum MHD_Result refuse(Connection *connection, unsigned status, const char *reason) {
    const char *wanted = header(connection, "Accept");
    if (wanted && strstr(wanted, "text/html")) /* a person opened the address */
        return respond(connection, status, "text/plain; charset=utf-8", formatted("%s\n", reason));
    json_auto_t *body = json_pack("{so}", "error", json_label(reason));
    return respond(connection, status, "application/json", json_line(body));
}

/* Under any other name, a web site could have pointed its own at this machine. The port is free,
 * since ssh may forward one to another. */
static bool is_own_host(const char *host) {
    static const char *const names[] = {"127.0.0.1", "localhost", "[::1]", NULL};
    AUTO_FREE char *name = formatted("%s", host);
    char *colon = strrchr(name, ':');
    if (colon && strspn(colon + 1, "0123456789") == strlen(colon + 1)) *colon = '\0';
    return name_index(names, name) >= 0;
}

static bool is_from_own_page(Connection *connection) {
    const char *host = header(connection, "Host"), *origin = header(connection, "Origin");
    if (!host || !is_own_host(host)) return false;
    AUTO_FREE char *own_origin = formatted("http://%s", host);
    return !origin || !strcmp(origin, own_origin);
}

/* No cookie is used: a browser would hand it to any other user's server on this host. The time
 * taken does not tell how much of a guess was right. */
static bool has_token(const Server *server, Connection *connection) {
    const char *given = MHD_lookup_connection_value(connection, MHD_GET_ARGUMENT_KIND, "token");
    if (!given || strlen(given) != TOKEN_DIGITS) return false;
    int differences = 0;
    for (size_t i = 0; i < TOKEN_DIGITS; i++) differences |= given[i] ^ server->token[i];
    return !differences;
}

static void draw_token(char *token) {
    unsigned char bytes[TOKEN_DIGITS / 2];
    if (getentropy(bytes, sizeof bytes)) fatal("the system gives no random bytes for a token");
    for (size_t i = 0; i < sizeof bytes; i++) snprintf(token + 2 * i, 3, "%02x", bytes[i]);
}

/* Decides on the headers alone, before any of the body is read. */
static enum MHD_Result admit(const Server *server, Connection *connection, const char *method,
                             const char *path, void **request) {
    if (!is_from_own_page(connection))
        return refuse(connection, MHD_HTTP_FORBIDDEN, "only this server's own page may ask");
    if (!has_token(server, connection))
        return refuse(connection, MHD_HTTP_FORBIDDEN,
                      "open the whole address that serve printed; its token is new at each start");
    const Route *route = server->routes;
    while (route->path && (strcmp(route->path, path) != 0 || strcmp(route->method, method) != 0))
        route++;
    if (!route->path) return refuse(connection, MHD_HTTP_NOT_FOUND, "there is no such page");
    if (header(connection, "Transfer-Encoding"))
        return refuse(connection, MHD_HTTP_LENGTH_REQUIRED, "a request must state its length");
    const char *length = header(connection, "Content-Length");
    size_t size = length ? strtoull(length, NULL, 10) : 0;
    if (size > MAX_REQUEST_BYTES) {
        AUTO_FREE char *reason =
            formatted("that is more than the limit of %d KiB", MAX_REQUEST_BYTES >> 10);
        return refuse(connection, HTTP_TOO_LARGE, reason);
    }
    HttpRequest *admitted = allocate(1, sizeof *admitted + size);
    admitted->route = route;
    admitted->room = size;
    *request = admitted;
    return MHD_YES;
}

static enum MHD_Result add_argument(void *request, enum MHD_ValueKind kind, const char *name,
                                    const char *value) {
    (void)kind;
    json_object_set_new(request, name, json_string(value));
    return MHD_YES;
}

static enum MHD_Result answer(const Server *server, Connection *connection,
                              const HttpRequest *request) {
    const Route *route = request->route;
    json_auto_t *given = strcmp(route->method, "POST") != 0
                             ? json_object()
                             : json_loadb(request->body, request->size, 0, NULL);
    if (!json_is_object(given))
        return refuse(connection, MHD_HTTP_BAD_REQUEST, "the request must be one JSON object");
    MHD_get_connection_values(connection, MHD_GET_ARGUMENT_KIND, add_argument, given);
    forage_error error = {0};
    char *body = route->answer(server->context, given, &error);
    if (body) return respond(connection, MHD_HTTP_OK, route->type, body);
    return refuse(connection,
                  error.status == FORAGE_BAD_INPUT ? MHD_HTTP_BAD_REQUEST
                                                   : MHD_HTTP_INTERNAL_SERVER_ERROR,
                  error.message);
}

/* Called for the headers, for each piece of the body, and once more at its end. */
static enum MHD_Result receive(void *server, Connection *connection, const char *path,
                               const char *method, const char *version, const char *piece,
                               size_t *piece_size, void **state) {
    (void)version;
    HttpRequest *request = *state;
    if (!request) return admit(server, connection, method, path, state);
    if (!*piece_size) return answer(server, connection, request);
    if (*piece_size > request->room - request->size) return MHD_NO;
    memcpy(request->body + request->size, piece, *piece_size);
    request->size += *piece_size;
    *piece_size = 0;
    return MHD_YES;
}

static void forget(void *unused, Connection *connection, void **request,
                   enum MHD_RequestTerminationCode cause) {
    (void)unused, (void)connection, (void)cause;
    free(*request);
}

static int listen_on_loopback(int *port, forage_error *error) {
    struct sockaddr_in address = {AF_INET, htons((uint16_t)*port), {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0), yes = 1;
    if (listener >= 0 && !setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) &&
        !bind(listener, (struct sockaddr *)&address, size) && !listen(listener, MOST_CONNECTIONS) &&
        !getsockname(listener, (struct sockaddr *)&address, &size)) {
        *port = ntohs(address.sin_port);
        return listener;
    }
    forage_error_set(error, FORAGE_FAILED,
                     "cannot listen on port %d: %s; choose another --port, or 0 for any free one",
                     *port, strerror(errno));
    if (listener >= 0) close(listener);
    return -1;
}

Server *server_start(int *port, const Route *routes, void *context, forage_error *error) {
    int listener = listen_on_loopback(port, error);
    if (listener < 0) return NULL;
    Server *server = allocate(1, sizeof *server);
    *server = (Server){.routes = routes, .context = context};
    draw_token(server->token);
    server->daemon = MHD_start_daemon(
        MHD_USE_AUTO_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION, 0, NULL, NULL, receive,
        server, MHD_OPTION_LISTEN_SOCKET, listener, MHD_OPTION_CONNECTION_LIMIT,
        (unsigned)MOST_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS,
        MHD_OPTION_NOTIFY_COMPLETED, forget, NULL, MHD_OPTION_END);
    if (server->daemon) return server;
    forage_error_set(error, FORAGE_FAILED, "cannot start the server: %s", strerror(errno));
    free(server);
    return NULL;
}

const char *server_token(const Server *server) { return server->token; }

void server_stop(Server *server) {
    MHD_stop_daemon(server->daemon);
    free(server);
}
