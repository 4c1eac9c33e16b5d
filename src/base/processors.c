#include "base/processors.h"

#include <unistd.h>

static unsigned count_online(void) {
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (unsigned)online : 1;
}

#ifdef __linux__
#include <stdlib.h>
#include <string.h>

#include "base/loaded.h"

/* Linux has no set for a process, only one for each thread. The first thread's counts as such,
 * unless OpenMP has bound it. Then the set from before is this one, or else OpenMP's places. */
static cpu_set_t set_at_load;

__attribute__((constructor(101))) static void note_set_at_load(void) {
    (void)sched_getaffinity(0, sizeof set_at_load, &set_at_load); /* or it stays empty */
}

static bool openmp_may_bind(void) {
    static const char *const names[] = {"OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY",
                                        "KMP_AFFINITY"};
    static const char *const unbound[] = {"", "false", "none", "disabled"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const char *value = getenv(names[i]);
        bool binds = value != NULL;
        for (size_t j = 0; binds && j < sizeof unbound / sizeof *unbound; j++) {
            binds = strcasecmp(value, unbound[j]) != 0;
        }
        if (binds) {
            return true;
        }
    }
    return false;
}

/* `function` points at a pointer to a function. */
static bool find_function(const char *name, void *function) {
    const void *found = loaded_function(name);
    memcpy(function, (const void *)&found, sizeof found);
    return found != NULL;
}

/* GCC's runtime binds the first thread as it loads, and so often before this library does. It
 * takes its places from the set that the process started with. */
static void add_openmp_places(cpu_set_t *set) {
    int (*count_places)(void) = NULL;
    int (*count_in_place)(int) = NULL;
    void (*list_place)(int, int *) = NULL;
    if (!find_function("omp_get_num_places", (void *)&count_places) ||
        !find_function("omp_get_place_num_procs", (void *)&count_in_place) ||
        !find_function("omp_get_place_proc_ids", (void *)&list_place)) {
        return;
    }
    for (int place = count_places(); place-- > 0;) {
        const int count = count_in_place(place);
        int *numbers = count > 0 ? malloc((size_t)count * sizeof *numbers) : NULL;
        if (numbers != NULL) {
            list_place(place, numbers);
            for (int i = 0; i < count; i++) {
                CPU_SET((size_t)numbers[i], set);
            }
            free(numbers);
        }
    }
}

processors processors_of_process(void) {
    processors found = {0};
    cpu_set_t own;
    if (sched_getaffinity(0, sizeof own, &own) != 0 ||
        sched_getaffinity(getpid(), sizeof found.set, &found.set) != 0) {
        return (processors){.count = count_online()};
    }
    CPU_OR(&found.set, &found.set, &own);
    if (openmp_may_bind()) {
        CPU_OR(&found.set, &found.set, &set_at_load);
        add_openmp_places(&found.set);
    }
    found.count = (unsigned)CPU_COUNT(&found.set);
    found.is_wider = !CPU_EQUAL(&found.set, &own);
    return found;
}

void processors_allow(pthread_t thread, const processors *allowed) {
    if (allowed->is_wider) {
        /* If this fails, the thread still works where the caller does. */
        (void)pthread_setaffinity_np(thread, sizeof allowed->set, &allowed->set);
    }
}

#else

processors processors_of_process(void) {
    return (processors){count_online()};
}

void processors_allow(pthread_t thread, const processors *allowed) {
    (void)thread;
    (void)allowed;
}

#endif
