#include "ops/transform/apply.h"

#include <math.h>
#include <stdlib.h>

#include "base/checked.h"
#include "base/memory.h"
#include "base/team.h"
#include "data/run/headroom.h"
#include "fft/estimate.h"
#include "ops/transform/factors.h"
#include "tensor/copy.h"
#include "tensor/overflow.h"

/* So much of a plan counts with the program itself, or a small budget would hold nothing. */
enum { UNCOUNTED_PLAN_BYTES = 512 << 10 };

enum { MOST_SET_ASIDE_BYTES = 128 << 10, INSPECTED_AT_ONCE = 1 << 19, LONG_ROW = 1 << 19 };

typedef struct {
    fftk_spec spec;
    size_t shape[MAX_RANK + 2], axes[MAX_RANK];
} block_spec;

void workspace_swap(workspace *space) {
    char *const data = space->data;
    space->data = space->spare;
    space->spare = data;
}

void workspace_transpose(workspace *space, size_t rows, size_t columns, dtype type) {
    copy_transposed(space->spare, rows, space->data, columns, rows, columns, dtype_size(type));
    workspace_swap(space);
}

void workspace_reorder(workspace *space, const operation *task, size_t items, size_t element_size) {
    if (task->rank == 1) {
        return;
    }
    const size_t length = operation_output_elements(task);
    size_t shape[MAX_RANK + 1] = {items};
    size_t to_strides[MAX_RANK + 1] = {length};
    size_t from_strides[MAX_RANK + 1] = {length};
    for (size_t axis = 1, before = 1; axis <= task->rank; before *= shape[axis++]) {
        shape[axis] = task->axes[axis - 1].after.to_length;
        to_strides[axis] = before;
        from_strides[axis] = from_strides[axis - 1] / shape[axis];
    }
    copy_strided(space->spare, to_strides, space->data, from_strides, task->rank + 1, shape,
                 element_size);
    workspace_swap(space);
}

bool workspace_reserve(workspace *space, size_t bytes) {
    if (bytes > space->scratch_bytes) {
        free(space->scratch);
        space->scratch = memory_allocate(bytes);
        space->scratch_bytes = space->scratch == NULL ? 0 : bytes;
    }
    return bytes <= space->scratch_bytes || report_no_memory(space->report);
}

static void specify(const operation *task, size_t items, unsigned threads, block_spec *block) {
    size_t rank = 0;
    size_t count = 0;
    size_t halved = 0;
    if (items != 1) {
        block->shape[rank++] = items;
    }
    for (size_t axis = 0; axis < task->rank; axis++) {
        if (kind_is_halved(task->kind) && axis == task->halved) {
            halved = rank;
        } else if (task->axes[axis].transformed) {
            block->axes[count++] = rank;
        }
        block->shape[rank++] = task->axes[axis].size;
    }
    if (kind_is_halved(task->kind)) {
        block->axes[count++] = halved;
    }
    if (kind_is_real_to_real(task->kind) && task->type.is_complex) {
        /* The two parts are a batch. */
        if (rank == 0 || task->axes[task->rank - 1].transformed) {
            block->shape[rank++] = 1;
        }
        block->shape[rank - 1] *= 2;
    }
    block->spec = (fftk_spec){.kind = task->kind,
                              .precision = dtype_precision(task->type),
                              .direction = task->direction,
                              .norm = task->norm,
                              .rank = rank,
                              .shape = block->shape,
                              .axis_count = count,
                              .axes = block->axes,
                              .threads = threads};
}

static void place_block(const operation *task, bool after, size_t items, workspace *space) {
    placement moves[MAX_RANK + 1] = {placement_resize(items, items)};
    bool moves_any = false;
    for (size_t axis = 0; axis < task->rank; axis++) {
        moves[axis + 1] = after ? task->axes[axis].after : task->axes[axis].before;
        moves_any = moves_any || !placement_is_identity(&moves[axis + 1]);
    }
    if (moves_any) {
        const dtype type = after ? operation_output_type(task) : operation_input_type(task);
        place(task->rank + 1, moves, dtype_size(type), space->spare, space->data);
        workspace_swap(space);
    }
}

/* Some of the places along an axis of this length. */
typedef struct {
    size_t axis, length, first, count;
} axis_range;

