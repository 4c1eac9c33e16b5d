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
    tables.chirp = chirp_build(plan, kernels, task->length, chirp_shift(task),
                               task->length + MAX_LANES, task->inverse);
    tables.core = passes_build(plan, kernels, columns, radix / kernels->lanes, FOR_CONVOLUTION);
    return tables;
}

static workers workers_for(planner *plan, const passes *core) {
    return planner_workers(plan,
                           threads_worth(plan->threads, pass_block_bytes(core, core->count - 1)));
}

typedef struct {
    head_kernel *kernel;
    head_tables head;
    const void *filter;
    void *spectrum;
} shared_head;

static void run_head(const void *context, size_t first, size_t end, unsigned worker) {
    (void)worker;
    const shared_head *job = context;
    job->kernel(&job->head, job->filter, job->spectrum, first, end, (upcoming){0});
}

static void transform_filter(planner *plan, const problem *task, const chirp_tables *tables,
                             void *spectrum) {
    const passes *core = tables->core;
    const size_t shift = chirp_shift(task);
    void *filter = chirp_filter(plan, core->kernels,
                                (const char *)tables->chirp + shift * complex_bytes(core->kernels),
                                task->length - shift, core->length * tables->radix);
    uint32_t *places = planner_scratch(plan, core->length, sizeof *places);
    if (places != NULL) {
        for (size_t column = 0; column < core->length; column++) {
            places[column] = (uint32_t)(column * core->width);
        }
        shared_head job = {core->kernels->head[tables->radix], tables->head, filter, spectrum};
        job.head.places = places;
        job.head.pitch = 1;
        const workers threads = workers_for(plan, core);
        ranges_run(threads, core->length, MAX_LANES, run_head, &job);
        convolution_spectrum(core, spectrum, threads);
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

typedef struct {
    spectrum_rows from, to;
    size_t radix;
    double scale;
} shared_bins;

/* Bins k and −k get their mean. Negation mirrors both rows and columns, except in row 0, which is
 * only scaled. */
static void even_out_columns(const void *context, size_t first, size_t end, unsigned worker) {
    (void)worker;
    const shared_bins job = *(const shared_bins *)context;
    for (size_t column = first; column < end; column++) {
        const size_t mirror = job.to.columns - 1 - column;
        put_bin(&job.to, 0, column, root_scaled(get_bin(&job.from, 0, column), job.scale));
        if (mirror != column) {
            put_bin(&job.to, 0, mirror, root_scaled(get_bin(&job.from, 0, mirror), job.scale));
        }
        for (size_t row = 1; row < (mirror != column ? job.radix : job.radix / 2 + 1); row++) {
            const root mean = root_mean(get_bin(&job.from, row, column),
                                        get_bin(&job.from, job.radix - row, mirror), job.scale);
            put_bin(&job.to, row, column, mean);
            put_bin(&job.to, job.radix - row, mirror, mean);
        }
    }
}

static void even_out(planner *plan, const spectrum_rows from, const chirp_tables *tables,
                     void *spectrum, double scale) {
    ranges_run(workers_for(plan, tables->core), (from.columns + 1) / 2, MAX_LANES, even_out_columns,
               &(shared_bins){from, rows_of(tables, spectrum), tables->radix, scale});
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
        transform_filter(&wide, task, &twin, exact);
    }
    plan->status = wide.status;
    if (exact != NULL && wide.status == FFTK_OK) {
        even_out(plan, rows_of(&twin, exact), tables, spectrum, scale);
    }
    planner_release(&wide);
}

const void *chirp_spectrum_build(planner *plan, const problem *task, const chirp_tables *tables) {
    const kernel_table *kernels = tables->core->kernels;
    const size_t padded = tables->core->length * tables->radix;
    /* On the way to samples, each bin counts for its twin too. */
    const double scale = (task->kind == FFTK_C2R ? 2 : 1) * task->scale / (double)padded;
    void *spectrum = planner_table(plan, padded, complex_bytes(kernels));
    if (spectrum != NULL && kernels->real_bytes == sizeof(float) && padded <= LONGEST_WIDENED) {
        fill_from_double(plan, task, tables, spectrum, scale);
    } else if (spectrum != NULL) {
        transform_filter(plan, task, tables, spectrum);
        if (plan->status == FFTK_OK) {
            even_out(plan, rows_of(tables, spectrum), tables, spectrum, scale);
        }
    }
    return spectrum;
}
