/* Window, transform and power for a run of frames, a few at a time so that they stay in cache. */
#ifndef SIGNAL_ANALYSER_H
#define SIGNAL_ANALYSER_H

#include "base/resources.h"
#include "signal/scaling.h"
#include "signal/window.h"
#include "tensor/dtype.h"

typedef enum { DETREND_NONE, DETREND_MEAN, DETREND_LINEAR } detrend_mode;
typedef enum { AVERAGE_MEAN, AVERAGE_MAX, AVERAGE_MEDIAN /* only in welch.h */ } average_mode;

/* Few enough to sum in single precision. No block of a frame_job has more. */
enum { ANALYSER_MOST_FRAMES = 256 };

typedef struct {
    dtype type; /* of the samples: a working type */
    size_t size, hop;
    const window *taper;
    detrend_mode detrend;
    bool levels; /* analyser_fold takes each frame's line out: see level_bins, in levelling.h */
    bool has_few_frames; /* in each call, so that most of a batch would be idle */
} analyser_spec;

typedef struct {
    size_t bins;  /* size / 2 + 1, or for complex samples `size`, in FFT order */
    size_t batch; /* frames are transformed this many at a time: multiples of it waste nothing */
    double window_sum, window_energy; /* Σw and Σw² */
    size_t room_bytes, held_bytes;    /* for each thread, and for them all */
} analyser_info;

typedef struct analyser analyser;

bool analyser_create(const analyser_spec *spec, const resources *limits, analyser **created);

/* One that only describes long frames, which its caller transforms. See window_sums. */
bool analyser_create_idle(const analyser_spec *spec, const resources *limits, analyser **created);

void analyser_destroy(analyser *engine); /* takes NULL */
const analyser_info *analyser_describe(const analyser *engine);

/* In the calls below, `memory` is the thread's own room, aligned to a cache line. Frame k starts at
 * samples[k·hop], and results have the precision of the samples. The bits of a frame do not depend
 * on which others come with it. */

/* Writes (frames, bins) complex numbers, each right if its type can hold it. Their squares and
 * products may still overflow or vanish: for those, use the calls below. */
void analyser_transform(const analyser *engine, void *memory, const void *samples, size_t frames,
                        void *spectra);

/* How some frames are scaled: see scaling.h. */
typedef struct {
    int exponent;   /* the samples are divided by 2^exponent, and so their power by its square */
    bool is_finite; /* false if a frame holds a NaN or an infinity */
    double line;    /* of analyser_fold: the power that `levels` took out, scaled as the rest */
} frame_scale;

/* Reads the samples, and chooses an exponent under which the products of any two of their bins can
 * be summed over up to ANALYSER_MOST_FRAMES frames. In double, two such sums can be multiplied.
 *
 * For a cross spectrum, measure each signal's frames of a block, transform them scaled, sum the
 * products, and hand the sums to scaled_sums_add with the sum of the two exponents. */
frame_scale analyser_measure(const analyser *engine, const void *samples, size_t frames);

/* These write (frames, bins) of X and of |X|², for the samples divided by 2^exponent. */
void analyser_transform_scaled(const analyser *engine, void *memory, const void *samples,
                               size_t frames, int exponent, void *spectra);
void analyser_power(const analyser *engine, void *memory, const void *samples, size_t frames,
                    int exponent, void *power);

/* Writes for each bin the sum of |X|² over the frames (AVERAGE_MEAN), or the greatest, for the
 * samples scaled as it returns. A NaN stays. The sum has the samples' precision, so keep to a
 * block's frames and add blocks up in a scaled_sums. */
frame_scale analyser_fold(const analyser *engine, void *memory, const void *samples, size_t frames,
                          average_mode mode, void *totals);

/* 2 where a bin of a real signal also stands for its mirror image, and otherwise 1. A sine of
 * amplitude A at a bin's centre has |X|·sides / window_sum = A. */
double analyser_sides(const analyser *engine, size_t bin);

/* Whether sums of the power of frames that were not scaled are well within their type. */
bool analyser_lost_nothing(const analyser *engine, const void *totals);

#endif
