/* A block is transformed once. Each row weighs the few bins under its bell, and folds them into an
 * inverse transform that is `hop` times shorter. */
#include "ops/analysis/cwt.h"

#include <math.h>
#include <string.h>

#include "base/arena.h"
#include "base/budget.h"
#include "base/checked.h"
#include "data/run/headroom.h"
#include "data/run/stage.h"
#include "ops/analysis/band.h"
#include "ops/analysis/frame_options.h"
#include "ops/inputs.h"
#include "signal/frame_fft.h"
#include "signal/kernels.h"
#include "tensor/copy.h"
#include "tensor/overflow.h"

enum {
    ROWS_AT_ONCE = 8, /* fill a cache line of the result */
    SHORTEST_BLOCK = 2048,
    USUAL_OCTAVES = 8,
    MOST_PER_OCTAVE = 4096,
    /* A bell that is cut at 0 or at half the rate would ring for ever. The cut is rounded so that
     * its ringing has this standard deviation, in samples. */
    CUT_DURATION = 1024,
};

typedef struct {
    size_t first, count; /* bins, which wrap round */
    char *weights;       /* each twice, for the two parts of a bin */
} bell;

typedef struct {
    wavelet_bank bank;
    dtype type;
    frame_fft forward, inverse;
    size_t lead, steps; /* the results that a block drops at its start, and those that it keeps */
    size_t row_stride;
    bell *bells;
} wavelets;

double wavelet_frequency(const wavelet_bank *bank, size_t row) {
    return bank->lowest * exp2((double)row / bank->per_octave);
}

double wavelet_duration(const wavelet_bank *bank, size_t row) {
    return bank->cycles / (2 * M_PI * wavelet_frequency(bank, row));
}

/* The standard deviations beyond which a bell is lost in rounding. */
static double reach_of(const wavelet_bank *bank) {
    return bank->precision == FFTK_SINGLE ? 5.5 : 8;
}

static bool is_cut(const wavelet_bank *bank) {
    const double room = fmin(1, 0.5 / wavelet_frequency(bank, bank->rows - 1) - 1);
    return room * bank->cycles < fmin(reach_of(bank), USUAL_WAVELET_CYCLES - 0.1);
}

static bool shape_bell(wavelets *self, size_t row, double gain, const resources *limits) {
    const wavelet_bank *bank = &self->bank;
    const double size = (double)self->forward.size;
    const double middle = wavelet_frequency(bank, row) * size;
    const double width = middle / bank->cycles;
    const double blur = is_cut(bank) ? size / (2 * M_PI * CUT_DURATION) : 0;
    const double reach = reach_of(bank);
    const double from = ceil(fmax(middle - reach * width, blur > 0 ? -reach * blur : 1));
    const double to = floor(fmin(middle + reach * width, size / 2 + reach * blur));
    bell *shape = &self->bells[row];
    shape->first = (size_t)(from + size);
    shape->count = (size_t)(to - from + 1);
    shape->weights = arena_allocate(limits, shape->count, dtype_size(self->type));
    for (size_t i = 0; shape->weights != NULL && i < shape->count; i++) {
        const double bin = from + (double)i;
        const double inside = fmin(bin, size / 2 - bin);
        const double weight = gain * exp(-pow((bin - middle) / width, 2) / 2) *
                              (inside < reach * blur ? erfc(-inside / blur * M_SQRT1_2) / 2 : 1);
        if (bank->precision == FFTK_SINGLE) {
            memcpy(shape->weights + i * 2 * sizeof(float), (float[]){(float)weight, (float)weight},
                   2 * sizeof(float));
        } else {
            memcpy(shape->weights + i * 2 * sizeof weight, (double[]){weight, weight},
                   2 * sizeof weight);
        }
    }
    return shape->weights != NULL;
}

static void filter_row(const wavelets *self, const bell *shape, const char *spectrum,
                       const frame_room *room, char *row) {
    const signal_kernels *kernels = signal_kernels_for(self->bank.precision);
    const size_t size = dtype_size(self->type);
    const size_t folded = self->inverse.size;
    memset(room->spectra, 0, folded * size);
    for (size_t done = 0, count = 0; done < shape->count; done += count) {
        const size_t bin = (shape->first + done) % self->forward.size;
        char *sum = room->spectra + bin % folded * size;
        const bool overlaps = done >= folded;
        count = size_min(folded - bin % folded,
                         (overlaps ? shape->count : size_min(shape->count, folded)) - done);
        kernels->multiply(overlaps ? room->frames : sum, spectrum + bin * size,
                          shape->weights + done * size, 2 * count);
        if (overlaps) {
            kernels->add(sum, room->frames, 2 * count);
        }
    }
    frame_fft_run(&self->inverse, room, room->spectra, row);
}

