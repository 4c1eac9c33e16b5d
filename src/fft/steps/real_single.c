/* One real transform that fits the caches, with no recombination. Sample n belongs to phase n mod
 * r, so a vector of samples has a phase in each lane. Real butterflies, the leaves, give half of
 * their bins; the core's passes carry those on to the spectrum of each phase; and butterflies
 * across the phases finish. The way to samples takes the same passes backwards. */
#include "base/checked.h"
#include "fft/lanes/radices.h"
#include "fft/real_passes.h"
#include "fft/steps/step.h"

ISA_TABLES(real_leaf_table, real_leaves_of);
ISA_TABLES(real_cross_table, real_crosses);

/* A recipe's factor holds the leaf's radix and the phases as two digits. */
enum { DIGIT = MAX_FIXED_RADIX + 1 };

/* Beyond these sizes real_even.c is as quick, and its tables are smaller. It wins sooner if the
 * rows of samples are a large power of two apart. */
enum { LONGEST_BYTES = 256 << 10, LONGEST_ROUND_BYTES = 64 << 10, ROUND_LENGTH = 1024 };

enum { MOST_MIDDLE_PASSES = 8 };

typedef struct {
    pass_kernel *kernel;
    const void *twiddles;
    size_t span, blocks;
} middle_pass;

typedef struct {
    step base;
    real_leaf_kernel *leaf;
    real_cross_kernel *cross;
    real_leaves leaves;
    real_crossing crossing;
    bool is_stream;
    size_t pass_count;
    middle_pass passes[MOST_MIDDLE_PASSES];
} real_single_step;

static void run_from_real(const step *base, const void *in, void *out, void *work, size_t count) {
    const real_single_step *self = (const real_single_step *)base;
    for (; count > 0; count--) {
        const upcoming next = upcoming_item(base, in, out, self->is_stream && count > 1);
        self->leaf(&self->leaves, in, work, next.in);
        for (const middle_pass *one = self->passes; one < self->passes + self->pass_count; one++) {
            one->kernel(work, one->twiddles, one->span, one->span, one->blocks);
        }
        self->cross(&self->crossing, work, out, next.out);
        in = (const char *)in + base->in_bytes;
        out = (char *)out + base->out_bytes;
    }
}

static void run_to_real(const step *base, const void *in, void *out, void *work, size_t count) {
    const real_single_step *self = (const real_single_step *)base;
    for (; count > 0; count--) {
        const upcoming next = upcoming_item(base, in, out, self->is_stream && count > 1);
        self->cross(&self->crossing, in, work, next.in);
        for (const middle_pass *one = self->passes + self->pass_count; one-- > self->passes;) {
            one->kernel(work, one->twiddles, one->span, one->span, one->blocks);
        }
        self->leaf(&self->leaves, work, out, next.out);
        in = (const char *)in + base->in_bytes;
        out = (char *)out + base->out_bytes;
    }
}

/* Each vector of phases has an array of `leaves` runs of `kept` elements. */
typedef struct {
    const problem *task;
    const kernel_table *kernels;
    size_t phases, groups;
    size_t leaf, leaves, kept;
    int first_factor;
    radices middle;
    root_table roots;
} split;

static size_t phase_in(const split *by, size_t group, size_t lane) {
    return size_min(group * by->kernels->lanes, by->phases - by->kernels->lanes) + lane;
}

static bool leaf_has(const split *by, size_t k) {
    return real_leaf_has(by->first_factor, (int)by->leaf / by->first_factor, (int)k);
}

/* The bin that an element holds, from the leaves on. */
static size_t bin_in(const split *by, size_t element) {
    const size_t kept = by->leaf / 2 + 1;
    const size_t k = element % kept;
    return element / kept * by->leaf + (leaf_has(by, k) ? k : by->leaf - k);
}

static void fill_leaf_places(const split *by, leaf_place *places) {
    for (size_t n = 0; n < by->leaves; n++) {
        size_t reversed = 0;
        for (size_t level = by->middle.count, left = n; level-- > 0;) {
            reversed = reversed * by->middle.radix[level] + left % by->middle.radix[level];
            left /= by->middle.radix[level];
        }
        for (size_t group = 0; group < by->groups; group++) {
            *places++ = (leaf_place){(uint32_t)(n * by->phases + phase_in(by, group, 0)),
                                     (uint32_t)((group * by->leaves + reversed) * by->kept)};
        }
    }
}

