#include "formats/science/variable.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "data/store.h"
#include "data/views/view.h"
#include "formats/labels_json.h"
#include "formats/text/gaps.h"
#include "formats/text/options.h"
#include "tensor/convert.h"

enum {
    RUN = 64,
    BLOCK = 1 << 14,
    SEARCHED = 1 << 17,
    ALWAYS_ALLOWED_BYTES = 256 << 20,
    MOST_EXPANSION = 10000
};

typedef struct {
    container *file;
    member held;
    dtype type; /* of the values */
    double scale, offset;
    double missing[MOST_NUMBERS];
    size_t missing_count;
    bool states_missing;
} variable;

static bool is_packed(const variable *self) {
    return self->scale != 1 || self->offset != 0 || self->missing_count > 0;
}

static variable describe(container *file, const member *which) {
    variable self = {file, *which, which->layout.type, .scale = 1};
    scalar_type *part = &self.held.layout.type.part;
    const size_t size = dtype_size((dtype){*part, false});
    const char *sign = member_text(which, "_Unsigned");
    const bool turns_unsigned = sign != NULL && name_is_listed(sign, "true") &&
                                *part >= SCALAR_INT8 && *part <= SCALAR_INT64;
    if (turns_unsigned) {
        self.type.part = *part += SCALAR_UINT8 - SCALAR_INT8;
    }
    bool is_single = size <= 2 || *part == SCALAR_FLOAT32;
    for (const attribute *at = which->attributes; at != NULL; at = at->next) {
        if (at->kind != ATTRIBUTE_VALUE) {
            continue;
        }
        const double number = at->text != NULL ? strtod(at->text, NULL) : at->number;
        self.states_missing |= name_is_listed(at->name, "_FillValue missing_value");
        const bool is_scale = strcmp(at->name, "scale_factor") == 0;
        if (is_scale || strcmp(at->name, "add_offset") == 0) {
            *(is_scale ? &self.scale : &self.offset) = number;
            is_single = is_single && (at->is_single || *part == SCALAR_FLOAT32);
        } else if (name_is_listed(at->name, "_FillValue missing_value") && at->text == NULL &&
                   !isnan(number) && self.missing_count < MOST_NUMBERS) {
            self.missing[self.missing_count++] = turns_unsigned && number < 0
                                                     ? number + ldexp(1, 8 * (int)size)
                                                 : *part == SCALAR_FLOAT32 ? (float)number
                                                                           : number;
        }
    }
    if (is_packed(&self)) {
        self.type.part = is_single ? SCALAR_FLOAT32 : SCALAR_FLOAT64;
    }
    return self;
}

/* The compiler makes vectors of a loop whose length it knows. */
#define MARK_MISSING(name, real)                                                                   \
    static inline void name##_run(__typeof__(real) *values, size_t count, real code) {             \
        for (size_t i = 0; i < count; i++) {                                                       \
            values[i] = values[i] == code ? (real)NAN : values[i];                                 \
        }                                                                                          \
    }                                                                                              \
    static void name(const variable *self, __typeof__(real) *values, size_t count) {               \
        for (size_t k = 0; k < self->missing_count; k++) {                                         \
            const real code = (real)self->missing[k];                                              \
            size_t done = 0;                                                                       \
            for (; done + RUN <= count; done += RUN) {                                             \
                name##_run(values + done, RUN, code);                                              \
            }                                                                                      \
            name##_run(values + done, count - done, code);                                         \
        }                                                                                          \
    }
MARK_MISSING(mark_singles, float)
MARK_MISSING(mark_doubles, double)

static bool read_values(const variable *self, dtype type, void *values, size_t first,
                        size_t count) {
    const dtype held = self->held.layout.type;
    const size_t parts = type.is_complex ? 2 : 1;
    const bool is_scaled = self->scale != 1 || self->offset != 0;
    if (dtype_equal(type, held) && !is_scaled) {
        const bool well = container_read(self->file, &self->held, values, first, count);
        if (well && type.part == SCALAR_FLOAT32) {
            mark_singles(self, values, count * parts);
        } else if (well && type.part == SCALAR_FLOAT64) {
            mark_doubles(self, values, count * parts);
        }
        return well;
    }
    const dtype wide = {SCALAR_FLOAT64, type.is_complex};
    double *numbers = stream_chunk(self->file->from->limits, dtype_size(wide) * 2 * BLOCK);
    bool well = numbers != NULL;
    for (size_t done = 0; well && done < count; done += BLOCK) {
        const size_t some = size_min(BLOCK, count - done);
        void *raw = numbers + BLOCK * parts;
        well = container_read(self->file, &self->held, raw, first + done, some);
        if (well) {
            convert(wide, numbers, held, raw, some, NULL);
            mark_doubles(self, numbers, some * parts);
            for (size_t i = 0; is_scaled && i < some * parts; i++) {
                numbers[i] = numbers[i] * self->scale + self->offset;
            }
            convert(type, (char *)values + done * dtype_size(type), wide, numbers, some, NULL);
        }
    }
    free(numbers);
    return well;
}

