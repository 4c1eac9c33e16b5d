#include "ops/transform/axis_transform.h"

#include <math.h>
#include <string.h>

#include "base/arena.h"
#include "base/checked.h"

static const axis_label *label_of(const axis_transform *along) {
    return &along->input->labels.axes[along->axis];
}

static size_t length_of(const axis_transform *along) {
    return along->input->layout.shape[along->axis];
}

/* The length of the side that is `halved_by` that kind. */
static size_t side_length(const axis_transform *along, fftk_kind halved_by) {
    return along->kind == halved_by ? along->size / 2 + 1 : along->size;
}

operation_axis axis_transform_steps(const axis_transform *along) {
    const size_t taken = side_length(along, FFTK_C2R);
    const size_t made = side_length(along, FFTK_R2C);
    return (operation_axis){
        .before =
            (along->takes_centred ? placement_uncentre : placement_resize)(length_of(along), taken),
        .after = along->makes_centred ? placement_reversed(placement_uncentre(made, made))
                                      : placement_resize(made, made),
        .transformed = true,
        .size = along->size,
    };
}

static transform_family family_of(const axis_transform *along) {
    return kind_is_real_to_real(along->kind) ? MADE_BY_COSINE : MADE_BY_FOURIER;
}

/* NULL unless the transform undoes the one on record. */
static const transform_record *undone_record(const axis_transform *along) {
    const transform_record *record = label_of(along)->record;
    return record != NULL && record->family == family_of(along) &&
                   record->is_inverse != (along->direction == FFTK_INVERSE)
               ? record
               : NULL;
}

static bool takes_spectrum(const axis_transform *along) {
    return undone_record(along) != NULL ||
           (along->direction == FFTK_INVERSE && axis_is_frequency(label_of(along)));
}

size_t axis_transform_recorded_size(const axis_transform *along) {
    const transform_record *record = undone_record(along);
    return record == NULL || record->length == LENGTH_UNKNOWN ? 0 : record->length;
}

/* Steps that were worked out in different ways differ by their rounding. */
static bool is_near(double a, double b) {
    return fabs(a - b) <= 1e-12 * fabs(b);
}

/* The frequency that bin 0 had when it was made. */
static double zero_frequency(const axis_transform *along) {
    const transform_record *record = undone_record(along);
    return record == NULL || record->is_inverse ? 0 : record->original.center;
}

/* The place of that bin, or NOWHERE. */
static const size_t NOWHERE = SIZE_MAX;
static size_t find_zero(const axis_transform *along) {
    const axis_label *bins = label_of(along);
    const size_t length = length_of(along);
    const double zero = zero_frequency(along);
    if (bins->per != 0) {
        const double steps = round((zero - bins->start) * bins->per / bins->span);
        const double place = steps < 0 && bins->is_wrapped ? steps + (double)length : steps;
        return place >= 0 && place < (double)length ? (size_t)place : NOWHERE;
    }
    for (size_t place = 0; bins->values != NULL && place < length; place++) {
        if (bins->values[place] == zero) {
            return place;
        }
    }
    return NOWHERE;
}

static bool check_half(const axis_transform *along, const char *command) {
    const axis_label *bins = label_of(along);
    const size_t length = length_of(along);
    const size_t used = size_min(length, side_length(along, FFTK_C2R));
    if (axis_has_coordinates(bins) && find_zero(along) != 0) {
        return stream_fail(along->input,
                           "%s takes half a spectrum from frequency zero up, but axis %zu starts "
                           "at %.10g; undo the shift with ifftshift, or a slice with pad",
                           command, along->axis, axis_coordinate(bins, length, 0));
    }
    return !bins->is_wrapped || used <= length / 2 + 1 ||
           stream_fail(along->input,
                       "%s takes half a spectrum, but axis %zu has the negative frequencies too; "
                       "use %s, or give --size %zu to drop them",
                       command, along->axis, along->direction == FFTK_INVERSE ? "ifft" : "fft",
                       length);
}

/* A band that was cut out of a spectrum may have any bin as its origin, which the centre of the
 * result then tells. It is only sure to be a slip where all the bins are there, or where the band
 * lies as the other convention would have it. */
static bool check_origin(const axis_transform *along, const char *command, bool has_shift) {
    const size_t length = length_of(along);
    const size_t zero = find_zero(along);
    const bool is_wrapped = label_of(along)->is_wrapped;
    const bool is_whole = length == axis_transform_recorded_size(along);
    if (length == 1 || zero == (along->takes_centred ? length / 2 : 0)) {
        return true;
    }
    if (along->takes_centred && is_wrapped && zero <= length / 2) {
        return stream_fail(along->input,
                           "frequency zero comes first along axis %zu, not at the centre; drop "
                           "--shift or --centered, or run fftshift before %s",
                           along->axis, command);
    }
    if (!along->takes_centred && zero == length / 2) {
        return stream_fail(along->input,
                           "frequency zero is at the centre of axis %zu; %srun ifftshift before %s",
                           along->axis, has_shift ? "give --shift, or " : "", command);
    }
    return zero == NOWHERE || !(is_whole || is_wrapped) ||
           stream_fail(along->input,
                       "frequency zero is at place %zu of axis %zu, but %s needs it at %zu; "
                       "fftshift is undone by ifftshift, and by nothing else at an odd length",
                       zero, along->axis, command, along->takes_centred ? length / 2 : 0);
}

