/* The values of all options, parsed and range-checked. An option that was not given is zero. */
#ifndef OPS_OLD_SETTINGS_H
#define OPS_OLD_SETTINGS_H

#include <stddef.h>

#include "data/format.h"
#include "data/reading.h"
#include "formats/text/options.h"
#include "ops/analysis/mel.h"
#include "ops/analysis/spectrum.h"
#include "picture/axis.h"
#include "picture/request.h"
#include "signal/analyser.h"
#include "signal/convolution.h"
#include "signal/frequency_list.h"
#include "signal/weighting.h"
#include "tensor/layout.h"
#include "tensor/part.h"

/* In the order of --help. Where rows share a name, as for --size, a command accepts one of them. */
typedef enum {
    OPTION_END,

    OPTION_TYPE,
    OPTION_AXES,
    OPTION_NDIM,
    OPTION_SIZES,
    OPTION_SIZE,
    OPTION_SIZE_OR_ALL,
    OPTION_NORM,
    OPTION_SHIFT,
    OPTION_CENTERED,
    OPTION_GRAD,
    OPTION_TRANSPOSE,
    OPTION_CONJ,
    OPTION_MODE,
    OPTION_L2,
    OPTION_RTOL,
    OPTION_ATOL,
    OPTION_ULPS,
    OPTION_HOP,
    OPTION_WINDOW,
    OPTION_WIN_LENGTH,
    OPTION_PAD,
    OPTION_LENGTH,
    OPTION_TWO_SIDED,
    OPTION_MELS,
    OPTION_HTK,
    OPTION_MEL_NORM,
    OPTION_PRESET,
    OPTION_CHUNK,
    OPTION_COEFFS,
    OPTION_SCALE,
    OPTION_DB,
    OPTION_AVERAGE,
    OPTION_DETREND,
    OPTION_SMOOTH,
    OPTION_PEAK_COUNT,
    OPTION_EACH,
    OPTION_PERIOD,
    OPTION_OUT_RATE,
    OPTION_FREQ,
    OPTION_LOWPASS,
    OPTION_HIGHPASS,
    OPTION_BAND,
    OPTION_STOP,
    OPTION_NOTCH,
    OPTION_HARMONICS,
    OPTION_TRANSITION,
    OPTION_MADE_DURATION,
    OPTION_MADE_RATE,
    OPTION_MADE_SHAPE,
    OPTION_AMPLITUDE,
    OPTION_SEED,
    OPTION_FLOOR,
    OPTION_COUNTED_HARMONICS,
    OPTION_MEASURED_BAND,
    OPTION_FRACTION,
    OPTION_WEIGHTING,
    OPTION_PHAT,
    OPTION_MAX_LAG,
    OPTION_FMIN,
    OPTION_FMAX,
    OPTION_CENTER_FREQ,
    OPTION_JSON,
    OPTION_WIDTH,
    OPTION_HEIGHT,
    OPTION_FREQ_SCALE,
    OPTION_MAX,
    OPTION_RANGE,
    OPTION_MAX_DB,
    OPTION_RANGE_DB,
    OPTION_COLORMAP,
    OPTION_TITLE,
    OPTION_BARE,
    OPTION_LINES,
    OPTION_LABELS,
    OPTION_UNIT,
    OPTION_LEVEL_SCALE,
    OPTION_SQUARE,
    OPTION_ORIGIN,
    OPTION_DPI,
    OPTION_LIVE,

    OPTION_FROM, /* the first about input */
    OPTION_MEMBER,
    OPTION_IN_DTYPE,
    OPTION_SHAPE,
    OPTION_OFFSET,
    OPTION_IN_ORDER,
    OPTION_INTERLEAVED,
    OPTION_IN_PAIRS,
    OPTION_CHANNEL,
    OPTION_MONO,
    OPTION_START,
    OPTION_DURATION,
    OPTION_RATE,
    OPTION_RESAMPLE,
    OPTION_LIKE,
    OPTION_SEPARATOR,
    OPTION_DECIMAL_COMMA,
    OPTION_TIME_COLUMN,
    OPTION_TIME_UNIT,
    OPTION_TIME_FORMAT,
    OPTION_GAPS,
    OPTION_SKIP_BAD_LINES,
    OPTION_ROWS,

    OPTION_OUTPUT, /* the first about output */
    OPTION_OUT_DIR,
    OPTION_TO,
    OPTION_DTYPE,
    OPTION_ORDER,
    OPTION_PART,
    OPTION_OUT_PAIRS,
    OPTION_PAIRS,

    OPTION_PRECISION, /* the first general one */
    OPTION_THREADS,
    OPTION_MEMORY,
    OPTION_QUIET,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_COUNT
} option_id;

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): there is one, ordered for reading */
typedef struct {
    /* 0 for an option that was not given; otherwise it rises along the command line. */
    unsigned given[OPTION_COUNT];

    unsigned cosine_type;
    axis_list axes;
    size_t ndim;
    length_list sizes; /* OPTION_SIZES */
    size_t size;       /* OPTION_SIZE and OPTION_SIZE_OR_ALL, where "all" is SIZE_MAX */
    /* As typed. `size`, `hop`, `win_length` and `length` follow from these. */
    time_span size_span, hop_span, win_span, length_span;
    fftk_norm norm;
    bool shift, centered;
    const char *grad;

    bool transpose, conj;
    convolve_mode mode;
    double l2, rtol, atol, ulps;
    bool json;

    size_t hop, win_length, length;
    const char *window;
    pad_mode pad;
    bool two_sided;
    size_t mels;
    bool htk;
    mel_norm mel_norm;
    mel_preset preset;
    spectrum_scale scale;
    bool db;
    average_mode average;
    detrend_mode detrend;
    size_t smooth; /* the N of 1/N */
    size_t peak_count, coeffs;
    bool each;
    time_unit period;
    double chunk;
    double fmin, fmax, center_freq;

    double out_rate, freq, lowpass, highpass, transition, amplitude;
    band_list band, stop;
    frequency_list notch;
    size_t harmonics, seed;

    double floor, max_lag;
    size_t fraction;
    weighting weighting;
    bool phat;

    size_t width, height;
    axis_scale freq_scale;
    double max, range;
    colormap colormap;
    const char *title, *labels, *unit;
    axis_scale level_scale;
    picture_origin origin;
    size_t dpi;
    bool bare, lines, square, live;

    const char *from;
    const char *member;
    stored_type in_dtype;
    length_list shape;
    size_t offset;
    storage_order in_order;
    size_t interleaved;
    unsigned in_pairs; /* one bit for each operand */
    const char *channel;
    bool mono;
    double start, duration, rate, resample;
    const char *like;
    const char *separator, *time_column, *time_format;
    time_unit time_unit;
    gap_rule gaps;
    bool decimal_comma, skip_bad_lines, rows;

    const char *output, *out_dir, *to;
    stored_type dtype;
    storage_order order;
    complex_part part;
    bool out_pairs, pairs;

    fftk_precision precision;
    size_t threads, memory;
    bool quiet, help, version;
} settings;

#endif
