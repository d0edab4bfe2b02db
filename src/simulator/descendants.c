#include "simulator/descendants.h"

#include "base/stop.h"

#include <dirent.h>
#include <fcntl.h>
#include <forage/toolkit.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* mpirun takes up to two seconds to end its ranks and remove their shared memory. */
static const double GRACE_SECONDS = 3;

/* Calls `visit` for each entry of a folder whose name is a positive number. */
static void for_numbers_in(const char *folder, void (*visit)(int number, void *context),
                           void *context) {
    DIR *listing = opendir(folder);
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        long number = strtol(entry->d_name, NULL, 10);
        if (number > 0) visit((int)number, context);
    }
    if (listing) closedir(listing);
}

static void hide_descriptor(int descriptor, void *context) {
    (void)context;
    if (descriptor > STDERR_FILENO) fcntl(descriptor, F_SETFD, FD_CLOEXEC);
}

/* MPI and HDF5 leave their sockets and files open across exec. */
void hide_descriptors(void) { for_numbers_in("/proc/self/fd", hide_descriptor, NULL); }

/* The line is "PID (NAME) STATE PARENT ...", and a name may hold anything. */
static pid_t parent_of(pid_t process) {
    AUTO_FREE char *path = formatted("/proc/%d/stat", process);
    char line[128] = "";
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) return 0;
    const char *name_end = read(file, line, sizeof line - 1) > 0 ? strrchr(line, ')') : NULL;
    close(file);
    return name_end ? (pid_t)strtol(name_end + strlen(") S"), NULL, 10) : 0;
}

typedef struct {
    pid_t *processes;
    size_t count;
} Family;

static void note_if_descendant(int process, void *context) {
    Family *family = context;
    pid_t ancestor = parent_of(process), self = getpid();
    while (ancestor > 1 && ancestor != self) ancestor = parent_of(ancestor);
    if (ancestor != self) return;
    family->processes = reallocate(family->processes, family->count + 1, sizeof(pid_t));
    family->processes[family->count++] = process;
}

/* All are found before any is told, so that what they start in order to clean up is left alone. */
static void warn_descendants(void) {
    Family family = {0};
    for_numbers_in("/proc", note_if_descendant, &family);
    for (size_t i = 0; i < family.count; i++) {
        kill(family.processes[i], SIGTERM);
        kill(family.processes[i], SIGCONT);
    }
    free(family.processes);
}

bool any_child_lives(void) {
    pid_t ended;
    while ((ended = waitpid(-1, NULL, WNOHANG)) > 0) continue;
    return ended == 0;
}

/* Only a child can be waited for, and its number is not reused until it has been. */
static void kill_if_child(int process, void *context) {
    (void)context;
    if (waitpid(process, NULL, WNOHANG) == 0) kill(process, SIGKILL);
}

/* Orphans become children, so KILL reaches each generation in turn, even in other sessions. */
void end_descendants(void) {
    if (!any_child_lives()) return;
    warn_descendants();
    for (double deadline = clock_seconds() + GRACE_SECONDS; any_child_lives(); usleep(1000))
        if (clock_seconds() > deadline) for_numbers_in("/proc", kill_if_child, NULL);
}
