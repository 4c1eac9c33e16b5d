/* The labels of an output that is one signal, or several side by side, as WAV and SigMF hold it. */
#ifndef FORMATS_RECORDING_H
#define FORMATS_RECORDING_H

#include "data/writer.h"

typedef struct {
    tensor_labels labels;
    size_t rank; /* 1 or 2, with time last */
    size_t signals;
} recording;

recording recording_of(const writer *output);

static inline const axis_label *recording_time(const recording *made) {
    return &made->labels.axes[made->rank - 1];
}

/* A text for each signal, or NULL. */
const char *const *recording_names(const recording *made);
const char *const *recording_units(const recording *made);

/* Whether the labels say more than those texts, a rate and a centre frequency. */
bool recording_says_more(const recording *made);

/* As labels_print. It states no length for the time, which a pipe does not know. */
char *recording_print(const recording *made, size_t most, report *problems);

/* For a reader: labels the last axis as a time, and the first of two as that of channels. */
void recording_label(stream *tensor, double rate);

/* For a reader too. A centre of 0 changes nothing. */
void recording_set_center(stream *tensor, double center);

#endif
