/* fftfreq and rfftfreq. */

#include "ops/inputs.h"

typedef struct {
    time_span size;
} frequency_options;

static const option_row rows[] = {
    {POSITIVE("size", "N", VALUE_SPAN, frequency_options, size,
              "the length of the FFT, in samples or as a time such as 25ms"),
     .letters = "ns"},
};
static const option_set options = OPTION_SET(rows, frequency_options, {0});

typedef struct {
    size_t size, first_negative;
    double rate; /* 1 gives cycles per sample */
} bin_list;

static bool fetch_frequencies(stream *self, void *elements, size_t first, size_t count,
                              size_t *got) {
    const bin_list bins = *(const bin_list *)self->state;
    for (size_t bin = first; bin < first + count; bin++) {
        const double cycles = bin < bins.first_negative ? (double)bin : -(double)(bins.size - bin);
        ((double *)elements)[bin - first] = cycles * bins.rate / (double)bins.size;
    }
    *got = count;
    return true;
}

static stream *open_frequencies(invocation *call) {
    static const stream_methods methods = {.fetch = fetch_frequencies};
    const time_span *span = &((const frequency_options *)call->options)->size;
    const bool is_one_sided = *(const bool *)call->op->variant;
    const double rate = call_stated_rate(call);
    size_t size = call->like.length;
    if (given(call, span) && !call_samples(call, span, rate, &size)) {
        return NULL;
    }
    if (size == 0) {
        return call_failure(call, "%s needs --size, the length of the transform", call->op->name);
    }
    const layout result = {.type = dtype_working(FFTK_DOUBLE, false),
                           .rank = 1,
                           .shape = {is_one_sided ? size / 2 + 1 : size}};
    if (layout_bytes(&result) > PTRDIFF_MAX) {
        return call_failure(call, "--size %zu is too large", size);
    }
    stream *self = stream_create(call->op->name, &call->limits);
    bin_list *bins = self == NULL ? NULL : stream_wrap(self, &methods, sizeof *bins);
    if (bins == NULL) {
        return NULL;
    }
    *bins = (bin_list){size, is_one_sided ? size : size - size / 2, rate != 0 ? rate : 1};
    self->layout = result;
    self->labels.unit = rate != 0 ? "Hz" : NULL;
    return self;
}

static const char notes[] =
    "Give the length of the transform with --size, or take it and the rate from\n"
    "--like. Without a rate, frequencies are in cycles per sample.";

const op fftfreq_op = {
    .name = "fftfreq",
    .summary = "the frequency of each bin of fft",
    .description = notes,
    .examples = EXAMPLES("fftk fftfreq --size 8 --rate 44.1k --to text"),
    .writes = WRITES_TENSOR,
    .options = &options,
    .shared = SHARED({&input_option_set, "rate like"}),
    .variant = &(const bool){false},
    .open = open_frequencies,
};

const op rfftfreq_op = {
    .name = "rfftfreq",
    .summary = "the frequency of each bin of rfft",
    .description = notes,
    .examples = EXAMPLES("fftk rfftfreq --like speech.wav -o frequencies.csv"),
    .writes = WRITES_TENSOR,
    .options = &options,
    .shared = SHARED({&input_option_set, "rate like"}),
    .variant = &(const bool){true},
    .open = open_frequencies,
};
