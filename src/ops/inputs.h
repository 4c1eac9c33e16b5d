/* How an op opens its inputs, and the options that say what to take of them. */
#ifndef OPS_INPUTS_H
#define OPS_INPUTS_H

#include "data/reading.h"
#include "ops/op.h"
#include "signal/framing.h"

typedef struct {
    const char *from;
    unsigned in_pairs; /* one bit for each operand */
    bool pairs;
    const char *channel;
    bool mono;
    double start, duration, rate;
    const char *like;
} input_options;

/* Every op with an input has this one, and one that `takes_signals` the next. */
extern const option_set input_option_set, signal_option_set;

/* For an op's `shared` list: --resample, --precision and --ends. */
extern const option_set resample_option_set, precision_option_set, ends_option_set;
#define ENDS_OPTION                                                                                \
    { &ends_option_set, NULL }
#define RESAMPLE_OPTION                                                                            \
    { &resample_option_set, NULL }
#define PRECISION_OPTION                                                                           \
    { &precision_option_set, NULL }

/* The functions that open give NULL after a failure. */

/* One of call->inputs, with all the options applied. */
stream *call_input(invocation *call, size_t operand);

/* The same in two steps, for an op that changes how it is read. The options that describe a first
 * input apply to operand 0. */
read_request call_request(const invocation *call, size_t operand);
stream *call_open(invocation *call, const char *path, const read_request *request);

/* How to read a tensor that an option names, such as a gradient: as it is. */
read_request call_side_request(const invocation *call);

/* Opens both operands. Rates that differ are an error. */
bool call_inputs(invocation *call, stream *opened[MOST_OPERANDS]);

/* Refuses two inputs whose times have different rates. The second names --resample, if the op has
 * it. */
bool require_same_rate(const stream *first, const stream *second);
bool call_require_same_rate(const invocation *call, const stream *first, const stream *second);

/* For an op that `takes_signals`, and whose result is signals again: puts their axis back where
 * the first input had it. It takes NULL, and gives `result` or NULL. */
stream *call_restore_axis(const invocation *call, stream *result);

/* That of --rate or --like, or else 0. */
double call_stated_rate(const invocation *call);

/* That of --precision, or else the wider of those of the inputs. `second` may be NULL. */
fftk_precision call_precision(const invocation *call, const stream *first, const stream *second);

/* How --ends continues a signal. An op that lacks the option predicts. */
edge_rule call_ends(const invocation *call);

/* The samples that a field of the call's options stands for, at a rate that may be 0. */
bool call_samples(const invocation *call, const time_span *span, double rate, size_t *samples);

/* For whoever runs the op. The first fills call->like. The second follows the op's work, and gives
 * the warnings that reading the inputs has led to. */
bool call_read_like(invocation *call);
bool call_finish_inputs(const invocation *call);

#endif
