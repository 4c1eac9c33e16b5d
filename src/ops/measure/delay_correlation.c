#include "ops/measure/delay_correlation.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/budget.h"
#include "base/checked.h"
#include "base/memory.h"
#include "data/run/rows.h"
#include "data/store.h"
#include "data/views/view.h"
#include "ops/signal/convolve_methods.h"
#include "ops/signal/spectra.h"
#include "signal/frame_fft.h"
#include "signal/kernels.h"
#include "signal/whole_kernels.h"

enum {
    LAST = LAG_AXES - 1,
    LEAST_QUICK = 1 << 21,    /* padded samples */
    CACHED_FRAME = 1 << 17,   /* a longer frame has less room beside its lags */
    FRAMES_AT_ONCE = 1 << 18, /* samples of the frames that one block adds up */
    SERIAL_FRAME = 1 << 19,   /* from here on, a frame for each thread would make the job large */
    EXCERPT_SHARE = 16,
};

static const double SINGLE_ROUNDING = 3e-7;
static const double DOUBLE_ROUNDING = 1e-15;

/* Whitening leaves alone what lies this far under the mean power: there, the signals' ends would
 * outweigh what they hold. */
static const double PHAT_FLOOR = 1e-4;

static void whiten(const delay_operands *operands, dtype type, void *bins, size_t count) {
    const double floor = PHAT_FLOOR * sqrt(operands->parts[0].energy * operands->parts[1].energy);
    whole_kernels_for(dtype_precision(type))->whiten(bins, floor, count);
}

static void cross_and_whiten(const void *operands, dtype type, void *a, void *b, size_t first,
                             size_t count) {
    spectrum_cross(NULL, type, a, b, first, count);
    whiten(operands, type, a, count);
}

/* The padding keeps only the lags of the range from wrapping round. */
static bool by_spectra(const delay_operands *operands, stream *inputs[2], sums_kind kind,
                       correlation *result) {
    const lag_range *range = &result->range;
    const size_t missing = LAG_AXES - operands->axes;
    const bool whitens = kind == SUMS_WHITENED;
    merger job = {.type = operands->type,
                  .rule = {whitens ? cross_and_whiten : spectrum_cross, operands, false}};
    size_t elements = 1;
    for (size_t axis = missing; axis < LAG_AXES; axis++) {
        const size_t in_a = operands->shapes[0][axis];
        const size_t in_b = operands->shapes[1][axis];
        const ptrdiff_t first = range->first[axis];
        const size_t needed =
            size_max((size_t)((ptrdiff_t)in_a - first),
                     (size_t)(first + (ptrdiff_t)(range->count[axis] + in_b) - 1));
        job.least[axis - missing] = size_max(needed, size_max(in_a, in_b));
        job.first[axis - missing] = first;
        job.count[axis - missing] = range->count[axis];
        elements = size_mul(elements, job.least[axis - missing]);
    }
    if (kind == SUMS_EXACT || elements < LEAST_QUICK) {
        job.type = inputs[0]->layout.type;
    }
    delay_operand_narrow(inputs[0], job.type);
    delay_operand_narrow(inputs[1], job.type);
    result->rounding = dtype_precision(job.type) == FFTK_SINGLE ? SINGLE_ROUNDING : DOUBLE_ROUNDING;
    return spectra_merge(inputs[0], inputs[1], &job);
}

/* B is cut into pieces of `hop`. Each meets the frame of A that holds all its lags. */
typedef struct {
    stream **inputs;
    frame_fft forward, inverse;
    ptrdiff_t first_lag;
    size_t from, to, hop; /* in B */
    void *total;          /* of the frames' cross-spectra */
} framed_sum;

static void *spare_spectrum(const framed_sum *self, const row_block *frames) {
    return (char *)frames->scratch + self->forward.room_bytes;
}

