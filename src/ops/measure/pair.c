#include "ops/measure/pair.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "base/checked.h"
#include "data/signals.h"
#include "data/stream.h"
#include "data/views/view.h"
#include "formats/open.h"
#include "ops/inputs.h"
#include "ops/measure/watch.h"
#include "ops/old/deliver.h"
#include "tensor/copy.h"

/* Files lie one after the other, which needs no copy. Streams are interleaved. */
typedef struct {
    pair both;
    dtype type;
    size_t length;   /* of files */
    char *samples;   /* of streams: a chunk of each… */
    size_t first;    /* …from this element of the pair on… */
    size_t elements; /* …and so many of them */
    bool has_ended;
} joint;

/* A look that reports nothing, and only at a file, which can be opened twice. */
static bool holds_one_signal(const invocation *call, const char *path, read_request request) {
    struct stat status;
    if (path_is_standard(path) || stat(path, &status) != 0 || !S_ISREG(status.st_mode)) {
        return false;
    }
    report unheard = {.temporaries = call->limits.report->temporaries};
    resources limits = call->limits;
    limits.report = &unheard;
    request.select.channels = NULL;
    stream *input = file_open(path, &request, &limits, NULL);
    const bool is_one = input != NULL && signals_count(&input->layout) == 1;
    stream_close(input);
    return is_one;
}

/* --channel passes over an input of one signal, such as the sweep beside a stereo recording. */
static bool open_two(invocation *call, stream *opened[MOST_OPERANDS]) {
    read_request requests[MOST_OPERANDS];
    bool is_single[MOST_OPERANDS];
    for (size_t i = 0; i < MOST_OPERANDS; i++) {
        requests[i] = call_request(call, i);
        is_single[i] = requests[i].select.channels != NULL &&
                       holds_one_signal(call, call->inputs[i], requests[i]);
    }
    for (size_t i = 0; i < MOST_OPERANDS; i++) {
        if (is_single[i] && !is_single[1 - i]) {
            requests[i].select.channels = NULL;
        }
        opened[i] = call_open(call, call->inputs[i], &requests[i]);
        if (opened[i] == NULL) {
            return false;
        }
    }
    return require_same_rate(opened[0], opened[1]);
}

bool pair_open(invocation *call, bool is_delicate, pair *both) {
    const bool has_two = call->op->takes_one_too && call->input_count > 1;
    *both = (pair){.inputs = {has_two ? NULL : call_input(call, 0)}};
    if (has_two ? !open_two(call, both->inputs) : both->inputs[0] == NULL) {
        return false;
    }
    const double rate = signals_rate(both->inputs[0]);
    both->rate = rate != 0 ? rate : signals_rate(pair_input(both, 1));
    both->precision = is_delicate && option_given_among(call->values, "precision") == NULL
                          ? FFTK_DOUBLE
                          : call_precision(call, both->inputs[0], both->inputs[1]);
    const bool minds_clipping = option_given_among(call->values, "axes") == NULL;
    return stream_watch(both->inputs[0], both->precision, minds_clipping) &&
           (!has_two || stream_watch(both->inputs[1], both->precision, minds_clipping));
}

dtype pair_type(const pair *both) {
    return dtype_working(both->precision, pair_input(both, 0)->layout.type.is_complex ||
                                              pair_input(both, 1)->layout.type.is_complex);
}

bool pair_check_count(const pair *both, size_t signals) {
    return both->inputs[1] != NULL || signals >= 2 ||
           report_fail(both->inputs[0]->limits->report,
                       "%s: it holds %zu of the two signals that are needed; name a second input",
                       pair_name(both, 0), signals);
}

static void warn_of_lengths(const pair *both, size_t first_length, size_t second_length) {
    if (first_length != second_length) {
        const size_t longer = first_length < second_length;
        report_warn(both->inputs[0]->limits->report, "%s: it is cut to the %zu samples of %s",
                    pair_name(both, longer), size_min(first_length, second_length),
                    pair_name(both, 1 - longer));
    }
}

