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
    {{.name = "f", .unit = UNIT_HERTZ, .scale = AXIS_LINEAR, .from = 0, .to = 22050},
     "f (kHz): 0 5 10 15 20"},
    {{.name = "f", .unit = UNIT_HERTZ, .scale = AXIS_LINEAR, .from = 0, .to = 1000},
     "f (Hz): 0 200 400 600 800 1000"},
    {{.name = "f", .unit = UNIT_HERTZ, .scale = AXIS_LINEAR, .from = 98.8e6, .to = 101.2e6},
     "f (MHz): 99.0 99.5 100.0 100.5 101.0"},
    {{.name = "f", .unit = UNIT_HERTZ, .scale = AXIS_LOG, .from = 100, .to = 2000},
     "f (Hz): 100 200 500 1k 2k"},
    {{.name = "f", .unit = UNIT_HERTZ, .scale = AXIS_LOG, .from = 10, .to = 1e6},
     "f (Hz): 10 100 1k 10k 100k 1M"},
    {{.name = "f", .unit = UNIT_HERTZ, .scale = AXIS_LOG, .from = 400, .to = 500},
     "f (Hz): 400 420 440 460 480 500"},
    {{.name = "f", .unit = UNIT_HERTZ, .scale = AXIS_MEL, .from = 0, .to = 8000},
     "f (Hz): 0 500 1k 2k 5k"},
    {{.name = "t", .unit = UNIT_SECONDS, .scale = AXIS_LINEAR, .from = 0, .to = 0.05},
     "t (ms): 0 10 20 30 40 50"},
    {{.name = "t", .unit = UNIT_SECONDS, .scale = AXIS_LINEAR, .from = -2e-6, .to = 2e-6},
     "t (µs): −2 −1 0 1 2"},
    {{.name = "t", .unit = UNIT_SECONDS, .scale = AXIS_LINEAR, .from = 0, .to = 600},
     "t (min:s): 0:00 2:00 4:00 6:00 8:00 10:00"},
    {{.name = "t", .unit = UNIT_SECONDS, .scale = AXIS_LINEAR, .from = 0, .to = 7200},
     "t (h:min): 0:00 0:30 1:00 1:30 2:00"},
    {{.name = "t", .unit = UNIT_SECONDS, .scale = AXIS_LINEAR, .from = 7200, .to = 7230},
     "t (h:min:s): 2:00:00 2:00:10 2:00:20 2:00:30"},
    {{.name = "t", .unit = UNIT_SECONDS, .scale = AXIS_LINEAR, .from = 600, .to = 600.4},
     "t (s): 600.0 600.1 600.2 600.3 600.4"},
    {{.name = "i", .unit = UNIT_INDEX, .scale = AXIS_LINEAR, .from = 2.5, .to = -0.5}, "i: 2 1 0"},
    {{.name = "i", .unit = UNIT_INDEX, .scale = AXIS_LINEAR, .from = 0, .to = 4e6},
     "i (×10⁶): 0 1 2 3 4"},
    {{.name = "v", .unit = UNIT_NONE, .scale = AXIS_LINEAR, .from = -0.3, .to = 0.3},
     "v: −0.3 −0.2 −0.1 0.0 0.1 0.2 0.3"},
    {{.name = "v", .unit = UNIT_NONE, .scale = AXIS_LINEAR, .from = 0, .to = 3e-12},
     "v (×10⁻¹²): 0.0 0.5 1.0 1.5 2.0 2.5 3.0"},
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
    const axis octaves = {
        .name = "f", .unit = UNIT_HERTZ, .scale = AXIS_LOG, .from = 100, .to = 1600};
    const axis mels = {.name = "f",
                       .unit = UNIT_HERTZ,
                       .scale = AXIS_MEL,
                       .from = 0,
                       .to = 6400}; /* 15 mel at 1 kHz, and 42 at the top */
    ck_assert_double_eq_tol(axis_place(&octaves, 200), 0.25, 1e-12);
    ck_assert_double_eq_tol(axis_value(&octaves, 0.75), 800, 1e-9);
    ck_assert_double_eq_tol(axis_place(&mels, 1000), 15.0 / 42, 1e-12);
}
END_TEST

/* Only a time of day may come twice. */
static void check_apart(const axis *along, double length) {
    tick_set ticks;
    ticks_choose(along, (tick_room){length, 40, 0}, &ticks);
    for (size_t i = 0; i < ticks.count; i++) {
        const tick *a = &ticks.at[i];
        bool good = a->place > -1e-2 && a->place < 1 + 1e-2;
        for (const tick *b = ticks.at; b < a && a->label[0] != '\0'; b++) {
            const bool may_repeat = along->unit == UNIT_DATES && strchr(a->label, ':') != NULL;
            good = good && (may_repeat || strcmp(a->label, b->label) != 0) &&
                   fabs(a->place - b->place) * length >= 30;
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
                const axis along = {.name = "x",
                                    .unit = (axis_unit)_i,
                                    .scale = scale,
                                    .from = ends[from],
                                    .to = ends[to]};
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
                        UNIT_DATES + 1);
}
