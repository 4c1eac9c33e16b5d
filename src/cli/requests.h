/* Turns the options of a run into sources and sink requests. */
#ifndef CLI_REQUESTS_H
#define CLI_REQUESTS_H

#include "cli/command.h"
#include "io/sink.h"
#include "io/source.h"

/* How to read operand 0 or 1, with the rate of --rate or --like. */
source_request input_request(const invocation *call, size_t operand);

/* How to read a tensor that an option names, such as a window: as it is. */
source_request side_request(const invocation *call);

/* These all apply --resample. */
bool open_requested(const invocation *call, const char *path, const source_request *request,
                    source **opened);
bool open_input(const invocation *call, size_t operand, source **opened);

/* One of call->all_inputs. The options describe each of them as they do a first input. */
bool open_one_of_many(const invocation *call, size_t index, source **opened);

/* Copies the call, with the times given for --size, --hop and --win-length turned into samples at
 * that rate, which is 0 if there is none. *timed points to *options. */
bool timed_call(const invocation *call, double rate, invocation *timed, settings *options);

/* Runs `work` on the first input, with the call timed for its rate, and closes it. */
bool with_input(const invocation *call, bool (*work)(const invocation *call, source *input));

/* The same as open_input for an operand that is never complex, and so never pairs. */
bool open_real_input(const invocation *call, size_t operand, source **opened);

/* Refuses rates that differ. *rate is 0 if neither input has one. */
bool common_rate(const source_info *first, const source_info *second, report *problems,
                 double *rate);

/* Opens both operands or neither. Rates that differ are an error; *rate is 0 if there is none. */
bool open_both_inputs(const invocation *call, source *opened[MOST_OPERANDS], double *rate);

/* How to write the result, whose sample rate is `rate`, or else that of --rate or --like. */
sink_request output_request(const invocation *call, double rate, storage_order default_order);

/* The same, with the path and the form of a table. */
destination output_target(const invocation *call, double rate, storage_order default_order);

/* The same for a signal that a command has made or conditioned. With no format named, it is WAV
 * that carries all that is known of the signal, if it fits one. */
destination signal_target(const invocation *call, const source *signal);

/* That of --precision, or else the wider of those of the inputs. `second` may be NULL. */
fftk_precision working_precision(const invocation *call, const source *first, const source *second);

#endif
