#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "picture/ticks.h"
#include "unit/picture.h"

static int by_place(const void *a, const void *b) {
    const double difference = ((const tick *)a)->place - ((const tick *)b)->place;
    return (difference > 0) - (difference < 0);
}

/* Each has 500 of room, and 80 at least between labels. */
static const struct {
    axis along;
    const char *expected;
} axes[] = {
    {{"f", UNIT_HERTZ, AXIS_LINEAR, 0, 22050}, "f (kHz): 0 5 10 15 20"},
    {{"f", UNIT_HERTZ, AXIS_LINEAR, 0, 1000}, "f (Hz): 0 200 400 600 800 1000"},
    {{"f", UNIT_HERTZ, AXIS_LINEAR, 98.8e6, 101.2e6}, "f (MHz): 99.0 99.5 100.0 100.5 101.0"},
    {{"f", UNIT_HERTZ, AXIS_LOG, 100, 2000}, "f (Hz): 100 200 500 1k 2k"},
    {{"f", UNIT_HERTZ, AXIS_LOG, 10, 1e6}, "f (Hz): 10 100 1k 10k 100k 1M"},
    {{"f", UNIT_HERTZ, AXIS_LOG, 400, 500}, "f (Hz): 400 420 440 460 480 500"},
    {{"f", UNIT_HERTZ, AXIS_MEL, 0, 8000}, "f (Hz): 0 500 1k 2k 5k"},
    {{"t", UNIT_SECONDS, AXIS_LINEAR, 0, 0.05}, "t (ms): 0 10 20 30 40 50"},
    {{"t", UNIT_SECONDS, AXIS_LINEAR, -2e-6, 2e-6}, "t (µs): −2 −1 0 1 2"},
    {{"t", UNIT_SECONDS, AXIS_LINEAR, 0, 600}, "t (min:s): 0:00 2:00 4:00 6:00 8:00 10:00"},
    {{"t", UNIT_SECONDS, AXIS_LINEAR, 0, 7200}, "t (h:min): 0:00 0:30 1:00 1:30 2:00"},
    {{"t", UNIT_SECONDS, AXIS_LINEAR, 7200, 7230}, "t (h:min:s): 2:00:00 2:00:10 2:00:20 2:00:30"},
    {{"t", UNIT_SECONDS, AXIS_LINEAR, 600, 600.4}, "t (s): 600.0 600.1 600.2 600.3 600.4"},
    {{"i", UNIT_INDEX, AXIS_LINEAR, 2.5, -0.5}, "i: 2 1 0"},
    {{"i", UNIT_INDEX, AXIS_LINEAR, 0, 4e6}, "i (×10⁶): 0 1 2 3 4"},
    {{"v", UNIT_NONE, AXIS_LINEAR, -0.3, 0.3}, "v: −0.3 −0.2 −0.1 0.0 0.1 0.2 0.3"},
    {{"v", UNIT_NONE, AXIS_LINEAR, 0, 3e-12}, "v (×10⁻¹²): 0.0 0.5 1.0 1.5 2.0 2.5 3.0"},
};

START_TEST(labels_are_round_and_have_units) {
    tick_set ticks;
    ticks_choose(&axes[_i].along, (tick_room){500, 80, 10}, &ticks);
    qsort(ticks.at, ticks.count, sizeof *ticks.at, by_place);
    char text[1024];
    size_t used = (size_t)snprintf(text, sizeof text, "%s:", ticks.caption);
    for (size_t i = 0; i < ticks.count; i++) {
        if (ticks.at[i].label[0] != '\0') {
            used += (size_t)snprintf(text + used, sizeof text - used, " %s", ticks.at[i].label);
        }
    }
    ck_assert_str_eq(text, axes[_i].expected);
}
END_TEST

START_TEST(places_follow_the_scale) {
    const axis octaves = {"f", UNIT_HERTZ, AXIS_LOG, 100, 1600};
    const axis mels = {"f", UNIT_HERTZ, AXIS_MEL, 0, 6400}; /* 15 mel at 1 kHz, and 42 at the top */
    ck_assert_double_eq_tol(axis_place(&octaves, 200), 0.25, 1e-12);
    ck_assert_double_eq_tol(axis_value(&octaves, 0.75), 800, 1e-9);
    ck_assert_double_eq_tol(axis_place(&mels, 1000), 15.0 / 42, 1e-12);
}
END_TEST

static void check_apart(const axis *along, double length) {
    tick_set ticks;
    ticks_choose(along, (tick_room){length, 40, 0}, &ticks);
    for (size_t i = 0; i < ticks.count; i++) {
        const tick *a = &ticks.at[i];
        bool good = a->place > -1e-2 && a->place < 1 + 1e-2;
        for (const tick *b = ticks.at; b < a && a->label[0] != '\0'; b++) {
            good =
                good && strcmp(a->label, b->label) != 0 && fabs(a->place - b->place) * length >= 30;
        }
        if (!good) {
            ck_abort_msg("%.17g to %.17g in %g: '%s' at %g", along->from, along->to, length,
                         a->label, a->place);
        }
    }
}

START_TEST(any_range_ends_with_distinct_labels_on_the_axis) {
    static const double ends[] = {
        -DBL_MAX, -1,  0,    DBL_TRUE_MIN, 1e-300,  1e-9,     1,  1 + DBL_EPSILON, 1 + 1e-11, 179,
        3700,     1e6, 1e15, 1e15 + 1,     DBL_MAX, INFINITY, NAN};
    for (int from = 0; from < COUNT(ends); from++) {
        for (int to = from; to < COUNT(ends); to++) {
            for (axis_scale scale = AXIS_LINEAR; scale <= AXIS_MEL; scale++) {
                const axis along = {"x", (axis_unit)_i, scale, ends[from], ends[to]};
                if (scale == AXIS_LINEAR || along.from > 0) {
                    check_apart(&along, 1);
                    check_apart(&along, 500);
                    check_apart(&along, 32767);
                }
            }
        }
    }
}
END_TEST

void add_tick_tests(TCase *cases) {
    tcase_add_loop_test(cases, labels_are_round_and_have_units, 0, COUNT(axes));
    tcase_add_test(cases, places_follow_the_scale);
    tcase_add_loop_test(cases, any_range_ends_with_distinct_labels_on_the_axis, UNIT_NONE,
                        UNIT_SECONDS + 1);
}
