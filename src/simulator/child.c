#include "simulator/child.h"

#include "simulator/chatter.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { READ_END, WRITE_END };
enum { LONGEST_ERRORS = 1 << 20 };

static void close_once(int *descriptor) {
    if (*descriptor >= 0) close(*descriptor);
    *descriptor = -1;
}

static void close_descriptors(Child *child) {
    close_once(&child->socket);
    for (int end = READ_END; end <= WRITE_END; end++) {
        close_once(&child->input[end]);
        close_once(&child->output[end]);
        close_once(&child->errors[end]);
    }
}

/* In a process group of its own, out of reach of the terminal's signals and of a kill of ours. */
static int spawn_keeper(Child *child, int socket, char **environment) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, child->input[READ_END], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, child->output[WRITE_END], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, child->errors[WRITE_END], STDERR_FILENO);
    posix_spawn_file_actions_adddup2(&files, socket, KEEPER_SOCKET);
    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &all);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
                                              POSIX_SPAWN_SETPGROUP);
    char name[] = KEEPER_NAME;
    int cause = posix_spawn(&child->keeper, "/proc/self/exe", &files, &attributes,
                            (char *[]){name, NULL}, environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return cause;
}

/* Should the keeper be gone, the next exchange finds that out. */
static void send_words(const Child *child, const Charge *charge, const Bytes *words) {
    AUTO_BYTES request = {0};
    if (charge) bytes_add(&request, charge, sizeof *charge);
    bytes_add(&request, &words->size, sizeof words->size);
    bytes_add(&request, words->data, words->size);
    for (size_t done = 0; done < request.size;) {
        ssize_t sent = send(child->socket, request.data + done, request.size - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) break;
        if (sent > 0) done += (size_t)sent;
    }
}

/* The reading end of the input stays open here too, so writing to it never raises SIGPIPE. */
bool child_open(Child *child, const Berth *berth, forage_error *error) {
    const char *show = getenv("FORAGE_SHOW_OUTPUT");
    bytes_free(&child->said);
    *child = (Child){0,
                     -1,
                     {-1, -1},
                     {-1, -1},
                     {-1, -1},
                     .last_errors = child->last_errors,
                     .all_errors = child->all_errors,
                     .output_is_text = berth->output_is_text,
                     .echoes = show && *show && strcmp(show, "0") != 0};
    int sockets[2] = {-1, -1};
    bool made = !pipe2(child->input, O_CLOEXEC) && !pipe2(child->output, O_CLOEXEC) &&
                !pipe2(child->errors, O_CLOEXEC) &&
                !socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets);
    int cause = made ? spawn_keeper(child, sockets[1], berth->environment) : errno;
    child->socket = sockets[0];
    close_once(&sockets[1]);
    if (cause) {
        child->keeper = 0;
        close_descriptors(child);
        return failure(error, "cannot start a process for the simulator: %s; try fewer --threads",
                       strerror(cause));
    }
    close_once(&child->output[WRITE_END]);
    close_once(&child->errors[WRITE_END]);
    fcntl(child->input[WRITE_END], F_SETFL, O_NONBLOCK);
    fcntl(child->output[READ_END], F_SETFL, O_NONBLOCK);
    fcntl(child->errors[READ_END], F_SETFL, O_NONBLOCK);
    bytes_add_text(&child->said, "");
    AUTO_BYTES folders = {0};
    bytes_add(&folders, berth->folder, strlen(berth->folder) + 1);
    bytes_add(&folders, berth->scratch, strlen(berth->scratch) + 1);
    send_words(child, &berth->charge, &folders);
    return true;
}

void child_start(Child *child, const Bytes *words) {
    send_words(child, NULL, words);
    child->running = true;
    child->ending = (Ending){0};
}

bool child_has_begun(const Child *child) {
    int unread = 0;
    ioctl(child->socket, TIOCOUTQ, &unread);
    return !unread;
}