static bool fetch_files(void *context, void *elements, size_t first, size_t count, size_t *got) {
    const joint *self = context;
    for (*got = 0; *got < count;) {
        const size_t sample = (first + *got) % self->length;
        const size_t run = size_min(count - *got, self->length - sample);
        if (!stream_read_at(self->both.inputs[(first + *got) / self->length], self->type,
                            (char *)elements + *got * dtype_size(self->type), sample, run)) {
            return false;
        }
        *got += run;
    }
    return true;
}

static bool read_chunks(joint *self) {
    const size_t wanted = CHUNK_BYTES / dtype_size(self->type);
    size_t got[2];
    self->first += self->elements;
    for (size_t i = 0; i < 2; i++) {
        if (!stream_read(self->both.inputs[i], self->type, self->samples + i * CHUNK_BYTES, wanted,
                         &got[i])) {
            return false;
        }
    }
    self->elements = 2 * size_min(got[0], got[1]);
    self->has_ended = self->elements < 2 * wanted;
    warn_of_lengths(&self->both, self->first / 2 + got[0], self->first / 2 + got[1]);
    return true;
}

static bool fetch_streams(void *context, void *elements, size_t first, size_t count, size_t *got) {
    joint *self = context;
    const size_t size = dtype_size(self->type);
    for (*got = 0; *got < count;) {
        const size_t place = first + *got - self->first;
        if (place >= self->elements) {
            if (self->has_ended || !read_chunks(self)) {
                return self->has_ended;
            }
            continue;
        }
        const size_t run = size_min(count - *got, self->elements - place);
        for (size_t i = 0; i < 2; i++) {
            copy_spaced((char *)elements + (*got + i) * size, 2,
                        self->samples + (place + i) % 2 * CHUNK_BYTES + (place + i) / 2 * size, 1,
                        (run + 1 - i) / 2, size);
        }
        *got += run;
    }
    return true;
}

static void release_joint(void *context) {
    joint *self = context;
    free(self->samples);
    free(self);
}

static bool require_one_signal(stream *input) {
    size_t length = 0;
    return signals_measure(input, 1, &length) &&
           (signals_count(&input->layout) == 1 ||
            report_fail(input->limits->report,
                        "%s: it holds %zu signals; pick one with --channel, or give --mono",
                        input->name, signals_count(&input->layout)));
}

static bool join_two(const pair *both, stream **joined) {
    static const old_methods of_files = {.fetch = fetch_files, .release = release_joint};
    static const old_methods of_streams = {.fetch = fetch_streams, .release = release_joint};
    const resources *limits = both->inputs[0]->limits;
    if (!require_one_signal(both->inputs[0]) || !require_one_signal(both->inputs[1])) {
        return false;
    }
    joint *self = malloc(sizeof *self);
    char *samples = malloc((size_t)2 * CHUNK_BYTES);
    if (self == NULL || samples == NULL) {
        free(self);
        free(samples);
        return report_no_memory(limits->report);
    }
    *self = (joint){*both, pair_type(both), LENGTH_UNKNOWN, .samples = samples};
    stream info = *both->inputs[0];
    const bool seeks = stream_is_seekable(both->inputs[0]) && stream_is_seekable(both->inputs[1]);
    if (seeks) {
        const size_t other = signals_length(&both->inputs[1]->layout);
        self->length = size_min(signals_length(&info.layout), other);
        warn_of_lengths(both, signals_length(&info.layout), other);
    }
    old_describe(&info, &(layout){self->type, seeks ? ORDER_C : ORDER_F, 2, {2, self->length}},
                 both->rate);
    *joined = NULL;
    return source_wrap(joined, &info, seeks, seeks ? &of_files : &of_streams, self, limits);
}

stream *pair_join(const pair *both) {
    stream *joined = both->inputs[0];
    return both->inputs[1] == NULL || join_two(both, &joined) ? joined : NULL;
}
