#include "cli/host.h"

#include <ctype.h>
#include <limits.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "base/checked.h"
#include "base/team.h"

enum { PATH_BYTES = 4096, ULIMIT_PARTS = 8 };

/* Gives SIZE_MAX for no limit. */
typedef size_t limit_reader(const char *directory);

static FILE *open_within(const char *directory, const char *name) {
    char path[PATH_BYTES];
    const int length = snprintf(path, sizeof path, "%s/%s", directory, name);
    return length > 0 && length < PATH_BYTES ? fopen(path, "r") : NULL;
}

/* The first or second word of a file; SIZE_MAX if it is missing, or is "max" or "-1". */
static size_t read_number(const char *directory, const char *name, bool second) {
    FILE *file = open_within(directory, name);
    if (file == NULL) {
        return SIZE_MAX;
    }
    char line[64];
    const char *word = fgets(line, sizeof line, file);
    (void)fclose(file);
    if (word != NULL && second) {
        word += strcspn(word, " ");
        word += *word == ' ';
    }
    const bool is_number = word != NULL && isdigit((unsigned char)*word);
    const unsigned long long number = is_number ? strtoull(word, NULL, 10) : ULLONG_MAX;
    return number < SIZE_MAX ? (size_t)number : SIZE_MAX;
}

static size_t memory_v1(const char *directory) {
    return read_number(directory, "memory.limit_in_bytes", false);
}

static size_t memory_v2(const char *directory) {
    return size_min(read_number(directory, "memory.max", false),
                    read_number(directory, "memory.high", false));
}

static size_t cpus_of(size_t quota, size_t period) {
    return quota == SIZE_MAX || period == 0 ? SIZE_MAX : size_ceil_div(quota, period);
}

static size_t cpus_v1(const char *directory) {
    return cpus_of(read_number(directory, "cpu.cfs_quota_us", false),
                   read_number(directory, "cpu.cfs_period_us", false));
}

static size_t cpus_v2(const char *directory) {
    return cpus_of(read_number(directory, "cpu.max", false),
                   read_number(directory, "cpu.max", true));
}

/* A group is bound by all above it. In a container only the top may be visible. */
static size_t least_upward(const char *root, const char *hierarchy, char *group,
                           limit_reader *read_limit) {
    size_t least = SIZE_MAX;
    for (char *end = strchr(group, '\0'); end != NULL; end = strrchr(group, '/')) {
        *end = '\0';
        char directory[PATH_BYTES];
        if (snprintf(directory, sizeof directory, "%s/sys/fs/cgroup/%s%s", root, hierarchy, group) <
            PATH_BYTES) {
            least = size_min(least, read_limit(directory));
        }
    }
    return least;
}

static bool lists(char *controllers, const char *wanted) {
    char *rest = NULL;
    const char *name = strtok_r(controllers, ",", &rest);
    while (name != NULL && strcmp(name, wanted) != 0) {
        name = strtok_r(NULL, ",", &rest);
    }
    return name != NULL;
}

/* Each line of /proc/self/cgroup is ID:CONTROLLERS:GROUP, with no controllers for version 2. */
static size_t cgroup_limit(const char *root, const char *controller, limit_reader *v1,
                           limit_reader *v2) {
    FILE *file = open_within(root, "proc/self/cgroup");
    if (file == NULL) {
        return SIZE_MAX;
    }
    size_t least = SIZE_MAX;
    char line[PATH_BYTES];
    while (fgets(line, sizeof line, file) != NULL) {
        line[strcspn(line, "\n")] = '\0';
        char *controllers = strchr(line, ':');
        char *group = controllers == NULL ? NULL : strchr(++controllers, ':');
        if (group == NULL) {
            continue;
        }
        *group++ = '\0';
        if (*controllers == '\0') {
            least = size_min(least, least_upward(root, "", group, v2));
        } else if (lists(controllers, controller)) {
            least = size_min(least, least_upward(root, controller, group, v1));
        }
    }
    (void)fclose(file);
    return least;
}

unsigned host_cpus(const char *root) {
    long cpus = 0;
#ifdef HAVE_SCHED_GETAFFINITY
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        cpus = CPU_COUNT(&allowed);
    }
#endif
    if (cpus < 1) {
        cpus = sysconf(_SC_NPROCESSORS_ONLN);
    }
    const size_t quota = cgroup_limit(root, "cpu", cpus_v1, cpus_v2);
    return cpus < 1 || quota < 1 ? 1 : (unsigned)size_min((size_t)cpus, quota);
}

static size_t least_ulimit(void) {
    struct rlimit limit;
    size_t least = SIZE_MAX;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur < least) {
        least = (size_t)limit.rlim_cur;
    }
    if (getrlimit(RLIMIT_DATA, &limit) == 0 && limit.rlim_cur < least) {
        least = (size_t)limit.rlim_cur;
    }
    return least;
}

size_t host_memory(const char *root) {
    const long pages = sysconf(_SC_PHYS_PAGES);
    const size_t physical =
        pages > 0 ? size_mul((size_t)pages, (size_t)sysconf(_SC_PAGESIZE)) : SIZE_MAX;
    return size_min(size_min(physical, least_ulimit()),
                    cgroup_limit(root, "memory", memory_v1, memory_v2));
}

unsigned host_fit_threads(unsigned wanted) {
    const size_t limit = least_ulimit();
    if (limit == SIZE_MAX) {
        return wanted;
    }
#ifdef __GLIBC__
    (void)mallopt(M_ARENA_MAX, 1); /* or each thread would reserve 64 MiB for a heap of its own */
#endif
    return (unsigned)size_min(wanted, 1 + limit / ULIMIT_PARTS / TEAM_STACK_BYTES);
}

/* glibc keeps twice the largest mapping that has been freed. Setting that would stop it adapting.
 */
void host_keep_chunks(void) {
#ifdef __GLIBC__
    void *volatile mapping = malloc((size_t)1 << 20);
    free(mapping);
#endif
}

void host_keep_freed_memory(size_t bytes_each) {
#ifdef __GLIBC__
    /* Blocks that are aligned to huge pages must be mapped, or they would tear holes in the heap.
     */
    enum { LEAST_BYTES = 1 << 20, MOST_BYTES = 16 << 20 };
    const size_t kept = size_max(size_min(bytes_each, MOST_BYTES), LEAST_BYTES);
    (void)mallopt(M_MMAP_THRESHOLD, (int)size_max(kept / 4, LEAST_BYTES));
    (void)mallopt(M_TRIM_THRESHOLD, (int)kept);
#else
    (void)bytes_each;
#endif
}