static void fill_pass_twiddles(const split *by, const middle_pass *one, size_t radix, void *table) {
    const size_t stride = one->blocks / by->groups * by->phases;
    for (size_t element = 0, at = 0; element < one->span; element++) {
        const size_t power = bin_in(by, element) * stride;
        for (size_t j = 1; j < radix; j++) {
            put_complex(by->kernels, table, at++, roots_get(&by->roots, j * power));
        }
    }
}

/* An element past the middle of the spectrum stands for its twin, unless that has its own. */
static size_t fill_bin_places(const split *by, bin_place *places, uint32_t *blanks) {
    const size_t length = by->leaf * by->leaves;
    const size_t bytes = element_bytes(by->kernels);
    size_t blank_count = 0;
    for (size_t element = 0; element < by->leaves * by->kept; element++) {
        const size_t k = bin_in(by, element);
        const bin_place own = {(uint32_t)(element * bytes),
                               (uint32_t)(element * bytes + bytes / 2)};
        if (2 * k <= length) {
            places[k] = own;
        } else if (2 * k % by->leaf != 0) {
            places[length - k] = (bin_place){own.im, own.re};
        } else {
            for (size_t group = 0; group < by->groups; group++) {
                blanks[blank_count++] =
                    (uint32_t)((group * by->leaves * by->kept + element) * bytes);
            }
        }
    }
    return blank_count;
}

/* On the way to samples, a bin counts for its twin too. */
static void fill_cross_twiddles(const split *by, const real_crossing *crossing, void *table) {
    const kernel_table *kernels = by->kernels;
    const bool is_to_real = by->task->kind == FFTK_C2R;
    for (size_t k = 0; k < crossing->bins; k++) {
        const double scale =
            by->task->scale * (is_to_real && 2 * k % crossing->length != 0 ? 2 : 1);
        const bool is_swapped = crossing->places[k].re > crossing->places[k].im;
        const root factor = is_swapped ? (root){0, is_to_real ? scale : -scale} : (root){scale, 0};
        for (size_t group = 0; group < by->groups; group++) {
            for (size_t lane = 0; lane < kernels->lanes; lane++) {
                const root turn = roots_get(&by->roots, k * phase_in(by, group, lane));
                put_lane(kernels, table, k * by->groups + group, lane, root_product(turn, factor));
            }
        }
    }
}

/* Phase n and bin (q + ½)·length are joined by the root of n·(2q + 1) / (2·phases) turns. */
static void fill_middle(const split *by, void *table) {
    const bool is_to_real = by->task->kind == FFTK_C2R;
    const size_t half = by->leaf * by->leaves / 2;
    for (size_t row = 0, at = 0; row < by->phases; row++) {
        for (size_t i = 0; i < by->groups * by->kernels->lanes; i++) {
            const size_t column = phase_in(by, i / by->kernels->lanes, i % by->kernels->lanes);
            const size_t part = is_to_real ? row : column;
            const size_t phase = is_to_real ? column : row;
            const root turn = roots_get(&by->roots, phase * (part | 1) * half % by->task->length);
            put_real(by->kernels, table, at++,
                     (is_to_real ? 2 : 1) * by->task->scale * (part % 2 == 0 ? turn.re : turn.im));
        }
    }
}

/* The middle bin goes with the others if their last vector has room for it. */
static size_t crossed_bins(const kernel_table *kernels, size_t length) {
    return length / 2 + (length % kernels->lanes != 0);
}

static void build_crossing(planner *plan, const split *by, real_crossing *crossing) {
    const kernel_table *kernels = by->kernels;
    const size_t length = by->leaf * by->leaves;
    const size_t bins = crossed_bins(kernels, length);
    bin_place *places = planner_table(plan, length / 2 + 1, sizeof *places);
    uint32_t *blanks = planner_table(plan, by->leaves * by->groups, sizeof *blanks);
    void *twiddles = planner_table(plan, bins * by->groups, element_bytes(kernels));
    void *middle = 2 * bins == length
                       ? planner_table(plan, by->phases * by->groups, element_bytes(kernels) / 2)
                       : NULL;
    if (twiddles == NULL || plan->status != FFTK_OK) {
        return;
    }
    *crossing =
        (real_crossing){length,   bins,   places, by->leaves * by->kept * element_bytes(kernels),
                        twiddles, middle, blanks, fill_bin_places(by, places, blanks)};
    fill_cross_twiddles(by, crossing, twiddles);
    if (middle != NULL) {
        fill_middle(by, middle);
    }
}

