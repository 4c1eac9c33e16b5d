#include "ops/picture/plot_scan.h"

#include "base/checked.h"

enum { BLOCK_ELEMENTS = 512 };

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

caption_text plot_caption(complex_part part, const char *unit) {
    static const char *const names[] = {
        [PART_WHOLE] = "Value",   [PART_REAL] = "Real part", [PART_IMAG] = "Imaginary part",
        [PART_ABS] = "Magnitude", [PART_POWER] = "Power",    [PART_DB] = "Level",
        [PART_PHASE] = "Phase",   [PART_CONJ] = "Value"};
    return caption_quantity(names[part], part == PART_POWER ? MEASURE_POWER : MEASURE_AMPLITUDE,
                            part == PART_PHASE ? "rad" : unit, part == PART_DB);
}

bool plot_scan(stream *input, complex_part part, const resources *limits, plot_visitor *visit,
               void *context) {
    const layout *tensor = &input->layout;
    const dtype type = dtype_working(FFTK_DOUBLE, tensor->type.is_complex);
    const size_t elements = layout_elements(tensor);
    odometer at = odometer_for(tensor);
    double block[2 * BLOCK_ELEMENTS];
    for (size_t first = 0; first < elements; first += BLOCK_ELEMENTS) {
        const size_t count = size_min(BLOCK_ELEMENTS, elements - first);
        size_t got = 0; /* all of them, since the length is known */
        if (!stream_read(input, type, block, count, &got)) {
            return false;
        }
        part_take(part, type, block, block, count);
        for (size_t i = 0; i < count; i++, advance(&at)) {
            visit(context, at.row, at.index[at.last], block[i]);
        }
        report_progress(limits->report, first + count, elements);
    }
    return true;
}