bool variable_read_numbers(const member_list *list, const member *which, double *numbers,
                           size_t first, size_t count) {
    const variable self = describe(list->context, which);
    return read_values(&self, (dtype){SCALAR_FLOAT64, false}, numbers, first, count);
}

static bool fetch(stream *base, void *elements, size_t first, size_t count, size_t *got) {
    const variable *self = base->state;
    *got = count;
    return count == 0 || read_values(self, self->type, elements, first, count);
}

static void join_complex_parts(const member_list *list, member *held) {
    layout *tensor = &held->layout;
    const char *last = tensor->rank > 0 ? member_dimension(held, tensor->rank - 1) : NULL;
    if (last != NULL && strcmp(member_own_name(list, last), COMPLEX_DIMENSION) == 0 &&
        tensor->shape[tensor->rank - 1] == 2 && !tensor->type.is_complex && held->run % 2 == 0 &&
        dtype_kind(tensor->type) == KIND_FLOAT) {
        tensor->rank--;
        tensor->type.is_complex = true;
        held->run /= 2;
        held->has_pairs = true;
    }
}

/* An array need not be stored to be declared, and what is not stored reads as a constant. */
static bool check_size(const input_file *input, const member *held) {
    const layout *tensor = &held->layout;
    const size_t bytes = layout_bytes(tensor);
    size_t extent = dtype_size(tensor->type);
    for (size_t i = 0; i < tensor->rank; i++) {
        extent = size_mul(extent, size_max(tensor->shape[i], 1));
    }
    if (held->offset != 0 && bytes > 0) {
        const size_t run_bytes = held->run * dtype_size(tensor->type);
        const size_t span =
            held->run == 0 ? bytes
                           : size_add(size_mul(bytes / run_bytes - 1, held->stride), run_bytes);
        return size_add(held->offset, span) <= input->size ||
               input_fail(input, "it is cut short: it cannot hold %s of shape %s",
                          dtype_name(tensor->type), layout_shape_text(tensor).text);
    }
    return extent <= size_max(ALWAYS_ALLOWED_BYTES, size_mul(input->size, MOST_EXPANSION)) ||
           input_fail(input, "%s of shape %s is above the limit of %d times the file's size",
                      dtype_name(tensor->type), layout_shape_text(tensor).text, MOST_EXPANSION);
}

static bool same_place(const axis_label *a, const axis_label *b, size_t length, size_t place) {
    const double step =
        fabs(axis_coordinate(a, length, 0) - axis_coordinate(a, length, length > 1));
    const double own = axis_coordinate(a, length, place);
    const double other = axis_coordinate(b, length, place) + (b->epoch - a->epoch);
    return fabs(own - other) <= 1e-3 * step + 1e-12 * (fabs(own) + fabs(a->epoch));
}

/* A program such as xarray keeps fftk's attribute when it cuts an array or changes its coordinates.
 * So the attribute counts only while it agrees with them. */
static bool take_own_labels(stream *tensor, const member *held, bool *is_own) {
    const char *text = member_text(held, ATTRIBUTE_LABELS);
    const char *shape = member_text(held, ATTRIBUTE_SHAPE);
    const tensor_labels plain = tensor->labels;
    *is_own = text != NULL && shape != NULL &&
              strcmp(shape, layout_shape_text(&tensor->layout).text) == 0;
    if (!*is_own) {
        return true;
    }
    if (!labels_parse(tensor, text, strlen(text), "remove the attribute " ATTRIBUTE_LABELS)) {
        return false;
    }
    bool has_units = false;
    for (size_t i = 0; i < tensor->layout.rank; i++) {
        axis_label *own = &tensor->labels.axes[i];
        const axis_label *shown = &plain.axes[i];
        const size_t length = tensor->layout.shape[i];
        if (axis_has_coordinates(shown) && axis_has_coordinates(own)) {
            *is_own &=
                same_place(own, shown, length, 0) && same_place(own, shown, length, length - 1);
        } else if (axis_has_coordinates(shown)) {
            *own = *shown; /* a list too long for the attribute */
        }
        has_units |= own->units != NULL;
        own->names = shown->names != NULL ? shown->names : own->names;
    }
    tensor->labels.unit = has_units ? tensor->labels.unit : plain.unit;
    tensor->labels = *is_own ? tensor->labels : plain;
    return true;
}

