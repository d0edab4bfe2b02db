#include "simulator/keeper.h"

#include "simulator/descendants.h"
#include "simulator/folder/scratch.h"
#include "simulator/launchers.h"

#include <errno.h>
#include <forage/toolkit.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static pid_t start(char *text, size_t size, Ending *ending) {
    size_t count = 0;
    for (size_t i = 0; i < size; i++) count += !text[i];
    AUTO_FREE char **words = allocate(count + 1, sizeof *words);
    for (size_t i = 0; i < count; i++, text += strlen(text) + 1) words[i] = text;
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    pid_t process = 0;
    ending->start_error =
        count ? posix_spawnp(&process, words[0], NULL, &attributes, words, environ) : EINVAL;
    posix_spawnattr_destroy(&attributes);
    return process;
}

static bool is_signalled(void) {
    sigset_t pending;
    sigpending(&pending);
    return sigismember(&pending, SIGUSR1) || sigismember(&pending, SIGUSR2);
}

/* False if the socket closed or the job was signalled first. */
static bool await(pid_t process, int signals, Ending *ending) {
    sigset_t child_ended;
    sigemptyset(&child_ended);
    sigaddset(&child_ended, SIGCHLD);
    for (;;) {
        struct pollfd watched[] = {{KEEPER_SOCKET, POLLIN}, {signals, POLLIN}};
        poll(watched, COUNT_OF(watched), -1);
        if (watched[0].revents || is_signalled()) return false;
        sigtimedwait(&child_ended, NULL, &(struct timespec){0});
        for (pid_t ended; (ended = waitpid(-1, &ending->status, WNOHANG)) > 0;)
            if (ended == process) return true;
    }
}

static bool receive(void *bytes, size_t size) {
    for (ssize_t got; size; size -= (size_t)got, bytes = (char *)bytes + got)
        if ((got = read(KEEPER_SOCKET, bytes, size)) <= 0) return false;
    return true;
}

/* NULL once the socket has closed. */
static char *receive_words(size_t *size) {
    if (!receive(size, sizeof *size)) return NULL;
    char *text = allocate(*size + 1, 1);
    if (receive(text, *size)) return text;
    free(text);
    return NULL;
}

static bool serve_request(const char *folder, int signals) {
    size_t size;
    AUTO_FREE char *text = receive_words(&size);
    if (!text) return false;
    Ending ending = {0, chdir(folder) ? errno : 0};
    pid_t process = ending.start_error ? 0 : start(text, size, &ending);
    if (!ending.start_error && !await(process, signals, &ending)) return false;
    if (any_child_lives())
        send(KEEPER_SOCKET, &(Ending){.has_survivors = true}, sizeof ending, MSG_NOSIGNAL);
    end_descendants();
    return send(KEEPER_SOCKET, &ending, sizeof ending, MSG_NOSIGNAL) > 0;
}

/* Every signal is blocked from the start: those meant for the job must not end its keepers. */
void become_keeper_if_asked(char **argv) {
    become_prolog_if_asked(argv);
    if (!argv[0] || strcmp(argv[0], KEEPER_NAME) != 0) return;
    size_t size;
    Charge charge;
    AUTO_FREE char *folder = receive(&charge, sizeof charge) ? receive_words(&size) : NULL;
    if (!folder) _exit(0);
    const char *scratch = folder + strlen(folder) + 1;
    prctl(PR_SET_NAME, "keeper");
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    sched_setaffinity(0, sizeof charge.cores, &charge.cores);
    hide_descriptors();
    if (*scratch && !charge.removes_scratch) scratch_hold(scratch);
    sigset_t awaited;
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    sigaddset(&awaited, SIGUSR1);
    sigaddset(&awaited, SIGUSR2);
    int signals = signalfd(-1, &awaited, SFD_CLOEXEC);
    while (serve_request(folder, signals)) continue;
    close(KEEPER_SOCKET);
    end_descendants();
    if (charge.removes_scratch) scratch_remove(scratch);
    _exit(is_signalled() ? KEEPER_SIGNALLED : 0);
}
