#include "signal/measure/overlap.h"

#include <math.h>
#include <stdlib.h>

#include "base/checked.h"
#include "signal/kernels.h"

/* A spread below this share of the squares is their rounding. */
static const double LEAST_SPREAD = 1e-12;

static size_t on_axis(const overlap_axis *along, ptrdiff_t place) {
    return place < (ptrdiff_t)along->own.from ? along->own.from
                                              : size_min((size_t)place, along->own.to);
}

static size_t cuts_up_to(size_t place, size_t first, size_t count) {
    return place < first ? 0 : size_min(place - first + 1, count);
}

static size_t cell_of(const overlap_axis *along, size_t place) {
    return cuts_up_to(place, along->first_start, along->starts) +
           cuts_up_to(place, along->first_end, along->ends);
}

bool overlap_start(overlap *sums, const overlap_extent *own, const overlap_extent *other,
                   const lag_box *box, ptrdiff_t direction) {
    size_t cells = 1;
    sums->direction = direction;
    for (size_t axis = 0; axis < LAG_AXES; axis++) {
        overlap_axis *along = &sums->axes[axis];
        *along = (overlap_axis){.own = own[axis], .other = other[axis]};
        const ptrdiff_t least = direction * box->centre[axis] - (ptrdiff_t)box->radius[axis];
        const ptrdiff_t most = direction * box->centre[axis] + (ptrdiff_t)box->radius[axis];
        const ptrdiff_t from = (ptrdiff_t)along->other.from;
        const ptrdiff_t to = (ptrdiff_t)along->other.to;
        along->first_start = on_axis(along, least + from);
        along->starts = on_axis(along, most + from) + 1 - along->first_start;
        const size_t after_starts = along->first_start + along->starts;
        along->first_end = size_max(on_axis(along, least + to), after_starts);
        along->ends = size_max(on_axis(along, most + to) + 1, after_starts) - along->first_end;
        along->cells = along->starts + along->ends + 1;
        cells *= along->cells;
    }
    sums->cells = calloc(cells, sizeof *sums->cells);
    return sums->cells != NULL;
}

static moments *cell_at(const overlap *sums, const size_t cell[LAG_AXES]) {
    return &sums->cells[(cell[0] * sums->axes[1].cells + cell[1]) * sums->axes[2].cells + cell[2]];
}

static void add_moments(moments *to, moments more, double sign) {
    to->sum += sign * more.sum;
    to->squares += sign * more.squares;
    to->count += sign * more.count;
}

/* Where the cell that holds `place` ends. */
static size_t end_of_cell(const overlap_axis *along, size_t place) {
    if (place + 1 < along->first_start + along->starts) {
        return size_max(place + 1, along->first_start);
    }
    return along->ends > 0 && place + 1 < along->first_end + along->ends
               ? size_max(place + 1, along->first_end)
               : along->own.length;
}

void overlap_add_totals(overlap *sums, const double *samples, const double *squares, size_t parts,
                        size_t first, size_t count, size_t depth) {
    const signal_kernels *kernels = signal_kernels_for(FFTK_DOUBLE);
    const overlap_axis *axes = sums->axes;
    for (size_t done = 0; done < count;) {
        const size_t row = (first + done) / axes[2].own.length;
        const size_t column = (first + done) % axes[2].own.length;
        const size_t run = size_min(end_of_cell(&axes[2], column) - column, count - done);
        const double *piece = samples + done * parts;
        double totals[2] = {parts == 1 ? kernels->sum(piece, run) : 0};
        for (size_t i = 0; parts == 2 && i < run; i++) {
            totals[0] += piece[2 * i];
            totals[1] += piece[2 * i + 1];
        }
        const double energy = squares != NULL ? kernels->sum(squares + done, run)
                                              : kernels->energy(piece, run * parts);
        const size_t cell[] = {cell_of(&axes[0], row / axes[1].own.length),
                               cell_of(&axes[1], row % axes[1].own.length),
                               cell_of(&axes[2], column)};
        add_moments(cell_at(sums, cell),
                    (moments){totals[0] + totals[1] * I, energy, (double)(run * depth)}, 1);
        done += run;
    }
}

void overlap_add(overlap *sums, const double *samples, size_t parts, size_t first, size_t count) {
    overlap_add_totals(sums, samples, NULL, parts, first, count, 1);
}

/* Each cell becomes the total of those that come no later on any axis. */
void overlap_finish(overlap *sums) {
    const size_t total = sums->axes[0].cells * sums->axes[1].cells * sums->axes[2].cells;
    size_t stride = 1;
    for (size_t axis = LAG_AXES; axis-- > 0; stride *= sums->axes[axis].cells) {
        const size_t line = stride * sums->axes[axis].cells;
        for (size_t start = 0; start < total; start += line) {
            for (size_t i = start + stride; i < start + line; i++) {
                add_moments(&sums->cells[i], sums->cells[i - stride], 1);
            }
        }
    }
}

moments overlap_at(const overlap *sums, const ptrdiff_t lags[LAG_AXES]) {
    size_t cells[LAG_AXES][2]; /* before the start and before the end */
    for (size_t axis = 0; axis < LAG_AXES; axis++) {
        const overlap_axis *along = &sums->axes[axis];
        const ptrdiff_t shift = sums->direction * lags[axis];
        cells[axis][0] = cell_of(along, on_axis(along, shift + (ptrdiff_t)along->other.from)) - 1;
        cells[axis][1] = cell_of(along, on_axis(along, shift + (ptrdiff_t)along->other.to)) - 1;
    }
    moments inside = {0};
    for (unsigned corner = 0; corner < 1U << LAG_AXES; corner++) {
        size_t cell[LAG_AXES];
        double sign = 1;
        for (size_t axis = 0; axis < LAG_AXES; axis++) {
            cell[axis] = cells[axis][corner >> axis & 1];
            sign = (corner >> axis & 1) != 0 ? sign : -sign;
        }
        add_moments(&inside, *cell_at(sums, cell), sign);
    }
    return inside;
}

static double spread(moments of) {
    const double about_mean = of.squares - creal(of.sum * conj(of.sum)) / of.count;
    return about_mean > LEAST_SPREAD * of.squares ? about_mean : 0;
}

double complex overlap_coefficient(double complex product, moments a, moments b) {
    const double scale = a.count > 1 ? sqrt(spread(a) * spread(b)) : 0;
    const double complex about_means = scale > 0 ? product - a.sum * conj(b.sum) / a.count : 0;
    return scale > 0 ? about_means / fmax(scale, cabs(about_means)) : 0;
}
