#include "store/lease.h"

#include "base/json.h"

#include <errno.h>
#include <fcntl.h>
#include <forage/toolkit.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

struct Lease {
    char *folder, *path;
    json_t *identity;
    pthread_t heart;
    pthread_mutex_t mutex;
    pthread_cond_t wake;
    bool released;
};

/* When a process began, which tells it from a later one with its number; 0 if it has ended. */
static json_int_t process_birth(json_int_t pid) {
    enum { FIELDS_FROM_NAME_TO_START = 20 };
    AUTO_FREE char *path = formatted("/proc/%lld/stat", pid);
    char line[1024] = "";
    FILE *file = fopen(path, "re");
    const char *field = file && fgets(line, sizeof line, file) ? strrchr(line, ')') : NULL;
    if (file) fclose(file);
    if (!field || field[2] == 'Z' || field[2] == 'X') return 0;
    for (int i = 0; i < FIELDS_FROM_NAME_TO_START && field; i++) field = strchr(field + 1, ' ');
    return field ? strtoll(field, NULL, 10) : 0;
}

static json_t *own_identity(void) {
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, sizeof host - 1);
    struct stat pid_space = {0};
    stat("/proc/self/ns/pid", &pid_space);
    const char *job = getenv("SLURM_JOB_ID"), *restarts = getenv("SLURM_RESTART_COUNT");
    return json_pack("{so si sI sI si so sI}", "host", json_label(host), "pid", getpid(), "birth",
                     process_birth(getpid()), "pid_space", (json_int_t)pid_space.st_ino, "user",
                     (int)getuid(), "job", json_label(job ? job : ""), "restarts",
                     restarts ? strtoll(restarts, NULL, 10) : 0LL);
}

static bool agree(const json_t *a, const json_t *b, const char *key) {
    return json_equal(json_object_get(a, key), json_object_get(b, key));
}

/* Another user's processes may be hidden, and a container has process numbers of its own. */
static bool is_known_gone(const json_t *holder, const json_t *self) {
    bool visible = agree(holder, self, "host") && agree(holder, self, "pid_space") &&
                   agree(holder, self, "user");
    if (visible &&
        process_birth(json_integer_at(holder, "pid")) != json_integer_at(holder, "birth"))
        return true;
    return *json_text_at(self, "job") && agree(holder, self, "job") &&
           json_integer_at(holder, "restarts") < json_integer_at(self, "restarts");
}

/* Opening makes NFS fetch the time afresh. Returns 0 if the file is not there, and the present if
 * there is no telling. */
static time_t modified_at(const char *path) {
    struct stat status = {0};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return errno == ENOENT || errno == ENOTDIR ? 0 : time(NULL);
    fstat(descriptor, &status);
    close(descriptor);
    return status.st_mtime;
}

/* Heartbeats are stamped by the file server's clock, which need not agree with this node's. */
static time_t folder_time(const char *path) {
    AUTO_FREE char *probe = temporary_path(path);
    close(open(probe, O_WRONLY | O_CREAT | O_CLOEXEC, 0666));
    time_t now = modified_at(probe);
    unlink(probe);
    return now ? now : time(NULL);
}

/* True, with the refusal in `error`, while the lease has a holder who may be alive. */
static bool has_live_holder(const char *folder, time_t (*now)(const char *), forage_error *error) {
    AUTO_FREE char *path = formatted("%s/" LEASE_FILE, folder);
    time_t heartbeat = modified_at(path);
    if (!heartbeat) return false;
    json_auto_t *holder = json_read_if_present(folder, LEASE_FILE);
    json_auto_t *self = own_identity();
    long silence = (long)(now(path) - heartbeat);
    if (silence >= LEASE_TIMEOUT_SECONDS || is_known_gone(holder, self)) return false;
    const char *job = json_text_at(holder, "job");
    forage_error_set(error, FORAGE_BAD_INPUT,
                     "%s is in use by process %lld on %s%s%s; stop that, or if it has died, try "
                     "again in %ld s",
                     folder, json_integer_at(holder, "pid"), json_text_at(holder, "host"),
                     *job ? ", job " : "", job, LEASE_TIMEOUT_SECONDS - silence);
    return true;
}

static time_t own_time(const char *path) {
    (void)path;
    return time(NULL);
}

bool lease_is_held(const char *folder) {
    forage_error ignored;
    return has_live_holder(folder, own_time, &ignored); /* a reader writes no probe */
}

bool lease_check(const Lease *lease, forage_error *error) {
    json_auto_t *holder = NULL;
    /* A passing read error must not cost the work in hand; sealing replaces nothing anyway. */
    if (!json_read_optional(lease->folder, LEASE_FILE, &holder, error)) return true;
    return json_equal(holder, lease->identity) ||
           failure(error, "%s was removed, or another process has taken it over; this one stops",
                   lease->folder);
}

static void *keep_beating(void *context) {
    Lease *lease = context;
    forage_error ignored;
    pthread_mutex_lock(&lease->mutex);
    while (!lease->released) {
        struct timespec next = {.tv_sec = time(NULL) + LEASE_HEARTBEAT_SECONDS};
        if (pthread_cond_timedwait(&lease->wake, &lease->mutex, &next) == ETIMEDOUT &&
            lease_check(lease, &ignored))
            utimensat(AT_FDCWD, lease->path, NULL, 0);
    }
    pthread_mutex_unlock(&lease->mutex);
    return NULL;
}

/* Two takers of one stale lease can both get past here, one removing the other's new file. The
 * loser finds that out in lease_check, before it seals anything. */
static bool claim(const char *folder, const char *path, const json_t *identity,
                  forage_error *error) {
    if (path_exists(path)) {
        if (has_live_holder(folder, folder_time, error)) return false;
        unlink(path);
    }
    if (json_write(folder, LEASE_FILE, identity, KEEP_EXISTING, error)) return true;
    has_live_holder(folder, folder_time, error); /* the better message, if someone was quicker */
    return false;
}

Lease *lease_take(const char *folder, forage_error *error) {
    AUTO_FREE char *path = formatted("%s/" LEASE_FILE, folder);
    json_auto_t *identity = own_identity();
    if (!claim(folder, path, identity, error)) return NULL;
    Lease *lease = allocate(1, sizeof *lease);
    *lease = (Lease){.folder = formatted("%s", folder),
                     .path = formatted("%s", path),
                     .identity = json_incref(identity),
                     .mutex = PTHREAD_MUTEX_INITIALIZER,
                     .wake = PTHREAD_COND_INITIALIZER};
    if (pthread_create(&lease->heart, NULL, keep_beating, lease)) fatal("cannot start a thread");
    return lease;
}

void lease_release(Lease *lease) {
    if (!lease) return;
    pthread_mutex_lock(&lease->mutex);
    lease->released = true;
    pthread_cond_signal(&lease->wake);
    pthread_mutex_unlock(&lease->mutex);
    pthread_join(lease->heart, NULL);
    forage_error ignored;
    if (lease_check(lease, &ignored)) unlink(lease->path);
    json_decref(lease->identity);
    free(lease->folder);
    free(lease->path);
    free(lease);
}
