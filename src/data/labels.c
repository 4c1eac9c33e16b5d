#include "data/labels.h"

#include <math.h>
#include <string.h>

#include "base/arena.h"
#include "base/checked.h"

static bool is_text(const char *text, const char *wanted) {
    return text != NULL && strcmp(text, wanted) == 0;
}

axis_label axis_of_time(double rate) {
    return rate == 0 ? (axis_label){0}
                     : (axis_label){.name = "time", .unit = "s", .span = 1, .per = rate};
}

static bool invert_unit(const resources *limits, const char *unit, const char **inverse) {
    if (unit == NULL || is_text(unit, "s") || is_text(unit, "Hz")) {
        *inverse = unit == NULL ? NULL : is_text(unit, "s") ? "Hz" : "s";
    } else {
        *inverse = strncmp(unit, "1/", 2) == 0 ? unit + 2 : arena_text(limits, "1/%s", unit);
    }
    return unit == NULL || *inverse != NULL;
}

bool axis_of_frequency(const resources *limits, const axis_label *along, size_t size,
                       axis_label *bins) {
    const axis_label taken = *along; /* it may be `bins` */
    *bins = (axis_label){0};
    if (taken.per == 0) {
        return true;
    }
    *bins = (axis_label){.name = "frequency",
                         .start = taken.center,
                         .span = fabs(taken.per / taken.span),
                         .per = (double)size};
    return invert_unit(limits, taken.unit, &bins->unit);
}

bool axis_is_labelled(const axis_label *axis) {
    return axis->name != NULL || axis->unit != NULL || axis_has_coordinates(axis) ||
           axis->names != NULL || axis->units != NULL || axis->record != NULL;
}

bool axis_is_time(const axis_label *axis) {
    return is_text(axis->name, "time") || (is_text(axis->name, "lag") && is_text(axis->unit, "s"));
}

bool axis_is_frequency(const axis_label *axis) {
    return is_text(axis->name, "frequency");
}

double axis_rate(const axis_label *axis) {
    return axis->per == 0 || axis_is_frequency(axis) ? 0 : fabs(axis->per / axis->span);
}

/* The steps from the start to a place. */
static double steps_to(const axis_label *axis, size_t length, size_t place) {
    return axis->is_wrapped && place >= length - length / 2 ? -(double)(length - place)
                                                            : (double)place;
}

double axis_coordinate(const axis_label *axis, size_t length, size_t place) {
    if (axis->per != 0) {
        /* A start that is so many steps from 0 is counted as those, so that 0.1 + 0.2 is 0.3. */
        const double steps = steps_to(axis, length, place);
        const double before = rint(axis->start * axis->per / axis->span);
        return before * axis->span / axis->per == axis->start
                   ? (before + steps) * axis->span / axis->per
                   : axis->start + steps * axis->span / axis->per;
    }
    return axis->values != NULL ? axis->values[place] : (double)place;
}

/* Either a list, or places that are evenly spaced. */
typedef struct {
    const size_t *list;
    size_t first, count;
    ptrdiff_t step;
} place_set;

static size_t place_at(const place_set *places, size_t index) {
    return places->list != NULL ? places->list[index]
                                : places->first + index * (size_t)places->step;
}

static bool pick_texts(const resources *limits, const char *const **texts,
                       const place_set *places) {
    if (*texts == NULL) {
        return true;
    }
    const char **picked = (const char **)arena_allocate(limits, places->count, sizeof *picked);
    for (size_t i = 0; picked != NULL && i < places->count; i++) {
        picked[i] = (*texts)[place_at(places, i)];
    }
    *texts = picked;
    return picked != NULL;
}

static bool list_coordinates(const resources *limits, axis_label *axis, size_t length,
                             const place_set *places) {
    double *values = arena_allocate(limits, places->count, sizeof *values);
    for (size_t i = 0; values != NULL && i < places->count; i++) {
        values[i] = axis_coordinate(axis, length, place_at(places, i));
    }
    axis->values = values;
    axis->span *= axis->per == 0 ? (double)places->step : 0;
    axis->start = axis->per = 0;
    return values != NULL;
}

static bool stay_even(const axis_label *axis, size_t length, const place_set *places) {
    if (axis->per == 0 || places->list != NULL) {
        return false;
    }
    return !axis->is_wrapped || places->count == 0 ||
           (steps_to(axis, length, places->first) < 0) ==
               (steps_to(axis, length, place_at(places, places->count - 1)) < 0);
}

