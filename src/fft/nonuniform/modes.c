/* Between the modes and the grid: the correction for the window, the padding, and the Fourier
 * transform. On the way to the grid, the first axis is transformed first and the last one last, and
 * lines that hold only padding are skipped. Until then, a row's modes stand at its start, as the
 * caller has them. The way back is the mirror image. */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "base/checked.h"
#include "base/memory.h"
#include "fft/estimate.h"
#include "fft/nonuniform/plan.h"

enum { ROWS_TOGETHER = 4, MODES_TOGETHER = 1 << 14 };

typedef struct {
    fftk_spec spec;
    size_t shape[2], axis;
    ptrdiff_t strides[2];
} description;

/* The rows that go through scratch together: a plane, if there are several. */
static size_t rows_together(const grid_geometry *geometry) {
    return geometry->rank == 3 ? geometry->axes[1].cells : ROWS_TOGETHER;
}

/* False if the plan has no use for that transform. */
static bool describe(const fftk_nufft_plan *plan, size_t which, description *made) {
    const grid_geometry *geometry = &plan->map.geometry;
    const grid_axis *axes = geometry->axes;
    const bool is_strip = which == STRIPS_IN || which == STRIPS_OUT;
    const grid_axis *down = &axes[is_strip ? first_axis(geometry) : 1];
    *made = (description){.shape = {down->cells, is_strip ? STRIP_MODES : axes[LAST_AXIS].modes},
                          .strides = {(ptrdiff_t)down->grid_stride, 1}};
    if (!is_strip && which != PLANE_COLUMNS) {
        made->shape[0] = which == WHOLE_LINE ? 1 : rows_together(geometry);
        made->shape[1] = axes[LAST_AXIS].cells;
        made->axis = 1;
    }
    const bool reads_grid = which == STRIPS_OUT || which == ROWS_OUT || which == PLANE_COLUMNS;
    const bool writes_grid = which == STRIPS_IN || which == ROWS_IN || which == PLANE_COLUMNS;
    made->spec = (fftk_spec){.precision = geometry->cell_bytes == 2 * sizeof(float) ? FFTK_SINGLE
                                                                                    : FFTK_DOUBLE,
                             .rank = 2,
                             .shape = made->shape,
                             .axis_count = 1,
                             .axes = &made->axis,
                             .threads = which == WHOLE_LINE ? plan->threads.count : 1,
                             .in_strides = reads_grid ? made->strides : NULL,
                             .out_strides = writes_grid ? made->strides : NULL};
    return which == PLANE_COLUMNS ? geometry->rank == 3
                                  : (which == WHOLE_LINE) == (geometry->rank == 1);
}

static size_t scratch_bytes(const grid_geometry *geometry) {
    const size_t strip = geometry->axes[first_axis(geometry)].cells * STRIP_MODES;
    const size_t rows = rows_together(geometry) * geometry->axes[LAST_AXIS].cells;
    return geometry->rank > 1 ? size_max(strip, rows) * geometry->cell_bytes : 0;
}

static size_t factor_count(const grid_axis *axis) {
    return size_round_up(axis->modes / 2 + 1, POINT_BLOCK);
}

static size_t worker_count(const fftk_nufft_plan *plan) {
    return plan->map.geometry.rank > 1 ? plan->threads.count : 1;
}

size_t modes_estimate(const fftk_nufft_plan *plan) {
    const grid_geometry *geometry = &plan->map.geometry;
    size_t bytes = scratch_bytes(geometry);
    for (size_t which = 0; which < GRID_TRANSFORMS; which++) {
        description one;
        bytes = size_add(bytes, describe(plan, which, &one) ? plan_memory_estimate(&one.spec) : 0);
    }
    bytes = size_mul(bytes, worker_count(plan));
    for (size_t at = first_axis(geometry); at < GRID_AXES; at++) {
        bytes = size_add(
            bytes, memory_footprint(factor_count(&geometry->axes[at]) * geometry->cell_bytes / 2));
    }
    return bytes;
}

typedef struct {
    const nonuniform_table *kernels;
    double series[CORRECTION_TERMS], step;
    void *factors;
} factor_job;

static void fill_factors(const void *context, size_t first, size_t end, unsigned worker) {
    (void)worker;
    const factor_job *job = context;
    job->kernels->tabulate(job->series, job->step, first, end, job->factors);
}

fftk_status modes_create(fftk_nufft_plan *plan) {
    const grid_geometry *geometry = &plan->map.geometry;
    mode_plan *modes = &plan->modes;
    for (size_t at = first_axis(geometry); at < GRID_AXES; at++) {
        const grid_axis *axis = &geometry->axes[at];
        const size_t highest = axis->modes / 2;
        factor_job job = {plan->kernels, .step = highest > 0 ? 1 / (double)highest : 0};
        job.factors = modes->factors[at] =
            memory_allocate(factor_count(axis) * geometry->cell_bytes / 2);
        if (job.factors == NULL) {
            return FFTK_NO_MEMORY;
        }
        window_correction(&geometry->window, (double)highest / (double)axis->cells, job.series);
        ranges_run(plan->threads, factor_count(axis), MODES_TOGETHER, fill_factors, &job);
    }
    size_t work_bytes = 0;
    for (size_t which = 0; which < GRID_TRANSFORMS; which++) {
        description one;
        const fftk_status status = describe(plan, which, &one)
                                       ? fftk_plan_create(&one.spec, &modes->transforms[which])
                                       : FFTK_OK;
        if (status != FFTK_OK) {
            return status;
        }
        work_bytes = size_max(work_bytes, fftk_work_size(modes->transforms[which]));
    }
    modes->scratch_bytes = scratch_bytes(geometry);
    modes->worker_bytes = size_round_up(size_add(modes->scratch_bytes, work_bytes), CACHE_LINE);
    return FFTK_OK;
}

