/* The public interface of the non-uniform transform. */
#include "fft/nonuniform/plan.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "base/memory.h"
#include "base/team.h"
#include "fft/estimate.h"
#include "fft/isa.h"

ISA_TABLES(nonuniform_table, nonuniform);

enum {
    MOST_THREADS = 1024,
    LEAST_UNKEPT_BYTES = 32 << 20 /* malloc may keep a smaller block's pages for the next call */
};

/* A thread gains nothing with fewer cells to touch than this. */
static const double CELLS_A_THREAD = 1 << 19;

static bool fields_are_valid(const fftk_nufft_spec *spec) {
    bool is_valid = (unsigned)spec->precision <= FFTK_DOUBLE &&
                    (unsigned)spec->point_precision <= FFTK_DOUBLE &&
                    (unsigned)spec->point_unit <= FFTK_BINS && spec->rank >= 1 &&
                    spec->rank <= GRID_AXES && spec->shape != NULL;
    for (size_t i = 0; i < sizeof spec->reserved / sizeof *spec->reserved; i++) {
        is_valid = is_valid && spec->reserved[i] == 0;
    }
    for (size_t axis = 0; is_valid && axis < spec->rank; axis++) {
        is_valid = spec->shape[axis] > 0;
    }
    const double least =
        spec->precision == FFTK_SINGLE ? FFTK_NUFFT_LEAST_SINGLE : FFTK_NUFFT_LEAST_DOUBLE;
    return is_valid && (spec->tolerance == 0 || (spec->tolerance >= least && spec->tolerance < 1));
}

static double tolerance_of(const fftk_nufft_spec *spec) {
    return spec->tolerance > 0 ? spec->tolerance : spec->precision == FFTK_SINGLE ? 1e-5 : 1e-12;
}

/* Fills in the sizes, and allocates nothing. */
static fftk_status measure(const fftk_nufft_spec *spec, fftk_nufft_plan *plan, size_t *sort_bytes) {
    if (spec == NULL || !fields_are_valid(spec)) {
        return FFTK_INVALID_ARGUMENT;
    }
    isa widest = ISA_SCALAR;
    (void)isa_select(&widest); /* a library has nobody to tell of a wrong FFTK_ISA */
    plan->kernels = nonuniform[widest][spec->precision];
    grid_geometry *geometry = &plan->map.geometry;
    if (spec->point_count > SIZE_MAX / 64 ||
        !geometry_choose(spec, tolerance_of(spec), plan->kernels->lanes, geometry)) {
        return FFTK_TOO_LARGE;
    }
    const double each_point = 40 + pow((double)geometry->window.width, (double)spec->rank) / 2;
    const double work = (double)spec->point_count * each_point + 20 * (double)geometry->cells;
    plan->threads.count =
        (unsigned)fmax(fmin(work / CELLS_A_THREAD, fmin(spec->threads, MOST_THREADS)), 1);
    *sort_bytes = order_measure(plan, spec->point_count, tolerance_of(spec));
    return FFTK_OK;
}

static void put_power(const grid_geometry *geometry, void *table, size_t at, double value) {
    if (geometry->cell_bytes == 2 * sizeof(float)) {
        ((float *)table)[at] = (float)value;
    } else {
        ((double *)table)[at] = value;
    }
}

/* Not inlined, so that the planning of the Fourier transforms has the stack to itself. */
__attribute__((noinline)) static bool fill_powers(fftk_nufft_plan *plan) {
    const grid_geometry *geometry = &plan->map.geometry;
    const size_t lanes = plan->kernels->lanes;
    const size_t terms = geometry->window.terms;
    const size_t row = (geometry->row_vectors + 1) / 2 * lanes;
    const size_t plain = (size_t)WIDEST_DOUBLE * WIDEST_DOUBLE;
    const size_t bytes = (plain + lanes / 2 * terms * row) * geometry->cell_bytes / 2;
    plan->tables = memory_allocate(bytes);
    if (plan->tables == NULL) {
        return false;
    }
    plan->map.powers = memset(plan->tables, 0, bytes);
    plan->map.row_powers = (char *)plan->tables + plain * geometry->cell_bytes / 2;
    double powers[WIDEST_DOUBLE][WIDEST_DOUBLE];
    window_fit(&geometry->window, powers);
    for (size_t cell = 0; cell < geometry->window.width; cell++) {
        for (size_t k = 0; k < terms; k++) {
            put_power(geometry, plan->tables, cell * WIDEST_DOUBLE + k, powers[cell][k]);
            for (size_t shift = 0; shift < lanes / 2; shift++) {
                put_power(geometry, plan->tables, plain + (shift * terms + k) * row + shift + cell,
                          powers[cell][k]);
            }
        }
    }
    return true;
}

