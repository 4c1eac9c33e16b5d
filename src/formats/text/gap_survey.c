/* A straight line across a step h misses a curve by h⁴·(f″)²/120 in the mean square. The bend f″
 * is taken from the samples on either side. */
#include <math.h>

#include "base/arena.h"
#include "base/budget.h"
#include "base/checked.h"
#include "formats/text/gaps.h"
#include "formats/text/options.h"

/* A share of the samples this small changes no tone by 2%, even where a window weighs it most. */
static const double HARMLESS_SHARE = 0.004;
static const double HARMLESS_ERROR = 0.002;

/* For a command that cannot fit. */
static const double MOST_SHARE = 0.1;
static const double MOST_ERROR = 0.02;

/* What filling would do to the worst of the signals. */
typedef struct {
    double filled;         /* the share of the samples that it would make up */
    double error;          /* roughly, as a share of the signal's deviation */
    double error_of_swing; /* the same, of its deviation about a straight drift */
} gap_survey;

/* The last three values of one part that are there, the latest last, and the sums so far. */
typedef struct {
    size_t count;
    double places[3], values[3];
    double bend; /* of the three before the latest came */
    double origin, sum, squares;
    double place_sum, place_squares, products;
    double variance, swing; /* about the mean, and about a straight line */
    double filled, error;
} part_survey;

static void add_step(part_survey *part, double step, double bend, bool is_on_grid) {
    const double miss = bend * step * step;
    part->filled += fmax(step - 1, 0);
    part->error += is_on_grid && step <= 1 ? 0 : step * fmin(miss * miss / 120, 2 * part->variance);
}

/* The step before the last is judged, since the bends on both its sides are now known. */
static void add_value(part_survey *part, double place, double value, bool is_on_grid) {
    double *t = part->places;
    double *x = part->values;
    if (part->count > 0 && place <= t[2]) {
        return;
    }
    t[0] = t[1], t[1] = t[2], t[2] = place;
    x[0] = x[1], x[1] = x[2], x[2] = value;
    if (++part->count == 1) {
        part->filled += place;
        part->error += place * 2 * part->variance;
    } else if (part->count > 2) {
        const double bend =
            2 * fabs((x[2] - x[1]) / (t[2] - t[1]) - (x[1] - x[0]) / (t[1] - t[0])) / (t[2] - t[0]);
        add_step(part, t[1] - t[0], fmax(bend, part->bend), is_on_grid);
        part->bend = bend;
    }
}

static void add_to_variance(part_survey *part, double place, double value) {
    part->origin = part->count++ == 0 ? value : part->origin;
    part->sum += value - part->origin;
    part->squares += (value - part->origin) * (value - part->origin);
    part->place_sum += place;
    part->place_squares += place * place;
    part->products += place * (value - part->origin);
}

typedef struct {
    stream *rows;
    spool *places;
    bool is_on_grid;
    size_t width, block_rows;
    part_survey *parts;
    double *block;
} surveyor;

static bool sweep(const surveyor *self, bool is_first) {
    const layout *tensor = &self->rows->layout;
    double *places = self->block + self->block_rows * self->width;
    for (size_t first = 0; first < tensor->shape[1]; first += self->block_rows) {
        const size_t count = size_min(self->block_rows, tensor->shape[1] - first);
        if (!stream_read_at(self->rows, tensor->type, self->block, first * tensor->shape[0],
                            count * tensor->shape[0]) ||
            (self->places != NULL && !spool_read_at(self->places, places, first * sizeof *places,
                                                    count * sizeof *places))) {
            return false;
        }
        for (size_t row = 0; row < count; row++) {
            const double place = self->places != NULL ? places[row] : (double)(first + row);
            for (size_t i = 0; i < self->width; i++) {
                const double value = self->block[row * self->width + i];
                if (!isnan(value) && is_first) {
                    add_to_variance(&self->parts[i], place, value);
                } else if (!isnan(value)) {
                    add_value(&self->parts[i], place, value, self->is_on_grid);
                }
            }
        }
    }
    return true;
}

static bool survey(stream *rows, spool *places, double length, bool is_on_grid, gap_survey *found) {
    surveyor self = {rows, places, is_on_grid,
                     .width = rows->layout.shape[0] * (rows->layout.type.is_complex ? 2 : 1)};
    self.block_rows = CHUNK_BYTES / sizeof(double) / (self.width + 1) + 1;
    self.parts = arena_allocate(rows->limits, self.width, sizeof *self.parts);
    self.block = arena_allocate(rows->limits, self.block_rows, (self.width + 1) * sizeof(double));
    if (self.parts == NULL || self.block == NULL || !sweep(&self, true)) {
        return false;
    }
    for (part_survey *part = self.parts; part < self.parts + self.width; part++) {
        const double count = fmax((double)part->count, 1);
        const double variance = (part->squares - part->sum * part->sum / count) / count;
        const double spread = part->place_squares - part->place_sum * part->place_sum / count;
        const double shared = part->products - part->place_sum * part->sum / count;
        const double drift = spread > 0 ? shared / spread * shared / count : 0;
        *part =
            (part_survey){.variance = variance, .swing = fmax(variance - drift, 1e-15 * variance)};
    }
    if (!sweep(&self, false)) {
        return false;
    }
    *found = (gap_survey){0};
    for (part_survey *part = self.parts; part < self.parts + self.width; part++) {
        if (part->count > 1) {
            const double tail = fmax(length - 1 - part->places[2], 0);
            add_step(part, part->places[2] - part->places[1], part->bend, is_on_grid);
            const double error = (part->error + tail * 2 * part->variance) / length;
            found->filled = fmax(found->filled, (part->filled + tail) / length);
            found->error = fmax(found->error, error > 0 ? sqrt(error / part->variance) : 0);
            found->error_of_swing =
                fmax(found->error_of_swing, error > 0 ? sqrt(error / part->swing) : 0);
        }
    }
    return true;
}

bool gaps_choose(const opened_file *from, spool *places, double length, bool is_on_grid,
                 bool *fits) {
    const text_options asked = text_options_for(from->request);
    gap_survey found;
    *fits = asked.must_fit;
    if (asked.gaps_are_given) {
        return true;
    }
    if (!survey(from->tensor, places, length, is_on_grid, &found)) {
        return false;
    }
    *fits = asked.may_fit &&
            !(is_on_grid ? found.filled <= HARMLESS_SHARE : found.error_of_swing <= HARMLESS_ERROR);
    return *fits || found.filled <= MOST_SHARE || found.error <= MOST_ERROR ||
           stream_fail(from->tensor,
                       "%.0f%% of an even grid would be made up, and the signal is not smooth "
                       "enough for that; give --gaps fill to accept it",
                       100 * found.filled);
}

bool gaps_list_times(spool *places, size_t count, const resources *limits, axis_label *axis) {
    double *times = budget_require(limits, count * sizeof *times, "%zu uneven times", count)
                        ? arena_allocate(limits, count, sizeof *times)
                        : NULL;
    if (times == NULL ||
        (places != NULL && !spool_read_at(places, times, 0, count * sizeof *times))) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        const double place = places != NULL ? times[i] : (double)i;
        times[i] = axis->per != 0 ? axis->start + place * axis->span / axis->per : place;
    }
    axis->values = times;
    axis->start = axis->span = axis->per = 0;
    return true;
}
