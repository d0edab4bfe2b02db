#include "simulator/keeper.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <forage/toolkit.h>
#include <ftw.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* With these, a simulator that uses MPI would take itself for the rank that started it. */
static const char RANK_IDENTITY[] =
    "@(PMI_*|PMIX_*|OMPI_!(MCA_*|ALLOW_*)|OMPI_MCA_@(orte|ess|pmix)*|ORTE_*|PRTE_LAUNCHED|"
    "MPI_LOCAL*|HYDI_*|SLURM_STEP*|SLURM_PMIX_[MA]*|SLURM_PROCID)";

/* Each of forage's threads has a simulator, so each simulator gets one thread. */
static const char *const thread_counts[] = {
    "OMP_NUM_THREADS",   "OPENBLAS_NUM_THREADS",   "MKL_NUM_THREADS",
    "BLIS_NUM_THREADS",  "NUMEXPR_NUM_THREADS",    "NUMBA_NUM_THREADS",
    "RAYON_NUM_THREADS", "TF_NUM_INTRAOP_THREADS", "JULIA_NUM_THREADS"};

static void prepare_environment(void) {
    for (size_t i = 0; environ[i];) {
        const char *entry = environ[i];
        AUTO_FREE char *name = formatted("%.*s", (int)strcspn(entry, "="), entry);
        if (!fnmatch(RANK_IDENTITY, name, FNM_EXTMATCH)) unsetenv(name);
        i += environ[i] == entry;
    }
    for (size_t i = 0; i < COUNT_OF(thread_counts); i++) setenv(thread_counts[i], "1", true);
    setenv("PYTHONHASHSEED", "0", false); /* or the order of a set differs between workers */
    setenv("PYTHONUNBUFFERED", "1", false);
    setenv("GFORTRAN_UNBUFFERED_PRECONNECTED", "y", false);
}

/* Calls `visit` for each entry of a folder whose name is a positive number. */
static void for_numbers_in(const char *folder, void (*visit)(int number)) {
    DIR *listing = opendir(folder);
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        long number = strtol(entry->d_name, NULL, 10);
        if (number > 0) visit((int)number);
    }
    if (listing) closedir(listing);
}

/* MPI and HDF5 leave their sockets and files open across exec. */
static void hide_descriptor(int descriptor) {
    if (descriptor > STDERR_FILENO) fcntl(descriptor, F_SETFD, FD_CLOEXEC);
}

/* Only a child can be waited for, and its number is not reused until it has been. */
static void kill_if_child(int process) {
    if (waitpid(process, NULL, WNOHANG) == 0) kill(process, SIGKILL);
}

/* The keeper adopts orphans, so this reaches each generation in turn, even in other sessions. */
static void end_descendants(void) {
    while (waitpid(-1, NULL, WNOHANG) >= 0) {
        for_numbers_in("/proc", kill_if_child);
        usleep(1000);
    }
}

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

static bool serve_request(int workdir_error, int signals) {
    size_t size;
    AUTO_FREE char *text = receive_words(&size);
    if (!text) return false;
    Ending ending = {0, workdir_error};
    pid_t process = ending.start_error ? 0 : start(text, size, &ending);
    if (!ending.start_error && !await(process, signals, &ending)) return false;
    end_descendants();
    return send(KEEPER_SOCKET, &ending, sizeof ending, MSG_NOSIGNAL) > 0;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

/* Every signal is blocked from the start: those meant for the job must not end its keepers. */
void become_keeper_if_asked(char **argv) {
    if (!argv[0] || strcmp(argv[0], KEEPER_NAME) != 0) return;
    size_t size;
    AUTO_FREE char *workdir = receive_words(&size);
    if (!workdir) _exit(0);
    const char *scratch = workdir + strlen(workdir) + 1;
    prctl(PR_SET_NAME, "keeper");
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    for_numbers_in("/proc/self/fd", hide_descriptor);
    prepare_environment();
    if (*workdir == '/') setenv("PWD", workdir, true);
    sigset_t awaited;
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    sigaddset(&awaited, SIGUSR1);
    sigaddset(&awaited, SIGUSR2);
    int signals = signalfd(-1, &awaited, SFD_CLOEXEC);
    int workdir_error = chdir(workdir) ? errno : 0;
    while (serve_request(workdir_error, signals)) continue;
    close(KEEPER_SOCKET);
    end_descendants();
    if (*scratch) nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
    _exit(is_signalled() ? KEEPER_SIGNALLED : 0);
}
