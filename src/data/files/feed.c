#include "data/files/feed.h"

#include <signal.h>
#include <stdlib.h>

#include "base/checked.h"
#include "base/team.h"

enum { FREE_MEBIBYTES = 256, MOST_GROWTH = 200 };

static void await_maker(feed *self) {
    if (self->is_running) {
        (void)pthread_join(self->thread, NULL); /* fails only for a thread that is not joinable */
        self->is_running = false;
    }
}

static bool read_made(unpacker *base, void *bytes, size_t count, size_t *got) {
    feed *self = (feed *)base;
    if (!descriptor_read(&self->taken, bytes, count, count, got)) {
        return false;
    }
    if (*got == count) {
        return true;
    }
    await_maker(self);
    return self->is_whole || report_fail(self->taken.report, "%s", self->problems.cause);
}

/* The failure ends the maker's wait for its source, and the closed pipe its wait for room. */
static void close_feed(unpacker *base) {
    feed *self = (feed *)base;
    report_record(&self->problems, "nobody reads");
    descriptor_discard(&self->taken);
    await_maker(self);
    descriptor_discard(&self->made);
    input_close(&self->source);
    free(self);
}

void *feed_create(input_file *input, size_t size) {
    feed *self = calloc(1, size);
    if (self == NULL) {
        (void)report_no_memory(input->file.report);
        return NULL;
    }
    self->base = (unpacker){.read = read_made, .close = close_feed};
    self->made = self->taken = (descriptor){-1, input->file.name, input->file.report};
    input_unpack(input, &self->base, &self->source);
    return self;
}

static void *run_maker(void *argument) {
    feed *self = argument;
    /* A reader that needs no more closes the pipe, and that must not end the process. */
    sigset_t closed_pipe;
    sigemptyset(&closed_pipe);
    sigaddset(&closed_pipe, SIGPIPE);
    (void)pthread_sigmask(SIG_BLOCK, &closed_pipe,
                          NULL); /* fails only for another first argument */
    self->is_whole = self->make(self);
    descriptor_discard(&self->made);
    return NULL;
}

bool feed_start(feed *self, bool (*make)(feed *self)) {
    if (!descriptor_open_pipe(&self->taken, &self->made)) {
        return false;
    }
    descriptor_enlarge_pipe(self->taken.number);
    const report *job = self->taken.report;
    self->problems.warn = job->warn;
    self->problems.context = job->context;
    self->problems.temporaries = job->temporaries;
    self->source.file.report = self->made.report = &self->problems;
    self->make = make;
    self->is_running = team_start_thread(&self->thread, run_maker, self);
    return self->is_running ||
           report_fail(self->taken.report, "%s: no thread can be started to read it",
                       self->taken.name);
}

static bool copy_source(feed *self) {
    char *block = (char *)(self + 1);
    for (size_t offset = 0, got = COPY_BYTES; got == COPY_BYTES; offset += got) {
        if (!input_read(&self->source, block, offset, COPY_BYTES, &got) ||
            !feed_write(self, block, got)) {
            return false;
        }
    }
    return true;
}

bool feed_read_ahead(input_file *input) {
    feed *self = feed_create(input, sizeof *self + COPY_BYTES);
    return self != NULL && feed_start(self, copy_source);
}

bool feed_check_growth(const input_file *source, size_t packed, size_t unpacked,
                       const char *way_out) {
    return unpacked <= size_max((size_t)FREE_MEBIBYTES << 20, size_mul(packed, MOST_GROWTH)) ||
           input_fail(source,
                      "it unpacks to over %d MiB and over %d times its size, which is the limit; "
                      "if you trust it, %s",
                      FREE_MEBIBYTES, MOST_GROWTH, way_out);
}