/* The sum of the block is left in the spectra of its room. */
static bool cross_frames(void *context, const row_block *frames) {
    const framed_sum *self = context;
    const frame_fft *fft = &self->forward;
    const frame_room room = frame_fft_room(fft, frames->scratch);
    const size_t size = fft->frame_bytes / fft->size;
    void *of_b = spare_spectrum(self, frames);
    for (size_t i = 0; i < frames->count; i++) {
        const size_t start = self->from + (frames->first + i) * self->hop;
        const size_t taken = size_min(self->hop, self->to - start);
        void *of_a = i == 0 ? room.spectra : frames->out;
        void *samples = room.frames;
        if (!delay_operand_read(self->inputs[0], samples, (ptrdiff_t)start + self->first_lag,
                                fft->size)) {
            return false;
        }
        frame_fft_run(fft, &room, samples, of_a);
        if (!delay_operand_read(self->inputs[1], samples, (ptrdiff_t)start, taken)) {
            return false;
        }
        memset(room.frames + taken * size, 0, (fft->size - taken) * size);
        frame_fft_run(fft, &room, samples, of_b);
        spectrum_cross(NULL, dtype_working(FFTK_DOUBLE, true), of_a, of_b, 0, fft->bins);
        if (i > 0) {
            signal_kernels_for(FFTK_DOUBLE)->add(room.spectra, of_a, 2 * fft->bins);
        }
    }
    return true;
}

static bool add_frames(void *context, const row_block *frames) {
    const framed_sum *self = context;
    const frame_room room = frame_fft_room(&self->forward, frames->scratch);
    signal_kernels_for(FFTK_DOUBLE)->add(self->total, room.spectra, 2 * self->forward.bins);
    return true;
}

/* The sums fade out in their margins, so that a cut hum does not spread over all frequencies. */
static void whiten_sums(const delay_operands *operands, const framed_sum *self,
                        const frame_room *room, double *sums, size_t count) {
    const size_t parts = operands->type.is_complex ? 2 : 1;
    const size_t fade = size_min(WHITENING_MARGIN, count / 2);
    for (size_t i = 0; i < fade * parts; i++) {
        const size_t lag = i / parts;
        const double weight = 0.5 - 0.5 * cos(M_PI * ((double)lag + 0.5) / (double)fade);
        sums[i] *= weight;
        sums[count * parts - 1 - i] *= weight;
    }
    memset(sums + count * parts, 0, (self->forward.size - count) * parts * sizeof *sums);
    frame_fft_run(&self->forward, room, sums, self->total);
    whiten(operands, self->inputs[0]->layout.type, self->total, self->forward.bins);
    frame_fft_run(&self->inverse, room, self->total, sums);
}

static bool show_total(const delay_operands *operands, const framed_sum *self, bool whitens,
                       size_t count) {
    stream *result = self->inputs[0];
    double *sums = memory_allocate(self->forward.frame_bytes);
    frame_room room = {
        .work = memory_allocate(size_max(self->forward.room_bytes, self->inverse.room_bytes))};
    if (sums == NULL || room.work == NULL) {
        free(sums);
        free(room.work);
        return report_no_memory(result->limits->report);
    }
    frame_fft_run(&self->inverse, &room, self->total, sums);
    if (whitens) {
        whiten_sums(operands, self, &room, sums, count);
    }
    free(room.work);
    return stream_show_memory(result, sums, &(layout){result->layout.type, ORDER_C, 1, {count}});
}

static size_t frame_size_for(size_t lags) {
    const size_t halves = lags < CACHED_FRAME / 4 ? 8 : lags < SERIAL_FRAME ? 4 : 3;
    return frame_fft_good_size(size_mul(lags, halves) / 2);
}