static void weigh_range(const operation *task, size_t items, char *data, axis_range range,
                        double weight) {
    size_t outer = items;
    size_t inner = 1;
    for (size_t axis = 0; axis < task->rank; axis++) {
        outer *= axis < range.axis ? task->axes[axis].size : 1;
        inner *= axis > range.axis ? task->axes[axis].size : 1;
    }
    for (size_t line = 0; weight != 1 && line < outer; line++) {
        const size_t first = (line * range.length + range.first) * inner;
        multiply_by_real(task->type, data + first * dtype_size(task->type), range.count * inner,
                         weight);
    }
}

/* Makes a plain transform an adjoint one, by weights on its input or on its output. */
static void weigh_for_adjoint(const operation *task, bool output, size_t items, char *data) {
    if (task->kind == (output ? FFTK_R2C : FFTK_C2R)) {
        const size_t size = task->axes[task->halved].size;
        const axis_range mirrored = {task->halved, size / 2 + 1, 1, (size - 1) / 2};
        weigh_range(task, items, data, mirrored, operation_mirror_weight(task));
    } else if (kind_is_real_to_real(task->kind) && task->norm != FFTK_NORM_ORTHO) {
        const end_weights ends = operation_end_weights(task, output, 2);
        for (size_t axis = 0; axis < task->rank; axis++) {
            const size_t size = task->axes[axis].size;
            if (task->axes[axis].transformed) {
                weigh_range(task, items, data, (axis_range){axis, size, 0, 1}, ends.first);
                weigh_range(task, items, data, (axis_range){axis, size, size - 1, 1}, ends.last);
            }
        }
    }
}

static bool execute(const operation *task, size_t items, bool in_place, workspace *space) {
    block_spec block;
    specify(task, items, space->threads, &block);
    fftk_plan *plan = NULL;
    fftk_status status = fftk_plan_create(&block.spec, &plan);
    if (status == FFTK_OK) {
        status = workspace_reserve(space, fftk_work_size(plan))
                     ? fftk_execute(plan, space->data, in_place ? space->data : space->spare,
                                    space->scratch)
                     : FFTK_NO_MEMORY;
        plan_set_aside(plan);
        if (!in_place) {
            workspace_swap(space);
        }
    }
    return status == FFTK_OK || report_fail(space->report, "%s", fftk_strerror(status));
}

/* To spare its input, the engine would put a whole item aside before the halved axis. A block may
 * be overwritten, so the other axes of a large one go first, in place. */
static bool cut_before_halved(const operation *task, operation *others, operation *halved) {
    if (task->kind != FFTK_C2R || operation_peak_bytes(task) <= MOST_SET_ASIDE_BYTES) {
        return false;
    }
    *others = *halved = *task;
    others->kind = FFTK_C2C;
    others->axes[task->halved] = operation_idle_axis(task->axes[task->halved].size / 2 + 1);
    for (size_t axis = 0; axis < task->rank; axis++) {
        halved->axes[axis].transformed = axis == task->halved;
    }
    return operation_transforms(others);
}

/* Along contiguous rows, the engine would copy to work in place. A long cosine transform copies
 * anyway. */
static bool works_in_place(const operation *task) {
    const operation_axis *last = &task->axes[task->rank - 1];
    return !kind_is_halved(task->kind) &&
           (!last->transformed || (kind_is_real_to_real(task->kind) && last->size >= LONG_ROW));
}

static bool transform_block(const operation *task, size_t items, workspace *space) {
    operation others;
    operation halved;
    if (cut_before_halved(task, &others, &halved)) {
        return execute(&others, items, true, space) && execute(&halved, items, false, space);
    }
    return execute(task, items, works_in_place(task), space);
}

static size_t plan_memory(const operation *task, size_t items) {
    block_spec block;
    specify(task, items, 1, &block);
    return plan_memory_estimate(&block.spec);
}

static bool apply_plainly(const operation *task, size_t items, workspace *space) {
    place_block(task, false, items, space);
    if (task->adjoint) {
        weigh_for_adjoint(task, false, items, space->data);
    }
    if (operation_transforms(task) && !transform_block(task, items, space)) {
        return false;
    }
    if (task->adjoint) {
        weigh_for_adjoint(task, true, items, space->data);
    }
    place_block(task, true, items, space);
    return true;
}

