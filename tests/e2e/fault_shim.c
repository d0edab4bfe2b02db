/* Preloaded into forage, to stage what a healthy machine never does. FAULT names the fault:
 *   read:ERRNO:PART:FIRST:COUNT   those reads of files with PART in their name fail
 *   link                          link succeeds and says that it failed, as on NFS
 *   freeze                        the process stops just before it names its second checkpoint
 *   deflate                       HDF5 says that it has no deflate filter
 *   ucx                           MPI ends the process unless it is started for many threads
 *   clock:FILE                    the steady clock is ahead by a second for each byte of that file
 *   cgroup:FOLDER                 that folder stands in for /sys/fs/cgroup and /proc/self/cgroup */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define SHIM __attribute__((visibility("default")))

SHIM int H5Zfilter_avail(int filter);
SHIM int MPI_Init_thread(int *argc, char ***argv, int required, int *provided);

/* What follows the name, or NULL if that is not the fault. */
static const char *fault(const char *name) {
    const char *staged = getenv("FAULT");
    return staged && !strncmp(staged, name, strlen(name)) ? staged + strlen(name) : NULL;
}

static bool read_fails(const char *path) {
    static atomic_long reads;
    char *part;
    const char *words = fault("read:");
    if (!words) return false;
    int cause = (int)strtol(words, &part, 10);
    char *numbers = strchr(++part, ':');
    if (!memmem(path, strlen(path), part, (size_t)(numbers - part))) return false;
    long first = strtol(numbers + 1, &numbers, 10), count = strtol(numbers + 1, NULL, 10);
    long number = reads++;
    bool fails = number >= first && number - first < count;
    if (fails) errno = cause;
    return fails;
}

SHIM ssize_t pread64(int fd, void *buf, size_t nbytes, off64_t offset) {
    char link[64], path[PATH_MAX] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    if (readlink(link, path, sizeof path - 1) > 0 && read_fails(path)) return -1;
    return syscall(SYS_pread64, fd, buf, nbytes, offset);
}

SHIM ssize_t pread(int fd, void *buf, size_t nbytes, off_t offset) {
    return pread64(fd, buf, nbytes, offset);
}

SHIM FILE *fopen(const char *filename, const char *modes) {
    static const char groups[] = "/sys/fs/cgroup";
    FILE *(*real)(const char *, const char *);
    *(void **)&real = dlsym(RTLD_NEXT, "fopen");
    const char *folder = fault("cgroup:");
    char moved[PATH_MAX];
    if (folder && !strcmp(filename, "/proc/self/cgroup"))
        snprintf(moved, sizeof moved, "%s/membership", folder);
    else if (folder && !strncmp(filename, groups, strlen(groups)))
        snprintf(moved, sizeof moved, "%s%s", folder, filename + strlen(groups));
    else return *modes == 'r' && read_fails(filename) ? NULL : real(filename, modes);
    return real(moved, modes);
}

SHIM int link(const char *from, const char *to) {
    static int checkpoints;
    if (fault("freeze") && strstr(to, "/gen-") && ++checkpoints == 2) raise(SIGSTOP);
    if (linkat(AT_FDCWD, from, AT_FDCWD, to, 0)) return -1;
    errno = EEXIST;
    return fault("link") ? -1 : 0;
}

SHIM int clock_gettime(clockid_t clock_id, struct timespec *tp) {
    if (syscall(SYS_clock_gettime, clock_id, tp)) return -1;
    const char *path = fault("clock:");
    struct stat status;
    if (path && clock_id == CLOCK_MONOTONIC && !stat(path, &status)) tp->tv_sec += status.st_size;
    return 0;
}

int H5Zfilter_avail(int filter) {
    (void)filter;
    return !fault("deflate");
}

int MPI_Init_thread(int *argc, char ***argv, int required, int *provided) {
    enum { THREAD_MULTIPLE = 3 }; /* in Open MPI and in MPICH */
    int (*real)(int *, char ***, int, int *);
    *(void **)&real = dlsym(RTLD_NEXT, "MPI_Init_thread");
    if (fault("ucx") && required != THREAD_MULTIPLE) _exit(1);
    return real(argc, argv, required, provided);
}
