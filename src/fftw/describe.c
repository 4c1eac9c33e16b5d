/* What a plan tells of itself, and all else that the stand-in prints. */
#include <math.h>
#include <stdlib.h>

#include "fftw/plan.h"

/* Room for a dimension's name and three numbers. */
enum { PIECE_BYTES = 96 };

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

/* In pieces, since fprintf takes 8 KiB of stack for a file with no buffer. */
static bool write_text(const standin_plan *plan, FILE *file) {
    static const char *const families[] = {"dft", "r2c", "c2r", "r2r"};
    static const char *const roles[] = {"halved",  "dft",     "batch",   "r2hc",    "hc2r",
                                        "dht",     "redft00", "redft01", "redft10", "redft11",
                                        "rodft00", "rodft01", "rodft10", "rodft11"};
    const request *asked = &plan->asked;
    char piece[PIECE_BYTES];
    bool well = fputs("(fftk-", file) != EOF && fputs(families[asked->call.family], file) != EOF;
    for (const dimension *one = asked->dimensions; one < asked->dimensions + asked->count; one++) {
        (void)snprintf(piece, sizeof piece, " (%s %zu %td %td)", roles[one->role - ALONG_HALVED],
                       one->length, one->in, one->out);
        well = well && fputs(piece, file) != EOF;
    }
    (void)snprintf(piece, sizeof piece, " (stages %zu))", plan->stages->count);
    return well && fputs(piece, file) != EOF;
}

void standin_print(const standin_plan *plan, FILE *file) {
    file = file != NULL ? file : stdout;
    /* The caller has the file's error flag. Fortran has buffers of its own, hence the flush. */
    (void)write_text(plan, file);
    (void)fflush(file);
}

char *standin_describe(const standin_plan *plan) {
    char *text = NULL;
    size_t length = 0;
    FILE *file = open_memstream(&text, &length);
    if (file == NULL) {
        return NULL;
    }
    const bool is_written = write_text(plan, file);
    if (fclose(file) != 0 || !is_written) {
        free(text);
        return NULL;
    }
    return text;
}

void standin_abort(const char *reason) {
    (void)fputs("libfftk-fftw3: ", stderr);
    (void)fputs(reason, stderr);
    (void)fputs("\n", stderr);
    abort();
}
