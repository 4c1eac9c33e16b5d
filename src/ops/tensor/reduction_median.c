/* Each median is that of a row, once the removed axes are the last. A row that fits the budget is
 * held. Of a longer one, each pass finds the next 16 bits of the two middle values. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/budget.h"
#include "base/checked.h"
#include "data/run/rows.h"
#include "data/store.h"
#include "data/views/view.h"
#include "ops/tensor/reduction.h"
#include "tensor/convert.h"
#include "tensor/median.h"

enum { DIGIT_BITS = 16, DIGITS = 1 << DIGIT_BITS, RUN = 4096 };

static const dtype WIDE = {SCALAR_FLOAT64, false};
static const uint64_t SIGN = (uint64_t)1 << 63;

typedef struct {
    stream *rows;
    size_t length;
    dtype type; /* of the result */
} medians;

static bool take_medians(void *context, const row_block *work) {
    const medians *job = context;
    double *values = work->inputs[0];
    for (size_t row = 0; row < work->count; row++) {
        values[row] = median_of(values + row * job->length, job->length);
    }
    convert(job->type, work->out, WIDE, values, work->count, NULL);
    return true;
}

/* Keys rise as the values do. */
static uint64_t key_of(double value) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return (bits & SIGN) != 0 ? ~bits : bits | SIGN;
}

static double value_of(uint64_t key) {
    const uint64_t bits = (key & SIGN) != 0 ? key & ~SIGN : ~key;
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

typedef struct {
    uint64_t keys[2]; /* of the two middle values, as far as they are known */
    size_t ranks[2];  /* among the values whose keys start so */
    bool has_nan;
    size_t counts[2][DIGITS];
    double run[RUN];
} digit_search;

static bool find_digits(const medians *job, size_t row, unsigned shift, digit_search *search) {
    memset(search->counts, 0, sizeof search->counts);
    for (size_t done = 0; done < job->length; done += RUN) {
        const size_t count = size_min(RUN, job->length - done);
        if (!stream_read_at(job->rows, WIDE, search->run, row * job->length + done, count)) {
            return false;
        }
        for (size_t i = 0; i < count; i++) {
            const uint64_t key = key_of(search->run[i]) >> shift;
            search->has_nan = search->has_nan || isnan(search->run[i]);
            search->counts[0][key % DIGITS] += key >> DIGIT_BITS == search->keys[0];
            search->counts[1][key % DIGITS] += key >> DIGIT_BITS == search->keys[1];
        }
    }
    for (size_t i = 0; i < 2; i++) {
        size_t digit = 0;
        for (; digit + 1 < DIGITS && search->ranks[i] >= search->counts[i][digit]; digit++) {
            search->ranks[i] -= search->counts[i][digit];
        }
        search->keys[i] = search->keys[i] << DIGIT_BITS | digit;
    }
    return true;
}

static bool search_medians(void *context, const row_block *work) {
    const medians *job = context;
    digit_search *search = work->scratch;
    search->keys[0] = search->keys[1] = 0;
    search->ranks[0] = (job->length - 1) / 2;
    search->ranks[1] = job->length / 2;
    search->has_nan = false;
    for (unsigned shift = 64; shift > 0 && !search->has_nan; shift -= DIGIT_BITS) {
        if (!find_digits(job, work->first, shift - DIGIT_BITS, search)) {
            return false;
        }
    }
    const double median =
        search->has_nan ? NAN
                        : median_between(value_of(search->keys[0]), value_of(search->keys[1]));
    convert(job->type, work->out, WIDE, &median, 1, NULL);
    return true;
}

/* The axes otherwise stay as they are stored, which is also how the result has them. */
static bool put_removed_last(stream *input, const bool *removed) {
    size_t axes[MAX_RANK];
    size_t count = 0;
    for (int is_removed = 0; is_removed < 2; is_removed++) {
        for (size_t place = 0; place < input->layout.rank; place++) {
            const size_t axis = layout_stored_axis(&input->layout, place);
            if (removed[axis] == is_removed) {
                axes[count++] = axis;
            }
        }
    }
    return stream_transpose(input, axes) && stream_reorder(input, ORDER_C);
}

bool reduce_to_median(stream *input, const reduction_request *asked) {
    static const stream_methods methods = {0};
    const layout *given = &input->layout;
    const bool needs_length = given->rank > 0 && asked->removed[layout_stored_axis(given, 0)];
    layout result;
    double length = 0;
    if ((needs_length && !stream_learn_shape(input)) ||
        !reduction_layout(input, asked, &result, &length) ||
        !put_removed_last(input, asked->removed)) {
        return false;
    }
    const bool fits = length * sizeof(double) <= (double)budget_bytes(input->limits) / 2;
    medians *job = fits || stream_settle(input) ? stream_wrap(input, &methods, sizeof *job) : NULL;
    if (job == NULL) {
        return false;
    }
    *job = (medians){input->inner, (size_t)length, dtype_working(asked->precision, false)};
    if (layout_is_known(&job->rows->layout)) {
        layout_settle(&result, layout_elements(&job->rows->layout) / job->length);
    }
    input->layout = result;
    input->layout.type = job->type;
    const row_job rows = {.inputs = {{fits ? job->rows : NULL, WIDE, job->length}},
                          .rows = layout_elements(&result),
                          .block_rows = fits ? 0 : 1,
                          .out.each = dtype_size(job->type),
                          .scratch.fixed = fits ? 0 : sizeof(digit_search),
                          .compute = fits ? take_medians : search_medians,
                          .context = job};
    return rows_show(input, &rows, 1);
}
