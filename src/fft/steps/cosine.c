/* The methods of the four types. A sine transform of type 2 or 4 is the cosine transform of the
 * signal with its odd samples negated, read backwards. Type 3 is type 2 transposed. */
#include "fft/steps/cosine.h"

#include <math.h>

static problem core_problem(const problem *task, fftk_kind kind, size_t length) {
    return (problem){kind, kind == FFTK_C2R, length, 1, 1, 1, .threads = task->threads};
}

/* Rounded once, so that an orthonormal transform of one point changes nothing. */
static double scale_by_root_2(const problem *task) {
    return (double)(task->scale * sqrtl(2));
}

/* The real transform of the mirrored signal: the known shortcut of half the length loses accuracy.
 */
static cosine_method cosine_type_1(const problem *task) {
    const size_t last = task->length - 1;
    const double weight = task->is_orthonormal ? sqrt(2) : 1;
    const double scale = task->scale;
    return (cosine_method){core_problem(task, FFTK_R2C, 2 * last),
                           {{EDGE_MIRROR, last - 1, 1, 1, 2 * last - 1, .gains = {1, 1}},
                            2,
                            {{0, 0, weight}, {last, last, weight}}},
                           .exit = {{EDGE_PART, last - 1, 2, 1, .gains = {scale}},
                                    2,
                                    {{0, 0, scale / weight}, {last, 2 * last, scale / weight}}}};
}

static cosine_method sine_type_1(const problem *task) {
    const size_t n = task->length;
    return (cosine_method){
        core_problem(task, FFTK_R2C, 2 * n + 2),
        {{EDGE_MIRROR, n, 1, 0, 2 * n + 1, .gains = {1, -1}}, 2, {{0, 0, 0}, {0, n + 1, 0}}},
        .exit = {.bulk = {EDGE_PART, n, 3, 0, .gains = {-task->scale}}}};
}

/* The even samples, and then the odd ones backwards. */
static cosine_edge dealing(size_t n, double odd_sign, bool alternates) {
    const double last_sign = alternates && n / 2 % 2 == 1 ? -1 : 1;
    return (cosine_edge){
        {EDGE_DEAL, n / 2, .down = n - 1, .gains = {1, odd_sign}, .alternates = alternates},
        n % 2,
        {{n - 1, n / 2, last_sign}}};
}

/* With V the real transform of the dealt signal and w = exp(−2πi/4N), y[k] − i·y[N − k] is
 * 2·w^k·V[k]. To read that backwards, the twiddles turn by a quarter and the parts change roles. */
static cosine_method type_2_or_3(const problem *task, bool is_sine, bool is_third) {
    const size_t n = task->length;
    const double gain = is_third ? task->scale : 2 * task->scale;
    const double first = !task->is_orthonormal ? gain : scale_by_root_2(task);
    const cosine_edge deal = dealing(n, is_sine ? -1 : 1, false);
    const cosine_edge fan = {{EDGE_FAN, n / 2, 2, is_sine ? 0 : 1, n - 1 - is_sine,
                              .gains = {gain, is_sine ? gain : -gain}},
                             1,
                             {{is_sine ? n - 1 : 0, 0, first}}};
    return (cosine_method){core_problem(task, is_third ? FFTK_C2R : FFTK_R2C, n),
                           is_third ? fan : deal,
                           is_third ? deal : fan,
                           .twiddle_count = n / 2,
                           .order = 4 * n,
                           .first_root = is_sine ? 3 * n + 1 : 1,
                           .root_step = 1,
                           .is_conjugate = is_third};
}

/* With t[k] = exp(−2πi·(8k + 1)/16N), y[2k] − i·y[N − 1 − 2k] is 2·t[k] times the transform of
 * t[j]·(x[2j] + i·x[N − 1 − 2j]). For a sine, the two edges share the quarter turn. */
static cosine_method even_type_4(const problem *task, bool is_sine) {
    const size_t n = task->length;
    const double gain = 2 * task->scale;
    const double sign = is_sine ? -1 : 1;
    const size_t count = (n / 2 + 1) / 2;
    return (cosine_method){
        core_problem(task, FFTK_C2C, n / 2),
        {.bulk = {EDGE_CROSS, count, .down = n - 1, .gains = {1, sign}}},
        {.bulk = {EDGE_CROSS, count, .down = n - 1, .gains = {gain, -sign * gain}}},
        .twiddle_count = n / 2,
        .order = 16 * n,
        .first_root = is_sine ? 14 * n + 1 : 1,
        .root_step = 8};
}

/* Alternating signs shift the spectrum by N/2, which for an odd N is the half bin that type 4
 * needs. With h the middle, y[h + k] − i·y[h − k] is 2·exp(−2πi·(2k + N)/8N)·V[k]. */
static cosine_method odd_type_4(const problem *task, bool is_sine) {
    const size_t n = task->length;
    const size_t middle = n / 2;
    const double gain = 2 * task->scale;
    return (cosine_method){
        core_problem(task, FFTK_R2C, n),
        dealing(n, is_sine ? 1 : -1, true),
        {{EDGE_FAN, middle, 2, middle + 1, middle - 1, .gains = {gain, is_sine ? gain : -gain}},
         1,
         {{middle, 0, scale_by_root_2(task)}}},
        .twiddle_count = middle,
        .order = 8 * n,
        .first_root = (is_sine ? 7 * n : n) + 2,
        .root_step = 2};
}

cosine_method cosine_method_for(const problem *task) {
    const bool is_sine = kind_is_sine(task->kind);
    switch (kind_type(task->kind)) {
    case 1:
        return is_sine ? sine_type_1(task) : cosine_type_1(task);
    case 4:
        return task->length % 2 == 0 ? even_type_4(task, is_sine) : odd_type_4(task, is_sine);
    default:
        return type_2_or_3(task, is_sine, kind_type(task->kind) == 3);
    }
}