bool axis_transform_check(const axis_transform *along, const char *command, bool has_shift) {
    if (!takes_spectrum(along)) {
        return true;
    }
    if (kind_is_real_to_real(along->kind)) {
        const axis_label *bins = label_of(along);
        const size_t length = length_of(along);
        return undone_record(along) == NULL ||
               axis_coordinate(bins, length, 0) <= axis_coordinate(bins, length, length - 1) ||
               stream_fail(along->input,
                           "%s takes the lowest frequency first, but axis %zu is shifted or "
                           "reversed; undo that first",
                           command, along->axis);
    }
    return along->kind == FFTK_C2R ? check_half(along, command)
                                   : check_origin(along, command, has_shift);
}

/* What is left of a label whose axis gets other places. */
static axis_label without_lists(axis_label label) {
    label.values = NULL;
    label.names = label.units = NULL;
    return label.is_wrapped ? (axis_label){.name = label.name, .unit = label.unit} : label;
}

/* From the start to the middle of an axis, or 0 if it has no step. */
static double reach_of_middle(const axis_label *label, size_t length) {
    const size_t middle = length / 2;
    return label->per == 0 ? 0 : (double)middle * label->span / label->per;
}

/* The axis as the transform takes it, after padding or cutting. */
static axis_label resized(const axis_transform *along) {
    if (along->size == length_of(along)) {
        return *label_of(along);
    }
    axis_label label = without_lists(*label_of(along));
    if (along->takes_centred) {
        label.start +=
            reach_of_middle(&label, length_of(along)) - reach_of_middle(&label, along->size);
    }
    return label;
}

/* The frequency of a cosine or sine transform's first coefficient, in steps. */
static double first_coefficient(const axis_transform *along) {
    const fftk_kind kind =
        operation_cosine_kind(&(operation){.kind = along->kind, .direction = along->direction});
    return kind_type(kind) > 2 ? 0.5 : kind_is_sine(kind) ? 1 : 0;
}

static bool make_bins(const axis_transform *along, axis_label *bins) {
    const resources *limits = along->input->limits;
    const transform_record record = {.family = family_of(along),
                                     .is_inverse = along->direction == FFTK_INVERSE,
                                     .original = resized(along),
                                     .length = along->size};
    if (!axis_of_frequency(limits, label_of(along), kind_period(along->kind, along->size), bins)) {
        return false;
    }
    if (bins->per != 0) {
        bins->name = axis_is_frequency(label_of(along)) ? "lag" : bins->name;
        if (record.family == MADE_BY_COSINE) {
            bins->start = first_coefficient(along) * bins->span / bins->per;
        } else {
            bins->start = record.is_inverse ? 0 : bins->start;
            bins->start -= along->makes_centred ? reach_of_middle(bins, along->size) : 0;
            bins->is_wrapped = along->kind != FFTK_R2C && !along->makes_centred;
        }
    }
    bins->record = arena_copy(limits, &record, sizeof record);
    return bins->record != NULL;
}

/* The places in a unit of the result, as the step of the bins has it. */
static double rate_of_bins(const axis_transform *along) {
    const axis_label *bins = label_of(along);
    return fabs(bins->span) * (double)kind_period(along->kind, along->size) / fabs(bins->per);
}

/* The frequency of the bin that the inverse takes for its origin. */
static double center_of_bins(const axis_transform *along) {
    const size_t length = length_of(along);
    const size_t origin = along->takes_centred ? length / 2 : 0;
    return family_of(along) == MADE_BY_COSINE || !axis_has_coordinates(label_of(along)) ||
                   find_zero(along) == origin
               ? zero_frequency(along)
               : axis_coordinate(label_of(along), length, origin);
}

static axis_label restore(const axis_transform *along, const transform_record *record) {
    axis_label label = record->original;
    if (side_length(along, FFTK_R2C) != record->length) {
        label = without_lists(label);
    }
    if (label.per == 0) {
        return label;
    }
    const double rate = fabs(label.per / label.span);
    const double new_rate = label_of(along)->per != 0
                                ? rate_of_bins(along)
                                : rate * (double)along->size / (double)record->length;
    const double reach = reach_of_middle(&label, record->length);
    if (!is_near(new_rate, rate) && isnormal(new_rate)) {
        label.per = copysign(new_rate * label.span, label.per);
    }
    label.start += along->makes_centred ? reach - reach_of_middle(&label, along->size) : 0;
    if (axis_is_time(&label) && !record->is_inverse) {
        label.center = center_of_bins(along);
    }
    return label;
}

/* For a spectrum that has no record, such as one from a table. */
static bool derive(const axis_transform *along, axis_label *result) {
    const axis_label *bins = label_of(along);
    *result = (axis_label){0};
    if (bins->per == 0 || bins->unit == NULL) {
        return true;
    }
    if (strcmp(bins->unit, "Hz") == 0) {
        *result = axis_of_time(rate_of_bins(along));
        result->center = center_of_bins(along);
        return true;
    }
    const bool well = axis_of_frequency(along->input->limits, bins,
                                        kind_period(along->kind, along->size), result);
    result->name = NULL;
    return well;
}

bool axis_transform_label(const axis_transform *along, axis_label *result) {
    if (undone_record(along) != NULL) {
        *result = restore(along, undone_record(along));
        return true;
    }
    if (takes_spectrum(along)) {
        return derive(along, result);
    }
    *result = (axis_label){0};
    return !labels_exist(&along->input->labels, along->input->layout.rank) ||
           make_bins(along, result);
}