static void transform(const void *context, const frame_run *run) {
    const wavelets *self = context;
    const size_t size = dtype_size(self->type);
    const size_t rows = self->bank.rows;
    char *scratch = run->scratch;
    const frame_room whole = frame_fft_room(&self->forward, scratch);
    const frame_room folded = frame_fft_room(&self->inverse, scratch + self->forward.room_bytes);
    char *apart = scratch + self->forward.room_bytes + self->inverse.room_bytes;
    for (size_t step = 0; step < run->steps; step += self->steps) {
        const char *samples = (const char *)run->samples + step * self->bank.hop * size;
        char *out = (char *)run->out + step * rows * size;
        const size_t steps = size_min(self->steps, run->steps - step);
        overflow_forget();
        frame_fft_run(&self->forward, &whole, samples, whole.spectra);
        for (size_t row = 0; row < rows; row += ROWS_AT_ONCE) {
            const size_t count = size_min(ROWS_AT_ONCE, rows - row);
            for (size_t i = 0; i < count; i++) {
                filter_row(self, &self->bells[row + i], whole.spectra, &folded,
                           apart + i * self->row_stride * size);
            }
            copy_transposed(out + row * size, rows, apart + self->lead * size, self->row_stride,
                            count, steps, size);
        }
        *run->overflows |= headroom_ran_out(self->type, out, steps * rows, self->type, samples,
                                            self->forward.size);
    }
}

static size_t count_steps(const void *context, size_t samples) {
    return size_ceil_div(samples, ((const wavelets *)context)->bank.hop);
}

static void release(void *context) {
    wavelets *self = context;
    frame_fft_release(&self->forward);
    frame_fft_release(&self->inverse);
}

bool wavelet_stage(stream *signal, const wavelet_bank *bank) {
    const resources *limits = signal->limits;
    const size_t hop = bank->hop;
    const dtype type = dtype_working(bank->precision, true);
    const double reach =
        reach_of(bank) * hypot(wavelet_duration(bank, 0), is_cut(bank) ? CUT_DURATION : 0);
    const size_t lead = (size_t)fmin(ceil(reach / (double)hop), (double)(SIZE_MAX >> 8));
    const size_t wanted = size_max(3 * lead, SHORTEST_BLOCK / hop);
    size_t length = 0;
    wavelets *self = arena_allocate(limits, 1, sizeof *self);
    if (self == NULL || !signals_measure(signal, size_mul(wanted, hop), &length)) {
        return false;
    }
    const size_t folded = frame_fft_good_size(2 * lead + size_ceil_div(length, hop));
    const size_t size = size_mul(folded, hop);
    double covered = 0; /* times the spectrum, by all the bells */
    for (size_t row = 0; row < bank->rows; row++) {
        covered += fmin(0.6, 2 * reach_of(bank) * wavelet_frequency(bank, row) / bank->cycles);
    }
    const size_t held_bytes = size_mul(size, ((size_t)covered + 4) * dtype_size(type));
    *self = (wavelets){.bank = *bank,
                       .type = type,
                       .lead = lead,
                       .steps = folded - 2 * lead,
                       .row_stride = size_round_up(folded, ROWS_AT_ONCE) + ROWS_AT_ONCE,
                       .bells = arena_allocate(limits, bank->rows, sizeof *self->bells)};
    bool well =
        self->bells != NULL &&
        budget_require(limits, held_bytes, "%s: wavelets of this --fmin and --hop", signal->name) &&
        frame_fft_create(&self->forward, type, size, 1, FFTK_FORWARD, limits) &&
        frame_fft_create(&self->inverse, type, folded, 1, FFTK_INVERSE, limits);
    const double gain = (signal->layout.type.is_complex ? 1 : 2) / (double)hop;
    for (size_t row = 0; well && row < bank->rows; row++) {
        well = shape_bell(self, row, gain, limits);
    }
    if (!well) {
        release(self);
        return false;
    }
    const stage_spec spec = {
        .type = type,
        .cut = {.size = size, .hop = self->steps * hop, .before = lead * hop, .after = size},
        .result_type = type,
        .steps = self->steps,
        .rows = bank->rows,
        .length = count_steps,
        .scratch = {0, self->forward.room_bytes + self->inverse.room_bytes +
                           ROWS_AT_ONCE * self->row_stride * dtype_size(type)},
        .held_bytes = held_bytes,
        .warns_of_non_finite = true,
        .compute = transform,
        .release = release,
        .context = self,
    };
    return stage_add(signal, &spec);
}

