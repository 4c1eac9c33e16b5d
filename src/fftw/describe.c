/* What a plan tells of itself. */
#include <math.h>

#include "fftw/plan.h"

/* Room for the words, and for each dimension's name and three numbers. */
enum { TEXT_BYTES = 64 + 96 * MOST_DIMENSIONS };

double standin_operations(const standin_plan *plan) {
    const request *asked = &plan->asked;
    double points = asked->is_empty ? 0 : 1;
    double levels = 0;
    for (const dimension *one = asked->dimensions; one < asked->dimensions + asked->count; one++) {
        points *= (double)one->length;
        levels += one->role == ALONG_BATCH ? 0 : log2((double)one->length);
    }
    return round((asked->call.family == COMPLEX_TO_COMPLEX ? 5 : 2.5) * points * levels);
}

static void write_text(const standin_plan *plan, char text[TEXT_BYTES]) {
    static const char *const families[] = {"dft", "r2c", "c2r", "r2r"};
    static const char *const roles[] = {"halved",  "dft",     "batch",   "r2hc",    "hc2r",
                                        "dht",     "redft00", "redft01", "redft10", "redft11",
                                        "rodft00", "rodft01", "rodft10", "rodft11"};
    const request *asked = &plan->asked;
    size_t used = (size_t)snprintf(text, TEXT_BYTES, "(fftk-%s", families[asked->call.family]);
    for (const dimension *one = asked->dimensions; one < asked->dimensions + asked->count; one++) {
        used += (size_t)snprintf(text + used, TEXT_BYTES - used, " (%s %zu %td %td)",
                                 roles[one->role - ALONG_HALVED], one->length, one->in, one->out);
    }
    (void)snprintf(text + used, TEXT_BYTES - used, " (stages %zu))", plan->stages->count);
}

void standin_print(const standin_plan *plan, FILE *file) {
    char text[TEXT_BYTES];
    write_text(plan, text);
    file = file != NULL ? file : stdout;
    /* The caller has the file's error flag. Fortran has buffers of its own, hence the flush. */
    (void)fputs(text, file);
    (void)fflush(file);
}

char *standin_describe(const standin_plan *plan) {
    char text[TEXT_BYTES];
    write_text(plan, text);
    return strdup(text);
}