/* Only a file as fftk writes it has nothing more than the tensor. */
static void note_what_is_left_out(const member_list *list, const member *chosen, bool is_own) {
    const input_file *input = &list->from->input;
    for (const member *each = list->all; each < list->all + list->count; each++) {
        bool is_kept = each == chosen || *each->name == '\0' ||
                       (strcmp(each->name, "fs") == 0 && list->separator == '.' &&
                        layout_elements(&each->layout) == 1 && chosen->layout.rank > 0 &&
                        axis_is_time(&list->from->tensor->labels.axes[chosen->layout.rank - 1]));
        for (size_t i = 0; is_own && i < chosen->layout.rank; i++) {
            const char *dimension = member_dimension(chosen, i);
            is_kept |= dimension != NULL && strcmp(dimension, each->name) == 0;
        }
        for (const attribute *at = each->attributes; at != NULL; at = at->next) {
            is_kept &= at->kind != ATTRIBUTE_VALUE ||
                       name_is_listed(at->name, ATTRIBUTE_LABELS " " ATTRIBUTE_SHAPE
                                                                 " units calendar _NCProperties");
        }
        if (!is_kept) {
            input_leave_out(input, "its other members or its attributes");
            return;
        }
    }
    if (strcmp(chosen->name, member_name_to_write(list->from->request->values)) != 0) {
        input_leave_out(input, "the name of its array, which --name would keep");
    }
}

bool variable_open(container *file, const member *chosen) {
    static const stream_methods methods = {.fetch = fetch};
    stream *tensor = file->from->tensor;
    member held = *chosen;
    join_complex_parts(&file->members, &held);
    variable *self =
        check_size(&file->from->input, &held) ? stream_wrap(tensor, &methods, sizeof *self) : NULL;
    if (self == NULL) {
        return false;
    }
    *self = describe(file, &held);
    tensor->layout = held.layout;
    tensor->layout.type = self->type;
    tensor->access = held.offset != 0 ? ACCESS_ANYWHERE : ACCESS_NEARBY;
    file->from->form.marks_missing = dtype_kind(self->type) == KIND_FLOAT && self->states_missing;
    bool is_own = false;
    if (!member_label(&file->members, chosen) || !take_own_labels(tensor, chosen, &is_own)) {
        return false;
    }
    note_what_is_left_out(&file->members, chosen, is_own);
    return true;
}

static bool find_nan(stream *signals, bool *found) {
    const dtype type = dtype_working(FFTK_SINGLE, signals->layout.type.is_complex);
    const size_t count = layout_elements(&signals->layout);
    float *values = stream_chunk(signals->limits, SEARCHED * dtype_size(type));
    bool well = values != NULL;
    for (size_t done = 0; well && !*found && done < count; done += SEARCHED) {
        const size_t some = size_min(SEARCHED, count - done);
        int nans = 0;
        well = stream_read_at(signals, type, values, done, some);
        for (size_t i = 0; well && i < (type.is_complex ? 2 * some : some); i++) {
            nans |= isnan(values[i]);
        }
        *found = nans != 0;
    }
    free(values);
    return well;
}

bool variable_fill_gaps(opened_file *from) {
    stream *signals = from->tensor;
    const size_t rank = signals->layout.rank;
    bool has_gaps = false;
    if (text_options_for(from->request).gaps != GAPS_FILL || rank == 0 ||
        signals->labels.axes[rank - 1].values != NULL ||
        !(from->request->select.takes_signals || axis_is_time(&signals->labels.axes[rank - 1]))) {
        return true;
    }
    if (!stream_make_seekable(signals) || !find_nan(signals, &has_gaps) || !has_gaps) {
        return !atomic_load(&from->limits->report->failed);
    }
    const tensor_labels labels = signals->labels;
    layout whole = signals->layout;
    whole.type.part = SCALAR_FLOAT64;
    whole.order = ORDER_F;
    const size_t length = whole.shape[rank - 1];
    const layout table = {whole.type, ORDER_F, 2, {layout_elements(&whole) / length, length}};
    size_t filled = 0;
    bool fits = false;
    if (!stream_convert(signals, whole.type) || !stream_reorder(signals, ORDER_F) ||
        !stream_reshape(signals, &table) || !stream_settle(signals) ||
        !gaps_choose(from, NULL, (double)length, true, &fits) ||
        (!fits && !gaps_fill(signals, NULL, length, false, true, &filled)) ||
        !stream_reshape(signals, &whole)) {
        return false;
    }
    signals->labels = labels;
    if (!fits) {
        report_warn(from->limits->report,
                    "%s: %zu missing value%s filled by interpolation; see --gaps", signals->name,
                    filled, filled == 1 ? " is" : "s are");
    }
    return (!fits ||
            gaps_list_times(NULL, length, from->limits, &signals->labels.axes[rank - 1])) &&
           (rank > 1 || stream_reorder(signals, ORDER_C));
}