/* Each item has its own exponent, so that a faint one loses nothing beside a large one. */
static bool apply_scaled(const operation *task, size_t items, int bits, workspace *space) {
    int *exponents = calloc(items, sizeof *exponents);
    if (exponents == NULL) {
        return report_no_memory(space->report);
    }
    const dtype type = operation_input_type(task);
    const size_t length = operation_input_elements(task);
    for (size_t i = 0; i < items; i++) {
        char *item = space->data + i * length * dtype_size(type);
        exponents[i] = scaling_excess(type, scaling_peak(type, item, length), bits);
        scaling_apply(type, item, item, length, -exponents[i]);
    }
    bool well = apply_plainly(task, items, space);
    const size_t result_bytes = operation_output_bytes(task);
    for (size_t i = 0; well && i < items; i++) {
        well = headroom_restore(operation_output_type(task), space->data + i * result_bytes,
                                operation_output_elements(task), exponents[i], space->report);
    }
    free(exponents);
    return well;
}

typedef struct {
    dtype type;
    const char *elements;
    size_t count;
    int bits;
    atomic_bool lacks_room;
} inspection;

/* A NaN hides how large the other values are. */
static void inspect_piece(void *context, size_t piece, unsigned worker) {
    (void)worker;
    inspection *look = context;
    const size_t first = piece * INSPECTED_AT_ONCE;
    const double peak = scaling_peak(look->type, look->elements + first * dtype_size(look->type),
                                     size_min(INSPECTED_AT_ONCE, look->count - first));
    if (!isfinite(peak) || scaling_excess(look->type, peak, look->bits) > 0) {
        atomic_store(&look->lacks_room, true);
    }
}

static bool apply_after_a_look(const operation *task, size_t items, int bits, workspace *space) {
    inspection look = {.type = operation_input_type(task),
                       .elements = space->data,
                       .count = items * operation_input_elements(task),
                       .bits = bits};
    team_run(space->threads, size_ceil_div(look.count, INSPECTED_AT_ONCE), inspect_piece, &look);
    return atomic_load(&look.lacks_room) ? apply_scaled(task, items, bits, space)
                                         : apply_plainly(task, items, space);
}

/* For a transform that runs on this thread, and leaves its input whole for a second try. */
static bool apply_until_it_fits(const operation *task, size_t items, int bits, workspace *space) {
    place_block(task, false, items, space);
    overflow_forget();
    if (!execute(task, items, false, space)) {
        return false;
    }
    if (!overflow_happened()) {
        place_block(task, true, items, space);
        return true;
    }
    workspace_swap(space);
    operation placed = *task;
    for (size_t axis = 0; axis < task->rank; axis++) {
        const size_t length = task->axes[axis].before.to_length;
        placed.axes[axis].before = placement_resize(length, length);
    }
    return apply_scaled(&placed, items, bits, space);
}

/* A length with a large prime factor is done as a convolution, whose sums grow twice over. */
bool operation_apply(const operation *task, size_t items, workspace *space) {
    if (!operation_transforms(task)) {
        return apply_plainly(task, items, space);
    }
    const int bits = 2 * operation_growth(task) + HEADROOM_SPARE_BITS;
    operation others;
    operation halved;
    const bool can_try_again = space->threads <= 1 && !task->adjoint && !works_in_place(task) &&
                               !cut_before_halved(task, &others, &halved);
    return (can_try_again ? apply_until_it_fits : apply_after_a_look)(task, items, bits, space);
}

size_t operation_memory(const operation *task, size_t items) {
    const size_t buffers = size_mul(2, size_mul(items, operation_peak_bytes(task)));
    if (!operation_transforms(task) || buffers == SIZE_MAX) {
        return buffers;
    }
    operation others;
    operation halved;
    const size_t plan = cut_before_halved(task, &others, &halved)
                            ? size_add(plan_memory(&others, items), plan_memory(&halved, items))
                            : plan_memory(task, items);
    return size_add(buffers, size_max(plan, UNCOUNTED_PLAN_BYTES) - UNCOUNTED_PLAN_BYTES);
}
