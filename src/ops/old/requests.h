/* Turns the options of a run into sources and sink requests. */
#ifndef OPS_OLD_REQUESTS_H
#define OPS_OLD_REQUESTS_H

#include "data/signals.h"
#include "data/sink.h"
#include "data/stream.h"
#include "formats/catalog.h"
#include "formats/open.h"
#include "ops/inputs.h"
#include "ops/old/deliver.h"
#include "ops/old/options.h"
#include "ops/op.h"
#include "ops/outputs.h"

#define OPTIONS(...) ((const int[]){__VA_ARGS__, OPTION_END})

/* All that describes or selects input, but for OPTION_IN_PAIRS. */
#define INPUT_OPTIONS                                                                              \
    OPTION_FROM, OPTION_MEMBER, OPTION_IN_DTYPE, OPTION_SHAPE, OPTION_OFFSET, OPTION_IN_ORDER,     \
        OPTION_INTERLEAVED, OPTION_CHANNEL, OPTION_MONO, OPTION_START, OPTION_DURATION,            \
        OPTION_RATE, OPTION_LIKE, OPTION_SEPARATOR, OPTION_DECIMAL_COMMA, OPTION_TIME_COLUMN,      \
        OPTION_TIME_UNIT, OPTION_TIME_FORMAT, OPTION_GAPS, OPTION_SKIP_BAD_LINES, OPTION_ROWS
#define PAIRS_INPUT_OPTIONS INPUT_OPTIONS, OPTION_IN_PAIRS, OPTION_PAIRS
#define OUTPUT_OPTIONS                                                                             \
    OPTION_TO, OPTION_DTYPE, OPTION_ORDER, OPTION_PART, OPTION_OUT_PAIRS, OPTION_ROWS
/* Those of a command that computes a tensor from tensors. */
#define TENSOR_OPTIONS PAIRS_INPUT_OPTIONS, OUTPUT_OPTIONS, OPTION_PRECISION

static inline const settings *settings_of(const invocation *call) {
    return call->old_settings;
}

static inline bool was_given(const invocation *call, int option) {
    return settings_of(call)->given[option] != 0;
}

bool old_run(invocation *call);

/* How to read operand 0 or 1, with the rate of --rate or --like. */
read_request input_request(const invocation *call, size_t operand);

/* How to read a tensor that an option names, such as a window: as it is. */
read_request side_request(const invocation *call);

/* These all apply --resample. */
bool open_requested(const invocation *call, const char *path, const read_request *request,
                    stream **opened);
bool open_input(const invocation *call, size_t operand, stream **opened);

/* One of call->inputs. The options describe each of them as they do a first input. */
bool open_one_of_many(const invocation *call, size_t index, stream **opened);

/* Copies the call, with the times given for --size, --hop and --win-length turned into samples at
 * that rate, which is 0 if there is none. *timed points to *options. */
bool timed_call(const invocation *call, double rate, invocation *timed, settings *options);

/* Runs `work` on the first input, with the call timed for its rate, and closes it. */
bool with_input(const invocation *call, bool (*work)(const invocation *call, stream *input));

/* The same as open_input for an operand that is never complex, and so never pairs. */
bool open_real_input(const invocation *call, size_t operand, stream **opened);

/* Refuses rates that differ. *rate is 0 if neither input has one. */
bool common_rate(const stream *first, const stream *second, report *problems, double *rate);

/* Opens both operands or neither. Rates that differ are an error; *rate is 0 if there is none. */
bool open_both_inputs(const invocation *call, stream *opened[MOST_OPERANDS], double *rate);

/* How to write the result, whose sample rate is `rate`, or else that of --rate or --like. */
sink_request output_request(const invocation *call, double rate, storage_order default_order);

/* The same, with the path and the form of a table. */
destination output_target(const invocation *call, double rate, storage_order default_order);

/* The same for a signal that a command has made or conditioned. With no format named, it is WAV
 * that carries all that is known of the signal, if it fits one. */
destination signal_target(const invocation *call, const stream *signal);

/* That of --precision, or else the wider of those of the inputs. `second` may be NULL. */
fftk_precision working_precision(const invocation *call, const stream *first, const stream *second);

#endif
