#include "formats/science/staged.h"

#include <stdio.h>
#include <stdlib.h>

#include "formats/science/isolated.h"

typedef struct {
    writer base;
    staged_maker *make;
    const void *library;
    descriptor elements;
    temporary_name made;
    char title[REPORT_LINE_BYTES];
} staged_writer;

static bool put(writer *base, const void *elements, size_t first, size_t count) {
    const size_t size = dtype_size(base->layout.type);
    return descriptor_write_at(&((staged_writer *)base)->elements, elements, first * size,
                               count * size);
}

static bool make_file(isolated *job, void *context) {
    const staged_writer *self = context;
    return self->make(&self->base, self->library, self->made.path) && isolated_send(job, "", 1);
}

static bool copy_out(const staged_writer *self, const descriptor *file) {
    char *block = malloc(COPY_BYTES);
    bool well = block != NULL || report_no_memory(file->report);
    for (size_t got = 1; well && got > 0;) {
        well = descriptor_read(file, block, COPY_BYTES, COPY_BYTES, &got) &&
               output_write(self->base.output, block, got);
    }
    free(block);
    return well;
}

static bool finish(writer *base) {
    staged_writer *self = (staged_writer *)base;
    report *problems = base->limits->report;
    const size_t bytes = layout_bytes(&base->layout);
    descriptor file = {
        temporary_create(problems->temporaries, spool_directory(), 0600, &self->made), self->title,
        problems};
    isolated job = {.limits = base->limits,
                    .name = output_name(base->output),
                    .crash = "its library could not write it in TMPDIR",
                    .bytes = bytes};
    char reply = 0;
    bool well = (file.number >= 0 || report_errno(problems, self->title)) &&
                descriptor_check_room(&file, bytes) &&
                isolated_start(&job, self->elements.number, make_file, self) &&
                isolated_receive(&job, &reply, 1);
    isolated_stop(&job);
    temporary_remove(problems->temporaries, &self->made);
    descriptor_discard(&self->elements);
    well = well && copy_out(self, &file);
    descriptor_discard(&file);
    return well;
}

static void release(writer *base) {
    descriptor_discard(&((staged_writer *)base)->elements);
}

bool staged_writer_open(const writer *model, staged_maker *make, const void *library,
                        writer **opened) {
    staged_writer *self = writer_create(model, sizeof *self, opened);
    if (self == NULL) {
        return false;
    }
    report *problems = model->limits->report;
    self->base.put = put;
    self->base.finish = finish;
    self->base.release = release;
    self->base.is_seekable = layout_is_known(&model->layout);
    self->make = make;
    self->library = library;
    (void)snprintf(self->title, sizeof self->title, "temporary file in %s (TMPDIR)",
                   spool_directory());
    self->elements = (descriptor){
        temporary_create_nameless(problems->temporaries, spool_directory()), self->title, problems};
    return self->elements.number >= 0 || report_errno(problems, self->title);
}
