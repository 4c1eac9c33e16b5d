#include "jobs/picture/plot_scan.h"

#include <float.h>
#include <math.h>

#include "base/checked.h"

enum { BLOCK_ELEMENTS = 2048 };

plot_shape plot_shape_of(const layout *tensor) {
    plot_shape shape = {1, 1, 1};
    for (size_t i = 0; i < tensor->rank; i++) {
        shape.panels *= shape.rows;
        shape.rows = shape.columns;
        shape.columns = tensor->shape[i];
    }
    return shape;
}

/* Counts through a tensor in stored order, keeping the row's number in C order. */
typedef struct {
    const layout *tensor;
    size_t index[MAX_RANK], row_step[MAX_RANK];
    size_t row, last;
} odometer;

static odometer odometer_for(const layout *tensor) {
    odometer at = {.tensor = tensor, .last = size_max(tensor->rank, 1) - 1};
    size_t step = 1;
    for (size_t i = at.last; i-- > 0;) {
        at.row_step[i] = step;
        step *= tensor->shape[i];
    }
    return at;
}

static void advance(odometer *at) {
    const layout *tensor = at->tensor;
    for (size_t digit = 0; digit < tensor->rank; digit++) {
        const size_t i = tensor->order == ORDER_F ? digit : at->last - digit;
        at->row += at->row_step[i];
        if (++at->index[i] < tensor->shape[i]) {
            return;
        }
        at->row -= at->row_step[i] * at->index[i];
        at->index[i] = 0;
    }
}

static axis value_axis(const plot_request *request, double least, double greatest) {
    static const char *const names[] = {
        [PART_WHOLE] = "Value",       [PART_REAL] = "Real part", [PART_IMAG] = "Imaginary part",
        [PART_ABS] = "Magnitude",     [PART_POWER] = "Power",    [PART_DB] = "Level (dB)",
        [PART_PHASE] = "Phase (rad)", [PART_CONJ] = "Value"};
    const double top = request->has_top ? request->top : isfinite(greatest) ? greatest : 0;
    const double bottom =
        request->range != 0 ? fmax(top - request->range, -DBL_MAX) : fmin(least, top);
    axis values = {names[request->part], UNIT_NONE, AXIS_LINEAR, bottom, top};
    axis_ensure_span(&values);
    return values;
}

bool plot_scan(source *input, const plot_request *request, const resources *limits,
               plot_visitor *visit, void *context, axis *values) {
    const layout *tensor = &source_describe(input)->layout;
    const dtype type = dtype_working(FFTK_DOUBLE, tensor->type.is_complex);
    const size_t elements = layout_elements(tensor);
    odometer at = odometer_for(tensor);
    double block[2 * BLOCK_ELEMENTS];
    double least = INFINITY;
    double greatest = -INFINITY;
    for (size_t first = 0; first < elements; first += BLOCK_ELEMENTS) {
        const size_t count = size_min(BLOCK_ELEMENTS, elements - first);
        size_t got = 0; /* all of them, since the length is known */
        if (!source_read(input, type, block, count, &got)) {
            return false;
        }
        part_take(request->part, type, block, block, count);
        for (size_t i = 0; i < count; i++, advance(&at)) {
            const double value = block[i];
            least = value < least && isfinite(value) ? value : least;
            greatest = value > greatest && isfinite(value) ? value : greatest;
            visit(context, at.row, at.index[at.last], value);
        }
        report_progress(limits->report, first + count, elements);
    }
    *values = value_axis(request, least, greatest);
    return true;
}