static bool by_frames(const delay_operands *operands, stream *inputs[2], bool whitens,
                      const lag_range *range) {
    const resources *limits = inputs[0]->limits;
    const dtype type = inputs[0]->layout.type;
    const size_t count = range->count[LAST];
    const size_t size = frame_size_for(count);
    const ptrdiff_t first = range->first[LAST];
    const ptrdiff_t last = first + (ptrdiff_t)count - 1;
    framed_sum self = {.inputs = inputs,
                       .first_lag = first,
                       .from = last < 0 ? (size_t)-last : 0,
                       .to = size_min(operands->shapes[1][LAST],
                                      (size_t)((ptrdiff_t)operands->shapes[0][LAST] - first)),
                       .hop = size - count + 1};
    bool well = frame_fft_create(&self.forward, type, size, 1, FFTK_FORWARD, limits) &&
                frame_fft_create(&self.inverse, type, size, 1, FFTK_INVERSE, limits);
    const size_t spectrum_bytes = self.forward.spectrum_bytes;
    self.total = well ? calloc(spectrum_bytes, 1) : NULL;
    const row_job job = {.rows = size_ceil_div(self.to - self.from, self.hop),
                         .block_rows = size_ceil_div(FRAMES_AT_ONCE, size),
                         .out = {0, size < FRAMES_AT_ONCE ? spectrum_bytes : 0},
                         .scratch = {0, self.forward.room_bytes + spectrum_bytes},
                         .held_bytes = spectrum_bytes,
                         .is_serial = size >= SERIAL_FRAME,
                         .compute = cross_frames,
                         .gather = add_frames,
                         .context = &self};
    well = well && (self.total != NULL || report_no_memory(limits->report)) &&
           rows_run(&job, limits) && show_total(operands, &self, whitens, count);
    free(self.total);
    frame_fft_release(&self.forward);
    frame_fft_release(&self.inverse);
    return well;
}

static bool frames_suit(const delay_operands *operands, const stream *input, size_t lags) {
    const size_t size = frame_size_for(lags);
    return size < size_max(operands->shapes[0][LAST], operands->shapes[1][LAST]) &&
           size_mul(3, frame_fft_memory(input->layout.type, size, 1)) <=
               budget_bytes(input->limits);
}

/* The long signal streams past the excerpt. Gives the sums, or NULL with *fits clear if the excerpt
 * is beyond the budget. */
static stream *by_sliding(stream *inputs[2], const lag_range *range, bool *fits) {
    const size_t in_b = inputs[1]->layout.shape[0];
    const convolve_task task = {
        inputs[0],
        inputs[1],
        {CONVOLVE_FULL, true, 1, {true}, {inputs[0]->layout.shape[0]}, {in_b}},
        inputs[0]->layout.type};
    stream *sums = convolve_by_blocks(&task, fits);
    const size_t first = (size_t)(range->first[LAST] + (ptrdiff_t)in_b - 1);
    return sums != NULL && stream_cut(sums, first, range->count[LAST]) ? sums : NULL;
}

/* Whitened, the abrupt ends of the two signals would match each other. So they are faded. */
bool delay_correlate(const delay_operands *operands, const lag_range *range, sums_kind kind,
                     correlation *result) {
    const bool whitens = kind == SUMS_WHITENED;
    stream_close(result->sums);
    *result = (correlation){.range = *range, .rounding = DOUBLE_ROUNDING};
    stream *inputs[] = {delay_operands_open(operands, 0, whitens),
                        delay_operands_open(operands, 1, whitens)};
    if (inputs[0] == NULL || inputs[1] == NULL) {
        return false;
    }
    const size_t in_a = operands->shapes[0][LAST];
    const size_t in_b = operands->shapes[1][LAST];
    if (operands->axes == 1 && frames_suit(operands, inputs[0], range->count[LAST])) {
        result->sums = inputs[0];
        return by_frames(operands, inputs, whitens, range);
    }
    bool slides = operands->axes == 1 && !whitens &&
                  size_min(in_a, in_b) < size_max(in_a, in_b) / EXCERPT_SHARE;
    result->sums = slides ? by_sliding(inputs, range, &slides) : NULL;
    if (!slides && by_spectra(operands, inputs, kind, result)) {
        result->sums = inputs[0];
    }
    return result->sums != NULL && stream_settle(result->sums);
}
