#include "data/writer.h"

#include <stdlib.h>

void *writer_create(const writer *model, size_t size, writer **opened) {
    *opened = calloc(1, size);
    if (*opened == NULL) {
        (void)report_no_memory(model->limits->report);
    } else {
        **opened = *model;
    }
    return *opened;
}

void writer_close(writer *self) {
    if (self != NULL && self->release != NULL) {
        self->release(self);
    }
    free(self);
}