static fftk_status build(const fftk_nufft_spec *spec, fftk_nufft_plan *plan) {
    size_t sort_bytes = 0;
    fftk_status status = measure(spec, plan, &sort_bytes);
    if (plan->threads.count > 1) {
        team_hold();
    }
    if (status != FFTK_OK || (spec->points == NULL && spec->point_count > 0)) {
        return status != FFTK_OK ? status : FFTK_INVALID_ARGUMENT;
    }
    point_map *map = &plan->map;
    map->coordinate_bytes = spec->point_precision == FFTK_SINGLE ? sizeof(float) : sizeof(double);
    for (size_t axis = 0; axis < spec->rank && spec->point_count > 0; axis++) {
        const size_t at = first_axis(&map->geometry) + axis;
        map->scales[at] = scale_for(&map->geometry, at, spec->point_unit, tolerance_of(spec));
        map->coordinates[at] =
            (const char *)spec->points + axis * spec->point_count * map->coordinate_bytes;
    }
    if (!fill_powers(plan)) {
        return FFTK_NO_MEMORY;
    }
    status = order_sort(plan);
    status = status == FFTK_OK ? modes_create(plan) : status;
    plan->work_bytes = size_add(map->geometry.grid_bytes + CACHE_LINE, /* room to align it */
                                size_max(patches_work_bytes(plan), modes_work_bytes(plan)));
    return status;
}

fftk_status fftk_nufft_create(const fftk_nufft_spec *spec, fftk_nufft_plan **plan) {
    if (plan == NULL) {
        return FFTK_INVALID_ARGUMENT;
    }
    *plan = malloc(sizeof **plan);
    if (*plan == NULL) {
        return FFTK_NO_MEMORY;
    }
    **plan = (fftk_nufft_plan){0};
    const fftk_status status = build(spec, *plan);
    if (status != FFTK_OK) {
        fftk_nufft_destroy(*plan);
        *plan = NULL;
    }
    return status;
}

size_t nufft_memory_estimate(const fftk_nufft_spec *spec) {
    fftk_nufft_plan plan = {0};
    size_t sort_bytes = 0;
    if (measure(spec, &plan, &sort_bytes) != FFTK_OK) {
        return SIZE_MAX;
    }
    const size_t work = size_add(plan.map.geometry.grid_bytes, patches_work_bytes(&plan));
    return size_add(size_add(sort_bytes, modes_estimate(&plan)), memory_footprint(work));
}

size_t fftk_nufft_work_size(const fftk_nufft_plan *plan) {
    return plan != NULL ? plan->work_bytes : 0;
}

static fftk_status run(const fftk_nufft_plan *plan, const void *in, void *out, void *work,
                       bool is_adjoint) {
    if (plan == NULL || (is_adjoint ? out : in) == NULL ||
        ((is_adjoint ? in : out) == NULL && plan->order.count > 0)) {
        return FFTK_INVALID_ARGUMENT;
    }
    void *own = work == NULL ? memory_allocate(plan->work_bytes) : NULL;
    if (work == NULL && own == NULL) {
        return FFTK_NO_MEMORY;
    }
    char *grid = own != NULL ? own : (char *)work + -(uintptr_t)work % CACHE_LINE;
    char *rest = grid + plan->map.geometry.grid_bytes;
    const bool may_discard = own != NULL && plan->work_bytes >= LEAST_UNKEPT_BYTES;
    if (is_adjoint) {
        patches_spread(plan, in, grid, rest);
        modes_from_grid(plan, grid, out, rest, may_discard);
    } else {
        modes_to_grid(plan, in, grid, rest, may_discard);
        patches_gather(plan, grid, out, rest);
    }
    free(own);
    return FFTK_OK;
}

fftk_status fftk_nufft_forward(const fftk_nufft_plan *plan, const void *modes, void *values,
                               void *work) {
    return run(plan, modes, values, work, false);
}

fftk_status fftk_nufft_adjoint(const fftk_nufft_plan *plan, const void *values, void *modes,
                               void *work) {
    return run(plan, values, modes, work, true);
}

void fftk_nufft_destroy(fftk_nufft_plan *plan) {
    if (plan != NULL) {
        if (plan->threads.count > 1) {
            team_let_go();
        }
        modes_destroy(&plan->modes);
        free(plan->order.indices);
        free(plan->order.starts);
        free(plan->tables);
        free(plan);
    }
}