void modes_destroy(mode_plan *modes) {
    for (size_t at = 0; at < GRID_AXES; at++) {
        free(modes->factors[at]);
    }
    for (size_t which = 0; which < GRID_TRANSFORMS; which++) {
        fftk_plan_destroy(modes->transforms[which]);
    }
}

size_t modes_work_bytes(const fftk_nufft_plan *plan) {
    return size_mul(plan->modes.worker_bytes, worker_count(plan));
}

typedef struct {
    const fftk_nufft_plan *plan;
    char *modes, *grid, *work;
    bool is_adjoint, may_discard;
} mode_job;

/* The mode at a place of the caller's array, and its cell. */
static ptrdiff_t mode_at(const grid_axis *axis, size_t place) {
    return (ptrdiff_t)place - (ptrdiff_t)(axis->modes / 2);
}

static size_t cell_at(const grid_axis *axis, size_t place) {
    return place - axis->modes / 2 + (place < axis->modes / 2 ? axis->cells : 0);
}

static double factor_at(const fftk_nufft_plan *plan, size_t axis, size_t place) {
    const ptrdiff_t mode = labs(mode_at(&plan->map.geometry.axes[axis], place));
    const void *factors = plan->modes.factors[axis];
    return plan->map.geometry.cell_bytes == 2 * sizeof(float) ? ((const float *)factors)[mode]
                                                              : ((const double *)factors)[mode];
}

/* Clears the cells between the highest mode and the lowest, which are `step` bytes apart. */
static void clear_padding(const grid_axis *axis, char *cells, size_t step) {
    memset(cells + (axis->modes + 1) / 2 * step, 0, (axis->cells - axis->modes) * step);
}

/* Between `count` modes from that place in the caller's row, and their cells. */
static void correct(const mode_job *job, char *row, size_t place, size_t count, char *cells,
                    double scale) {
    const fftk_nufft_plan *plan = job->plan;
    char *modes = row + place * plan->map.geometry.cell_bytes;
    plan->kernels->correct(job->is_adjoint ? cells : modes, job->is_adjoint ? modes : cells,
                           plan->modes.factors[LAST_AXIS],
                           mode_at(&plan->map.geometry.axes[LAST_AXIS], place), count, scale,
                           job->is_adjoint);
}

static void transform(const mode_job *job, size_t which, const void *in, void *out, char *scratch) {
    const mode_plan *modes = &job->plan->modes;
    /* It cannot fail, since it is given its work. */
    (void)fftk_execute(modes->transforms[which], in, out, scratch + modes->scratch_bytes);
}

static void correct_line(const void *context, size_t first, size_t end, unsigned worker) {
    (void)worker;
    const mode_job *job = context;
    const grid_geometry *geometry = &job->plan->map.geometry;
    const grid_axis *axis = &geometry->axes[LAST_AXIS];
    while (first < end) {
        const size_t stop = first < axis->modes / 2 ? size_min(axis->modes / 2, end) : end;
        correct(job, job->modes, first, stop - first,
                job->grid + cell_at(axis, first) * geometry->cell_bytes, 1);
        first = stop;
    }
}

static void run_strips(const void *context, size_t first, size_t end, unsigned worker) {
    const mode_job *job = context;
    const grid_geometry *geometry = &job->plan->map.geometry;
    const grid_axis *down = &geometry->axes[first_axis(geometry)];
    const size_t row_modes = geometry->axes[LAST_AXIS].modes;
    const size_t rows = geometry->rank == 3 ? geometry->axes[1].modes : 1;
    const size_t strips = size_ceil_div(row_modes, STRIP_MODES);
    const size_t bytes = geometry->cell_bytes;
    char *scratch = job->work + worker * job->plan->modes.worker_bytes;
    for (; first < end; first++) {
        const size_t row = first / strips;
        const size_t column = first % strips * STRIP_MODES;
        const size_t count = size_min(row_modes - column, STRIP_MODES);
        const double scale = geometry->rank == 3 ? factor_at(job->plan, 1, row) : 1;
        const size_t row_cell = geometry->rank == 3 ? cell_at(&geometry->axes[1], row) : 0;
        char *strip = job->grid + (row_cell * geometry->axes[1].grid_stride + column) * bytes;
        if (job->is_adjoint) {
            transform(job, STRIPS_OUT, strip, scratch, scratch);
        } else if (count < STRIP_MODES) {
            memset(scratch, 0, down->cells * STRIP_MODES * bytes);
        } else {
            clear_padding(down, scratch, STRIP_MODES * bytes);
        }
        for (size_t place = 0; place < down->modes; place++) {
            correct(job, job->modes + (place * rows + row) * row_modes * bytes, column, count,
                    scratch + cell_at(down, place) * STRIP_MODES * bytes,
                    scale * factor_at(job->plan, first_axis(geometry), place));
        }
        if (!job->is_adjoint) {
            transform(job, STRIPS_IN, scratch, strip, scratch);
        }
    }
}

