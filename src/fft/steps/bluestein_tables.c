#include <stdlib.h>

#include "fft/lanes/chirp.h"
#include "fft/lanes/convolution.h"
#include "fft/steps/bluestein.h"
#include "fft/steps/head.h"

/* Up to this padded length, a single-precision spectrum is worked out in double. */
enum { LONGEST_WIDENED = 1 << 13 };

chirp_tables chirp_tables_build(planner *plan, const problem *task, const kernel_table *kernels,
                                size_t radix, size_t columns) {
    chirp_tables tables = {.radix = radix};
    tables.head = head_build(plan, kernels, radix, columns, false, 1);
    tables.chirp =
        chirp_build(plan, kernels, task->length, task->length + MAX_LANES, task->inverse);
    tables.core = passes_build(plan, kernels, columns, radix / kernels->lanes, FOR_CONVOLUTION);
    return tables;
}

static void transform_filter(planner *plan, const chirp_tables *tables, size_t length,
                             void *spectrum) {
    const passes *core = tables->core;
    void *filter =
        chirp_filter(plan, core->kernels, tables->chirp, length, core->length * tables->radix);
    uint32_t *places = planner_scratch(plan, core->length, sizeof *places);
    if (places != NULL) {
        for (size_t column = 0; column < core->length; column++) {
            places[column] = (uint32_t)(column * core->width);
        }
        head_tables head = tables->head;
        head.places = places;
        head.pitch = 1;
        core->kernels->head[tables->radix](&head, filter, spectrum, 0, core->length, (upcoming){0});
        convolution_spectrum(core, spectrum);
    }
    free(places);
    free(filter);
}

/* A spectrum as a matrix, with a row for each output of the head. Places count reals. */
typedef struct {
    const kernel_table *kernels;
    void *elements;
    size_t columns, column_step, row_place[MAX_LANES];
} spectrum_rows;

static spectrum_rows rows_of(const chirp_tables *tables, void *elements) {
    const passes *core = tables->core;
    const size_t lanes = core->kernels->lanes;
    spectrum_rows rows = {core->kernels, elements, core->length,
                          .column_step = 2 * lanes * core->width};
    for (size_t group = 0; group < core->width; group++) {
        for (size_t lane = 0; lane < lanes; lane++) {
            const size_t row = strip_column(core->kernels, tables->radix, group, lane);
            rows.row_place[row] = 2 * lanes * group + lane;
        }
    }
    return rows;
}

static inline root get_bin(const spectrum_rows *from, size_t row, size_t column) {
    const size_t at = column * from->column_step + from->row_place[row];
    return (root){get_real(from->kernels, from->elements, at),
                  get_real(from->kernels, from->elements, at + from->kernels->lanes)};
}

static inline void put_bin(const spectrum_rows *to, size_t row, size_t column, root value) {
    const size_t at = column * to->column_step + to->row_place[row];
    put_real(to->kernels, to->elements, at, value.re);
    put_real(to->kernels, to->elements, at + to->kernels->lanes, value.im);
}

/* Bins k and −k get their mean. Negation mirrors both rows and columns, except in row 0, which is
 * only scaled. */
static void even_out(const spectrum_rows from, const spectrum_rows to, size_t radix, double scale) {
    for (size_t column = 0; column < to.columns; column++) {
        const size_t mirror = to.columns - 1 - column;
        put_bin(&to, 0, column, root_scaled(get_bin(&from, 0, column), scale));
        for (size_t row = 1; 2 * row < radix + (column <= mirror); row++) {
            const root mean =
                root_mean(get_bin(&from, row, column), get_bin(&from, radix - row, mirror), scale);
            put_bin(&to, row, column, mean);
            put_bin(&to, radix - row, mirror, mean);
        }
    }
}

/* Kernels of one vector size choose the same radices, so the order is the same in both precisions.
 */
static void fill_from_double(planner *plan, const problem *task, const chirp_tables *tables,
                             void *spectrum, double scale) {
    planner wide = planner_start(FFTK_DOUBLE, false);
    wide.largest_direct = plan->largest_direct;
    wide.threads = plan->threads;
    size_t set = 0;
    while (plan->kernels[set] != tables->core->kernels) {
        set++;
    }
    const size_t columns = tables->core->length;
    const chirp_tables twin =
        chirp_tables_build(&wide, task, wide.kernels[set], tables->radix, columns);
    void *exact = planner_table(&wide, columns * tables->radix, sizeof(root));
    if (exact != NULL) {
        transform_filter(&wide, &twin, task->length, exact);
    }
    plan->status = wide.status;
    if (exact != NULL && wide.status == FFTK_OK) {
        even_out(rows_of(&twin, exact), rows_of(tables, spectrum), tables->radix, scale);
    }
    planner_release(&wide);
}

const void *chirp_spectrum_build(planner *plan, const problem *task, const chirp_tables *tables) {
    const kernel_table *kernels = tables->core->kernels;
    const size_t padded = tables->core->length * tables->radix;
    const double scale = task->scale / (double)padded;
    void *spectrum = planner_table(plan, padded, complex_bytes(kernels));
    if (spectrum != NULL && kernels->real_bytes == sizeof(float) && padded <= LONGEST_WIDENED) {
        fill_from_double(plan, task, tables, spectrum, scale);
    } else if (spectrum != NULL) {
        transform_filter(plan, tables, task->length, spectrum);
        if (plan->status == FFTK_OK) {
            even_out(rows_of(tables, spectrum), rows_of(tables, spectrum), tables->radix, scale);
        }
    }
    return spectrum;
}