static bool read_some(int descriptor, Bytes *bytes, bool echo) {
    char chunk[1 << 16];
    ssize_t size = read(descriptor, chunk, sizeof chunk);
    if (size <= 0) return false;
    bytes_add(bytes, chunk, (size_t)size);
    if (echo) fwrite(chunk, 1, (size_t)size, stderr);
    return true;
}

static bool read_errors(Child *child) {
    Bytes *all = &child->all_errors;
    size_t before = all->size;
    if (!read_some(child->errors[READ_END], all, child->echoes)) return false;
    bytes_add(&child->last_errors, all->data + before, all->size - before);
    bytes_keep_last(&child->last_errors, KEPT_ERROR_BYTES);
    if (all->size > 2 * (size_t)LONGEST_ERRORS) bytes_keep_last(all, LONGEST_ERRORS);
    return true;
}

/* Nothing is left that could write, so what the pipes hold is all there is. */
static void take_ending(Child *child) {
    child->running = false;
    if (recv(child->socket, &child->ending, sizeof child->ending, MSG_WAITALL) <= 0) {
        child_close(child);
        child->ending = (Ending){W_EXITCODE(0, SIGKILL)};
        return;
    }
    child->running = child->ending.has_survivors;
    if (child->running) return;
    int status = child->ending.status;
    child->signalled =
        WIFSIGNALED(status) && (WTERMSIG(status) == SIGUSR1 || WTERMSIG(status) == SIGUSR2);
    while (read_some(child->output[READ_END], &child->said, false)) continue;
    while (read_errors(child)) continue;
}

void child_exchange(Child *child, int milliseconds) {
    Bytes *unsent = &child->unsent;
    ssize_t sent = unsent->size ? write(child->input[WRITE_END], unsent->data, unsent->size) : 0;
    if (sent > 0) bytes_keep_last(unsent, unsent->size - (size_t)sent);
    if (!child->echoes)
        chatter_offer(child->output_is_text ? &child->said : &(Bytes){0}, &child->last_errors);
    struct pollfd watched[] = {{child->output[READ_END], POLLIN},
                               {child->errors[READ_END], POLLIN},
                               {child->socket, POLLIN},
                               {unsent->size ? child->input[WRITE_END] : -1, POLLOUT}};
    if (poll(watched, COUNT_OF(watched), milliseconds) <= 0) return;
    if (watched[0].revents) read_some(child->output[READ_END], &child->said, false);
    if (watched[1].revents) read_errors(child);
    if (watched[2].revents) take_ending(child);
}

size_t child_unread(const Child *child) {
    int in_pipe = 0;
    ioctl(child->input[READ_END], FIONREAD, &in_pipe);
    return child->unsent.size + (size_t)in_pipe;
}

void child_end_input(Child *child) {
    if (child->keeper) close_once(&child->input[WRITE_END]);
}

void child_close(Child *child) {
    if (!child->keeper) return;
    shutdown(child->socket, SHUT_RDWR);
    kill(child->keeper, SIGCONT); /* it may have been suspended along with its simulator */
    siginfo_t ended = {0};
    TEMP_FAILURE_RETRY(waitid(P_PID, (id_t)child->keeper, &ended, WEXITED | WNOWAIT));
    child->signalled |= ended.si_code == CLD_EXITED && ended.si_status == KEEPER_SIGNALLED;
    kill(-child->keeper, SIGKILL); /* for a keeper that was itself killed */
    waitpid(child->keeper, NULL, 0);
    if (child->output_is_text) read_some(child->output[READ_END], &child->said, false);
    else bytes_keep_last(&child->said, 0);
    read_errors(child);
    close_descriptors(child);
    bytes_free(&child->unsent);
    child->keeper = 0;
    child->running = false;
}

void child_free(Child *child) {
    child_close(child);
    bytes_free(&child->said);
    bytes_free(&child->last_errors);
    bytes_free(&child->all_errors);
}