typedef struct {
    size_t per_octave;
    double cycles;
    time_span hop;
} cwt_options;

static const option_row option_rows[] = {
    {POSITIVE("per-octave", "N", VALUE_COUNT, cwt_options, per_octave,
              "the rows in an octave (default 12)"),
     .most = MOST_PER_OCTAVE},
    {POSITIVE("cycles", "N", VALUE_NUMBER, cwt_options, cycles,
              "more sharpen frequency, and fewer sharpen time (default 7)")},
    {POSITIVE("hop", "N", VALUE_SPAN, cwt_options, hop,
              "the samples or the time from one result to the next (default 1)")},
};

/* By default the bells lie wholly below half the rate, and the wavelets fit the signal. */
static bool choose_rows(stream *signal, const band *range, wavelet_bank *bank) {
    const double from = (range->fmin - range->center) / range->rate;
    const double to = (range->fmax - range->center) / range->rate;
    if ((isfinite(from) && (from <= 0 || from > 0.5)) || (isfinite(to) && (to <= 0 || to > 0.5))) {
        return stream_fail(signal, "--fmin and --fmax must lie above %.10g, and up to %.10g %s",
                           range->center, range->high, band_unit_words(range));
    }
    if (from > to) {
        return stream_fail(signal, "--fmin %.10g is above --fmax %.10g", range->fmin, range->fmax);
    }
    const double highest = isfinite(to) ? to : from > 0.25 ? 0.5 : 0.25;
    double octaves = log2(highest) - log2(from);
    if (!isfinite(from)) {
        const double longest = ceil(ldexp(bank->cycles / highest, USUAL_OCTAVES));
        size_t length = 0;
        if (!signals_measure(signal, (size_t)fmin(longest, (double)(SIZE_MAX >> 8)), &length)) {
            return false;
        }
        octaves = fmin(fmax(log2(highest * (double)length / bank->cycles), 0), USUAL_OCTAVES);
    }
    const double steps = floor(octaves * bank->per_octave + 1e-9);
    bank->rows = (size_t)steps + 1;
    bank->lowest = isfinite(from) ? from : highest * exp2(-steps / bank->per_octave);
    return true;
}

static stream *open_wavelets(invocation *call) {
    const cwt_options *options = call->options;
    if (options->cycles < 1) {
        return call_failure(call, "--cycles must be at least 1");
    }
    stream *signal = call_input(call, 0);
    wavelet_bank bank = {.per_octave = (double)options->per_octave, .cycles = options->cycles};
    band range;
    if (signal == NULL || !call_band(call, signal, &range) ||
        !call_samples(call, &options->hop, signals_rate(signal), &bank.hop) ||
        !choose_rows(signal, &range, &bank)) {
        return NULL;
    }
    bank.precision = call_precision(call, signal, NULL);
    double *frequencies = arena_allocate(&call->limits, bank.rows, sizeof *frequencies);
    if (frequencies == NULL || !wavelet_stage(signal, &bank)) {
        return NULL;
    }
    for (size_t row = 0; row < bank.rows; row++) {
        frequencies[row] = range.center + wavelet_frequency(&bank, row) * range.rate;
    }
    axis_label *frames = signals_axis(signal);
    *frames = axis_of_frames(frames, &(framing){.hop = bank.hop});
    frames->name = frames->name != NULL ? frames->name : "time";
    frames[-1] = band_label(&range, 0, 0, 0);
    frames[-1].values = frequencies;
    call->usual_order = ORDER_F;
    return signal;
}

const op cwt_op = {
    .name = "cwt",
    .summary = "continuous wavelet transform, with Morlet's wavelet",
    .description =
        "Writes complex (..., frequencies, frames), in Fortran order. A sine of\n"
        "amplitude A reads A in its row. The rows rise from --fmin to --fmax: by default\n"
        "up to a quarter of the rate, over eight octaves or as many as fit the signal.",
    .examples = EXAMPLES("fftk cwt speech.wav --fmin 80 --hop 1ms -o wavelets.npy",
                         "fftk cwt speech.wav --hop 16 : plot --part abs -o vowels.png"),
    .operands = {"INPUT"},
    .takes_signals = true,
    .works_in_hertz = true,
    .writes = WRITES_TENSOR,
    .options = &(const option_set)OPTION_SET(option_rows, cwt_options, .per_octave = 12,
                                             .cycles = USUAL_WAVELET_CYCLES, .hop = {1, 0}),
    .shared = SHARED({&band_option_set, NULL}, RESAMPLE_OPTION, PRECISION_OPTION),
    .open = open_wavelets,
};
