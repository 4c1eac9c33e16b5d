/* What an audio format can hold, and what that makes of a tensor. */
#ifndef FORMATS_AUDIO_OUTPUT_RULES_H
#define FORMATS_AUDIO_OUTPUT_RULES_H

#include "data/sink_plan.h"

enum { AUDIO_MOST_CHANNELS = 1024 }; /* libsndfile reads no more */

typedef struct {
    const char *name;
    size_t most_channels;
    double most_rate;
    bool has_wide_samples; /* pcm32, float32 and float64 */
    bool has_exact_rate;   /* or else only whole ones */
    scalar_type byte_type; /* its 8-bit samples, signed or not */
} audio_limits;

/* Whether a rate is a whole number, but for the error of the arithmetic that gave it. */
bool is_whole_rate(double rate);

/* Settles the plan's types and its rate, or fails if the format cannot hold them. */
bool audio_plan(const audio_limits *limits, const char *name, const layout *delivered,
                report *problems, sink_plan *plan);

#endif
