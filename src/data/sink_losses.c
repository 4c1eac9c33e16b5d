#include "data/sink_losses.h"

#include <math.h>

#include "base/checked.h"

enum { PIECE_ELEMENTS = 256, CLIPPED_PERCENT = 1 };

/* +1 is a step past the greatest sample, but a signal that only touches it is not harmed. */
static const double FULL_SCALE = 1 + 0x1p-15;

/* Arithmetic on a mask of 0 and 1 leaves it closer than this to those. */
static const double MASK_NOISE = 1e-4;

enum {
    PIXEL_BEYOND = 1, /* it rounds to neither 0 nor 1 */
    PIXEL_ONE = 2,
    PIXEL_NOISY = 4, /* nearly whole */
    PIXEL_FRACTION = 8,
};

static bool has_levels(const sink_plan *plan) {
    return plan->request.format->has_levels;
}

static bool type_was_asked_for(const sink_plan *plan) {
    return plan->request.has_type && !plan->request.type_is_implied;
}

static unsigned kind_of_pixel(double value) {
    if (value < -0.5 || value >= 1.5) {
        return PIXEL_BEYOND;
    }
    const bool is_one = value > 0.5;
    const double off = fabs(value - is_one);
    return (is_one ? PIXEL_ONE : 0U) | (off > MASK_NOISE ? PIXEL_FRACTION
                                        : off > 0        ? PIXEL_NOISY
                                                         : 0U);
}

/* Most images show in their first pixels that they are no fractions, and the search ends. */
static void survey_pixels(sink_losses *total, const sink_plan *plan, const char *elements,
                          size_t count) {
    double values[PIECE_ELEMENTS];
    unsigned seen = atomic_load(&total->pixels);
    for (size_t done = 0, step = 0; done < count && (seen & PIXEL_BEYOND) == 0; done += step) {
        step = size_min(count - done, PIECE_ELEMENTS);
        sink_plan_convert(plan, dtype_working(FFTK_DOUBLE, false), values,
                          elements + done * dtype_size(plan->taken_as), step, NULL);
        for (size_t i = 0; i < step; i++) {
            seen |= kind_of_pixel(values[i]);
        }
    }
    atomic_fetch_or(&total->pixels, seen);
}

static size_t count_past_full_scale(const sink_plan *plan, const char *elements, size_t count) {
    double parts[PIECE_ELEMENTS][2];
    size_t past = 0;
    for (size_t done = 0, step = 0; done < count; done += step) {
        step = size_min(count - done, PIECE_ELEMENTS);
        sink_plan_convert(plan, dtype_working(FFTK_DOUBLE, true), parts,
                          elements + done * dtype_size(plan->taken_as), step, NULL);
        for (size_t i = 0; i < step; i++) {
            past += !(fabs(parts[i][0]) <= FULL_SCALE && fabs(parts[i][1]) <= FULL_SCALE);
        }
    }
    return past;
}

void sink_losses_add(sink_losses *total, const sink_plan *plan, const char *elements, size_t count,
                     const convert_losses *run) {
    const size_t lost = run->clipped + run->saturated + run->overflowed;
    if (has_levels(plan)) {
        survey_pixels(total, plan, elements, count);
    }
    if (lost == 0) {
        return;
    }
    atomic_fetch_add(&total->lost, lost);
    if (!type_was_asked_for(plan)) {
        atomic_fetch_add(&total->gross,
                         run->clipped > 0 ? count_past_full_scale(plan, elements, count) : lost);
    }
}

/* As the file's own type is called, where pairs are reals. */
static const char *written_name(const sink_plan *plan) {
    return dtype_name((dtype){plan->written.part, plan->written.is_complex && !plan->splits_pairs});
}

static bool check_fractions(const sink_losses *total, const sink_plan *plan, const char *name,
                            report *problems) {
    const unsigned seen = atomic_load(&total->pixels);
    const bool are_fractions =
        (seen & PIXEL_BEYOND) == 0 && ((seen & PIXEL_FRACTION) != 0 || seen == PIXEL_NOISY);
    return !are_fractions ||
           report_fail(problems,
                       "%s: the pixels are fractions from 0 to 1, which PNG would round to black; "
                       "scale them with 'fftk mul - %s' or 'fftk plot --bare', or write TIFF",
                       name, plan->written.part == SCALAR_UINT16 ? "65535" : "255");
}

static bool refuse_clipping(const sink_plan *plan, const char *name, size_t clipped,
                            size_t elements, report *problems) {
    if (!has_levels(plan)) {
        return report_fail(problems,
                           "%s: %zu of %zu samples would be clipped to the range of %s; scale them "
                           "into -1 to 1 with 'fftk mul', write a floating type, or give --dtype "
                           "%s to clip them",
                           name, clipped, elements, written_name(plan), written_name(plan));
    }
    return report_fail(problems,
                       "%s: %zu of %zu values would be clipped to the range of %s; scale them with "
                       "'fftk plot --bare', write TIFF, or give --dtype: uint16 holds up to 65535, "
                       "and either type then clips",
                       name, clipped, elements, written_name(plan));
}

bool sink_losses_check(const sink_losses *total, const sink_plan *plan, const char *name,
                       size_t elements, report *problems) {
    const size_t gross = atomic_load(&total->gross);
    if (gross > 0 && dtype_kind(plan->written) == KIND_FLOAT) {
        return report_fail(problems,
                           "%s: %zu value%s would overflow to infinity in %s; write a wider type, "
                           "or give --dtype %s to let that pass",
                           name, gross, gross == 1 ? "" : "s", written_name(plan),
                           written_name(plan));
    }
    return check_fractions(total, plan, name, problems) &&
           (size_mul(gross, 100) <= size_mul(elements, CLIPPED_PERCENT) ||
            refuse_clipping(plan, name, gross, elements, problems));
}

void sink_losses_warn(const sink_losses *total, const sink_plan *plan, const char *name,
                      report *problems) {
    const size_t lost = atomic_load(&total->lost);
    if (lost == 0) {
        return;
    }
    const scalar_kind kind = dtype_kind(plan->written);
    const char *fate = kind == KIND_SCALED || has_levels(plan) ? "clipped to the range of"
                       : kind == KIND_FLOAT                    ? "overflowed to infinity in"
                                                               : "saturated, or NaN made 0, in";
    report_warn(problems, "%s: %zu %s%s %s %s", name, lost,
                kind == KIND_SCALED ? "sample" : "value", lost == 1 ? "" : "s", fate,
                written_name(plan));
}