/* Between the modes at the start of rows of the grid, and their cells in the scratch. */
static void move_rows(const mode_job *job, char *rows, char *scratch) {
    const grid_geometry *geometry = &job->plan->map.geometry;
    const grid_axis *axis = &geometry->axes[LAST_AXIS];
    const size_t bytes = geometry->cell_bytes;
    const size_t negative = axis->modes / 2 * bytes;
    const size_t others = axis->modes * bytes - negative;
    for (size_t row = 0; row < rows_together(geometry); row++) {
        char *modes = rows + row * geometry->axes[1].grid_stride * bytes;
        char *cells = scratch + row * axis->cells * bytes;
        char *last_cells = cells + axis->cells * bytes - negative;
        if (job->is_adjoint) {
            memcpy(modes, last_cells, negative);
            memcpy(modes + negative, cells, others);
        } else {
            memcpy(cells, modes + negative, others);
            clear_padding(axis, cells, bytes);
            memcpy(last_cells, modes, negative);
        }
    }
}

static void run_rows(const void *context, size_t first, size_t end, unsigned worker) {
    const mode_job *job = context;
    const grid_geometry *geometry = &job->plan->map.geometry;
    const size_t row_bytes = geometry->axes[1].grid_stride * geometry->cell_bytes;
    const bool is_plane = geometry->rank == 3;
    const size_t step =
        is_plane ? geometry->axes[0].grid_stride * geometry->cell_bytes : ROWS_TOGETHER * row_bytes;
    char *scratch = job->work + worker * job->plan->modes.worker_bytes;
    for (char *rows = job->grid + first * step; first < end; first++, rows += step) {
        if (job->is_adjoint) {
            transform(job, ROWS_OUT, rows, scratch, scratch);
            move_rows(job, rows, scratch);
        } else if (is_plane) {
            clear_padding(&geometry->axes[1], rows, row_bytes);
        }
        if (is_plane) {
            transform(job, PLANE_COLUMNS, rows, rows, scratch);
        }
        if (!job->is_adjoint) {
            move_rows(job, rows, scratch);
            transform(job, ROWS_IN, scratch, rows, scratch);
        }
    }
}

/* The part next to the modes, and the part next to the points. */
static void run_outer(const mode_job *job) {
    const grid_geometry *geometry = &job->plan->map.geometry;
    const size_t row_modes = geometry->axes[LAST_AXIS].modes;
    const size_t rows = geometry->rank == 3 ? geometry->axes[1].modes : 1;
    if (geometry->rank == 1) {
        ranges_run(job->plan->threads, row_modes, MODES_TOGETHER, correct_line, job);
    } else {
        ranges_run(job->plan->threads, rows * size_ceil_div(row_modes, STRIP_MODES), 1, run_strips,
                   job);
    }
}

/* A line's transform has used as much again as the grid, and the result is still to be written. */
static void discard_work(const mode_job *job) {
#if defined(HAVE_MADVISE) && defined(MADV_DONTNEED)
    enum { LARGEST_PAGE = 2 << 20 };
    const size_t skipped = -(uintptr_t)job->work % LARGEST_PAGE;
    const size_t bytes = modes_work_bytes(job->plan);
    if (job->may_discard && bytes > skipped) {
        /* Advice: the result is the same without it. */
        (void)madvise(job->work + skipped, (bytes - skipped) / LARGEST_PAGE * LARGEST_PAGE,
                      MADV_DONTNEED);
    }
#else
    (void)job;
#endif
}

static void run_inner(const mode_job *job) {
    const grid_geometry *geometry = &job->plan->map.geometry;
    if (geometry->rank > 1) {
        const size_t rows = geometry->axes[0].cells * geometry->axes[1].cells;
        ranges_run(job->plan->threads, rows / rows_together(geometry), 1, run_rows, job);
        return;
    }
    if (!job->is_adjoint) {
        clear_padding(&geometry->axes[LAST_AXIS], job->grid, geometry->cell_bytes);
    }
    transform(job, WHOLE_LINE, job->grid, job->grid, job->work);
    discard_work(job);
}

void modes_to_grid(const fftk_nufft_plan *plan, const void *modes, void *grid, void *work,
                   bool may_discard) {
    const mode_job job = {plan, (char *)modes, grid, work, false, may_discard};
    run_outer(&job);
    run_inner(&job);
}

void modes_from_grid(const fftk_nufft_plan *plan, void *grid, void *modes, void *work,
                     bool may_discard) {
    const mode_job job = {plan, modes, grid, work, true, may_discard};
    run_inner(&job);
    run_outer(&job);
}