/* Frames with no coordinates cannot show which of them a slice has kept, so their record does. */
static bool keep_frames(const resources *limits, axis_label *axis, const place_set *places) {
    if (axis->record == NULL || axis->record->family != MADE_BY_FRAMES || axis->per != 0 ||
        places->step <= 0) {
        return true;
    }
    transform_record *record = arena_copy(limits, axis->record, sizeof *record);
    axis->record = record;
    if (record == NULL) {
        return false;
    }
    const size_t length = record->length;
    const size_t skipped = size_min(size_mul(places->first, record->hop), length - 1);
    record->hop = size_mul(record->hop, places->count > 1 ? (size_t)places->step : 1);
    record->length -= length == LENGTH_UNKNOWN ? 0 : skipped;
    return axis_take(limits, &record->original, length, skipped, 1, record->length);
}

static bool keep_places(const resources *limits, axis_label *axis, size_t length,
                        const place_set *places) {
    if (!keep_frames(limits, axis, places)) {
        return false;
    }
    if (stay_even(axis, length, places)) {
        axis->start = axis_coordinate(axis, length, places->first);
        axis->span *= (double)places->step;
    } else if (axis_has_coordinates(axis) && !list_coordinates(limits, axis, length, places)) {
        return false;
    }
    axis->is_wrapped = false;
    return pick_texts(limits, &axis->names, places) && pick_texts(limits, &axis->units, places);
}

bool axis_take(const resources *limits, axis_label *axis, size_t length, size_t first,
               ptrdiff_t step, size_t count) {
    return (first == 0 && step == 1 && count == length) ||
           keep_places(limits, axis, length, &(place_set){NULL, first, count, step});
}

bool axis_pick(const resources *limits, axis_label *axis, size_t length, const size_t *places,
               size_t count) {
    return keep_places(limits, axis, length, &(place_set){places, 0, count, 0});
}

bool labels_exist(const tensor_labels *labels, size_t rank) {
    bool found = labels->name != NULL || labels->unit != NULL;
    for (size_t axis = 0; axis < rank; axis++) {
        found = found || axis_is_labelled(&labels->axes[axis]);
    }
    return found;
}

size_t labels_time_axis(const tensor_labels *labels, size_t rank) {
    for (size_t axis = rank; axis-- > 0;) {
        if (axis_is_time(&labels->axes[axis])) {
            return axis;
        }
    }
    return NO_AXIS;
}

double labels_sample_rate(const tensor_labels *labels, size_t rank) {
    for (size_t i = rank; i-- > 0;) {
        const axis_label *axis = &labels->axes[i];
        while (axis->record != NULL) {
            axis = &axis->record->original;
        }
        if (axis_is_time(axis) && axis_rate(axis) != 0) {
            return axis_rate(axis);
        }
    }
    return 0;
}

void labels_remove_axis(tensor_labels *labels, size_t rank, size_t axis) {
    axis_label *removed = &labels->axes[axis];
    if (removed->names != NULL) {
        labels->name = removed->names[0];
    }
    if (removed->units != NULL && removed->units[0][0] != '\0') {
        labels->unit = removed->units[0];
    }
    memmove(removed, removed + 1, (rank - 1 - axis) * sizeof *removed);
    labels->axes[rank - 1] = (axis_label){0};
}

void labels_insert_axis(tensor_labels *labels, size_t rank, size_t axis, axis_label added) {
    memmove(&labels->axes[axis + 1], &labels->axes[axis], (rank - axis) * sizeof added);
    labels->axes[axis] = added;
}

void labels_set_unit(tensor_labels *labels, size_t rank, const char *unit) {
    labels->unit = unit;
    for (size_t axis = 0; axis < rank; axis++) {
        labels->axes[axis].units = NULL;
    }
}

void labels_take_part(tensor_labels *labels, size_t rank, complex_part part) {
    if (part != PART_POWER && part != PART_DB && part != PART_PHASE) {
        return;
    }
    const bool says_unit = part != PART_POWER && labels_exist(labels, rank);
    labels_set_unit(labels, rank, !says_unit ? NULL : part == PART_DB ? "dB" : "rad");
}
