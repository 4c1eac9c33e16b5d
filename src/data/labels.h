/* What a tensor's axes and values stand for. Labels are plain values: the texts and lists that they
 * point to never change, and last as long as the job's arena. */
#ifndef DATA_LABELS_H
#define DATA_LABELS_H

#include "base/resources.h"
#include "signal/framing.h"
#include "tensor/layout.h"
#include "tensor/part.h"

typedef struct transform_record transform_record;

/* The values at the place of that name count from 1, and text shows k as words[k − 1]. */
typedef struct {
    const char *name; /* or NULL, for none */
    const char *const *words;
    size_t count;
} coded_place;

/* All zero is an axis with no label. Its length is that of the layout. */
typedef struct {
    const char *name, *unit; /* or NULL */

    /* Unless `per` is 0, place i lies at start + i · span / per. The step is a fraction so that a
     * rate stays exact: 1 second per 44100 samples, or 44100 Hz per 2048 bins. */
    double start, span, per;
    bool is_wrapped; /* in FFT order: the later half of n places lies n steps earlier */

    const double *values; /* or NULL: coordinates that have no one step; `span` may be their mean */
    const char *const *names; /* or NULL: a name for each place */
    const char *const *units; /* or NULL: that of the values at each place; empty for none */
    coded_place coded;

    double center;  /* of a time: the frequency that 0 Hz of a complex signal stands for */
    bool has_dates; /* of a time, whose 0 is then `epoch` seconds after 1970 began */
    double epoch;

    const transform_record *record; /* or NULL: of the transform that made the axis */
} axis_label;

typedef enum { MADE_BY_FOURIER, MADE_BY_COSINE, MADE_BY_FRAMES } transform_family;

/* What an inverse needs to restore the axis that a transform took. */
struct transform_record {
    transform_family family;
    bool is_inverse; /* it was an inverse that made frequencies of a signal, as ihfft does */
    axis_label original;
    size_t length; /* of that axis, as padded or cut; LENGTH_UNKNOWN until a stream ends */

    /* Of frames. */
    size_t size, hop, window_length;
    pad_mode pad;
    bool two_sided;
    const char *window;    /* as --window names a formula; NULL for a file of weights */
    const double *weights; /* those of such a file, or NULL if they could not be kept */
};

/* All zero is a tensor with no labels. */
typedef struct {
    const char *name, *unit;   /* of all the values; or NULL */
    axis_label axes[MAX_RANK]; /* as the user numbers them */
} tensor_labels;

/* An index that no axis has. */
enum { NO_AXIS = MAX_RANK };

/* `rate` samples a second, from 0. A rate of 0 gives no label. */
axis_label axis_of_time(double rate);

/* The bins of a transform of `size` places along that axis, from its centre frequency upward. Time
 * gives frequency in Hz, and metres in 1/m. An axis with no step gives no label. */
bool axis_of_frequency(const resources *limits, const axis_label *along, size_t size,
                       axis_label *bins);

bool axis_is_labelled(const axis_label *axis);
bool axis_is_time(const axis_label *axis);
bool axis_is_frequency(const axis_label *axis);

static inline bool axis_has_coordinates(const axis_label *axis) {
    return axis->per != 0 || axis->values != NULL;
}

/* The samples in a unit of an axis that has a step, or a mean one. 0 for one of frequencies. */
double axis_rate(const axis_label *axis);

/* Of a place on an axis of that length. With no coordinates, it is the place itself. */
double axis_coordinate(const axis_label *axis, size_t length, size_t place);

/* Makes the label that of `count` places, `step` apart from `first` on. */
bool axis_take(const resources *limits, axis_label *axis, size_t length, size_t first,
               ptrdiff_t step, size_t count);

/* The same for any places. */
bool axis_pick(const resources *limits, axis_label *axis, size_t length, const size_t *places,
               size_t count);

/* Whether a tensor of that rank has any. */
bool labels_exist(const tensor_labels *labels, size_t rank);

/* The last axis that is a time, or NO_AXIS. */
size_t labels_time_axis(const tensor_labels *labels, size_t rank);

/* The rate of the signal that a tensor is, or was made from by a transform; 0 if there is none. */
double labels_sample_rate(const tensor_labels *labels, size_t rank);

/* `rank` is the one before the change. An axis with one name passes it to the values. */
void labels_remove_axis(tensor_labels *labels, size_t rank, size_t axis);
void labels_insert_axis(tensor_labels *labels, size_t rank, size_t axis, axis_label added);

/* For values that are now in `unit`, which is NULL if the old one no longer holds. */
void labels_set_unit(tensor_labels *labels, size_t rank, const char *unit);

/* What --part makes of the labels. */
void labels_take_part(tensor_labels *labels, size_t rank, complex_part part);

#endif
