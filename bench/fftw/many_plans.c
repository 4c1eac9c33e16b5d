/* What many equal plans hold, in each library that is named: FFTW's with threads, or the stand-in.
 * It needs Linux. */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "fftw/fftw3.h"

enum { PLANS = 200, THREADS = 8, LENGTH = 1 << 18 };

#define FIND(library, name) (__extension__(__typeof__(&(name))) dlsym(library, #name))

static double seconds(void) {
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &now); /* every POSIX system has this clock */
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static long status_of(const char *field) {
    long value = 0;
    char line[256];
    FILE *status = fopen("/proc/self/status", "r");
    while (status != NULL && fgets(line, sizeof line, status) != NULL) {
        if (strncmp(line, field, strlen(field)) == 0) {
            value = strtol(line + strlen(field), NULL, 10);
        }
    }
    return status != NULL && fclose(status) == 0 ? value : 0;
}

static int measure(const char *name) {
    static _Alignas(64) fftw_complex in[LENGTH], out[LENGTH];
    void *library = dlopen(name, RTLD_NOW);
    if (library == NULL) {
        printf("| %s is not installed |\n", name);
        return EXIT_SUCCESS;
    }
    (void)FIND(library, fftw_init_threads)();
    FIND(library, fftw_plan_with_nthreads)(THREADS);
    __typeof__(&fftw_plan_dft_1d) make = FIND(library, fftw_plan_dft_1d);
    __typeof__(&fftw_execute) execute = FIND(library, fftw_execute);
    memset(in, 0, sizeof in);
    double first = 0, others = 0, running = 0;
    for (int i = 0; i < PLANS; i++) {
        const double start = seconds();
        fftw_plan plan = make(LENGTH, in, out, FFTW_FORWARD, FFTW_ESTIMATE);
        const double made = seconds();
        if (plan == NULL) {
            return EXIT_FAILURE;
        }
        execute(plan);
        *(i == 0 ? &first : &others) += made - start;
        running += seconds() - made;
    }
    printf("| %s | %ld | %ld MiB | %.0f us | %.1f us | %.0f us |\n", name, status_of("Threads:"),
           status_of("VmHWM:") / 1024, 1e6 * first, 1e6 * others / (PLANS - 1),
           1e6 * running / PLANS);
    return EXIT_SUCCESS;
}

/* Each library has a process of its own. */
int main(int count, char **words) {
    printf("\n| %d plans of %d points on %d threads | Threads | Memory | First plan | Later ones | "
           "A run |\n|---|--:|--:|--:|--:|--:|\n",
           PLANS, LENGTH, THREADS);
    for (int i = 1; i < count; i++) {
        const pid_t child = fflush(stdout) == 0 ? fork() : -1;
        if (child == 0) {
            return measure(words[i]);
        }
        int status = -1;
        if (child < 0 || waitpid(child, &status, 0) != child || status != 0) {
            return EXIT_FAILURE;
        }
    }
    return EXIT_SUCCESS;
}