static void build_passes(planner *plan, const split *by, real_single_step *self) {
    const kernel_table *kernels = by->kernels;
    self->pass_count = by->middle.count;
    for (size_t level = 0, span = by->kept; level < self->pass_count; level++) {
        const size_t radix = by->middle.radix[level];
        void *twiddles = planner_table(plan, span * (radix - 1), complex_bytes(kernels));
        self->passes[level] =
            (middle_pass){by->task->kind == FFTK_C2R ? kernels->convolution[radix].in_frequency
                                                     : kernels->inner[radix].in_time,
                          twiddles, span, by->groups * by->leaves * by->kept / (span * radix)};
        if (twiddles != NULL) {
            fill_pass_twiddles(by, &self->passes[level], radix, twiddles);
        }
        span *= radix;
    }
}

static const step *build(planner *plan, const problem *task, const recipe *chosen) {
    const kernel_table *kernels = chosen->kernels;
    const bool is_to_real = task->kind == FFTK_C2R;
    split by = {task, kernels, chosen->factor % DIGIT, .leaf = chosen->factor / DIGIT};
    const real_leaf_kernels *leaf = &OF_SAME_BUILD(real_leaves_of, kernels)->by_radix[by.leaf];
    const real_cross_kernels *cross = &OF_SAME_BUILD(real_crosses, kernels)->by_radix[by.phases];
    by.groups = head_groups(kernels, by.phases);
    by.leaves = task->length / by.phases / by.leaf;
    by.kept = by.leaf / 2 + 1;
    by.first_factor = leaf->first_factor;
    by.middle = radices_choose(plan, kernels, by.leaves, true);
    real_single_step *self = planner_node(plan, sizeof *self);
    if (self == NULL) {
        return NULL;
    }
    self->base = step_for(task, kernels, is_to_real ? run_to_real : run_from_real,
                          work_part(by.groups * by.leaves * by.kept, element_bytes(kernels)));
    self->leaf = is_to_real ? leaf->to_real : leaf->from_real;
    self->cross = is_to_real ? cross->to_real : cross->from_real;
    self->is_stream = is_stream(task, &self->base, MIDDLE_CACHE);
    const bool has_roots = planner_roots(plan, task->length, &by.roots);
    leaf_place *places = planner_table(plan, by.leaves * by.groups, sizeof *places);
    self->leaves = (real_leaves){by.leaves * by.groups, task->length / by.leaf, places};
    if (places != NULL) {
        fill_leaf_places(&by, places);
    }
    build_passes(plan, &by, self);
    build_crossing(plan, &by, &self->crossing);
    if (has_roots) {
        roots_destroy(&by.roots);
    }
    return &self->base;
}

static void offer_phases(const planner *plan, const problem *task, const kernel_table *kernels,
                         size_t phases, recipe *best) {
    const size_t length = task->length / phases;
    const real_leaf_kernels *by_radix = OF_SAME_BUILD(real_leaves_of, kernels)->by_radix;
    for (size_t leaf = 2; leaf <= MAX_FIXED_RADIX; leaf++) {
        if (by_radix[leaf].from_real == NULL || length % leaf != 0) {
            continue;
        }
        const radices middle = radices_choose(plan, kernels, length / leaf, true);
        if (middle.count <= MOST_MIDDLE_PASSES) {
            const double cost = real_single_cost(kernels, phases, leaf, length / leaf, middle.cost);
            recipe_offer(best, (recipe){cost, build, kernels, leaf * DIGIT + phases});
        }
    }
}

void real_single_offer(const planner *plan, const problem *task, const kernel_table *kernels,
                       recipe *best) {
    const size_t longest = task->length % ROUND_LENGTH == 0 ? LONGEST_ROUND_BYTES : LONGEST_BYTES;
    if (!kind_is_halved(task->kind) || task->inverse != (task->kind == FFTK_C2R) ||
        task->inner != 1 || task->length > longest / kernels->real_bytes ||
        without_factors(task->length, 7) != 1) {
        return;
    }
    const real_cross_kernels *by_radix = OF_SAME_BUILD(real_crosses, kernels)->by_radix;
    for (size_t phases = 2; phases <= MAX_FIXED_RADIX; phases++) {
        if (by_radix[phases].from_real != NULL && task->length % phases == 0 &&
            phases % 2 == task->length % 2 && task->length / phases >= kernels->lanes) {
            offer_phases(plan, task, kernels, phases, best);
        }
    }
}
