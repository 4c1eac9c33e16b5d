/* The options that all commands over frames share, and their defaults. */
#ifndef OPS_ANALYSIS_FRAME_OPTIONS_H
#define OPS_ANALYSIS_FRAME_OPTIONS_H

#include "ops/op.h"
#include "signal/analyser.h"
#include "signal/framing.h"

/* For an op's `shared` list. The first has --size, --hop, --window, --win-length and --pad. The
 * second has the first three, and its --size may be "all", which gives SIZE_MAX. */
extern const option_set frame_option_set, segment_option_set;

/* In samples. Zero or NULL is the default. */
typedef struct {
    size_t size, hop, win_length;
    const char *window;
    pad_mode pad;
    fftk_precision precision;
    bool cuts_times; /* to whole samples, where they are otherwise rounded */
} frame_options;

enum { STFT_DEFAULT_SIZE = 2048 };

/* Puts what either set was given over the defaults in *options, with times as samples at `rate`,
 * which may be 0. The precision is the call's for that input. */
bool call_frame_options(const invocation *call, const stream *input, double rate,
                        frame_options *options);

/* As a short-time transform has them: the window fills the frame, and hops by a quarter of itself.
 * Without a `fallback_size`, a file of weights sets the size. Release the window after a failure
 * too. */
bool frame_options_resolve(const frame_options *options, size_t fallback_size,
                           const resources *limits, framing *cut, window *taper);

/* The type that the input's samples are read as. */
dtype frame_options_type(const frame_options *options, const stream *input);

/* The frames of a short-time transform of a fresh input, and what transforms them. Unless `record`
 * is NULL, it gets all that an inverse needs but the length. */
bool frame_options_open(const frame_options *options, stream *input, framing *cut,
                        analyser **engine, transform_record **record);

/* The centres of the frames that are cut along an axis. */
axis_label axis_of_frames(const axis_label *along, const framing *cut);

#endif
