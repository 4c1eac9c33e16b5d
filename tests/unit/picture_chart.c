/* Charts, read back from their SVG, and lines, from their pixels. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "picture/chart.h"
#include "picture/line_coverage.h"
#include "picture/symbol.h"
#include "unit/picture.h"

enum { SVG_BYTES = 1 << 18 };

/* The caller frees it. */
static char *svg_of(const chart *content, picture_request request) {
    bench test;
    set_up(&test);
    request.path = test.path;
    request.medium = MEDIUM_SVG;
    ck_assert(chart_write(content, &request, &test.limits));
    char *text = malloc(SVG_BYTES);
    take_text(&test, text, SVG_BYTES);
    return text;
}

#define assert_has(text, part) ck_assert_msg(strstr(text, part) != NULL, "no %s", part)

/* The number in an attribute, such as " y=\"", of the element that holds `part`. */
static double attribute_of(const char *svg, const char *part, const char *attribute) {
    const char *at = strstr(svg, part);
    ck_assert_msg(at != NULL, "no %s", part);
    while (at[-1] != '\n') {
        at--;
    }
    return strtod(strstr(at, attribute) + strlen(attribute), NULL);
}

START_TEST(each_curve_has_its_own_x_values) {
    const curve curves[] = {
        {.points = 2, .x = (const double[]){0, 4}, .y = (const double[]){0, 1}},
        {.points = 3, .x = (const double[]){2, 3, 10}, .y = (const double[]){2, 1, 0}}};
    const chart_panel panel = {.y_axis = {.to = 2}, .curves = curves, .count = 2};
    char *svg = svg_of(&(chart){.panels = &panel, .count = 1},
                       (picture_request){.width = 100, .height = 20, .bare = true});
    assert_has(svg, "\"M0.00 20.00L40.00 10.00\"");
    assert_has(svg, "\"M20.00 0.00L30.00 10.00L100.00 20.00\"");
    free(svg);
}
END_TEST

START_TEST(a_zoom_between_two_points_shows_the_line_that_joins_them) {
    const curve ramp = {.points = 2, .x = (const double[]){0, 10}, .y = (const double[]){0, 10}};
    const chart_panel panel = {.y_axis = {.to = 10}, .curves = &ramp, .count = 1};
    char *svg = svg_of(&(chart){{.from = 2, .to = 3}, &panel, 1},
                       (picture_request){.width = 100, .height = 100, .bare = true});
    assert_has(svg, "\"M0.00 80.00L100.00 70.00\"");
    free(svg);
}
END_TEST

START_TEST(stacked_panels_have_their_own_axes) {
    const curve data = {.points = 2, .x = (const double[]){0, 1}, .y = (const double[]){-7, 7}};
    const chart_panel panels[] = {
        {.y_axis = {.name = "Gain (dB)"}, .curves = &data, .count = 1},
        {.y_axis =
             {.name = "Phase", .unit = UNIT_DEGREES, .scale = AXIS_LINEAR, .from = -180, .to = 180},
         .curves = &data,
         .count = 1}};
    char *svg = svg_of(&(chart){.panels = panels, .count = 2}, (picture_request){.height = 200});
    const double phase = attribute_of(svg, ">Phase (°)<", " y=\"");
    ck_assert_double_gt(phase, attribute_of(svg, ">Gain (dB)<", " y=\"") + 200);
    ck_assert_double_eq_tol(attribute_of(svg, ">−90<", " y=\""), phase + 50, 1);
    ck_assert_double_lt(attribute_of(svg, ">−5<", " y=\""), phase - 100);
    free(svg);
}
END_TEST

/* Two signals share 84% of a band of 100 pixels. */
START_TEST(bars_stand_side_by_side_in_their_band) {
    const double edges[] = {10, 100, 1000};
    const curve curves[] = {
        {.points = 2, .y = (const double[]){1, 2}, .left = edges, .right = edges + 1},
        {.points = 2, .y = (const double[]){3, NAN}, .left = edges, .right = edges + 1}};
    const chart_panel panel = {.limits = {.has_top = true, .top = 4}, .curves = curves, .count = 2};
    char *svg = svg_of(&(chart){{.scale = AXIS_LOG}, &panel, 1},
                       (picture_request){.width = 200, .height = 40, .bare = true});
    assert_has(svg, "x=\"8\" y=\"30\" width=\"42\" height=\"10\"");
    assert_has(svg, "x=\"50\" y=\"10\" width=\"42\" height=\"30\"");
    assert_has(svg, "x=\"108\" y=\"20\" width=\"42\" height=\"20\"");
    ck_assert_ptr_null(strstr(svg, "x=\"150\""));
    free(svg);
}
END_TEST

/* The curves run along the top of the panel, whose frame is the first black rule. */
START_TEST(the_legend_stands_above_the_panel_and_each_curve_has_its_symbol) {
    curve curves[MOST_SYMBOLS];
    const double ends[] = {0, 1};
    const double tops[] = {1, 1};
    for (size_t i = 0; i < MOST_SYMBOLS; i++) {
        curves[i] = (curve){.points = 2, .x = ends, .y = tops};
    }
    const chart_panel panel = {.y_axis = {.to = 1}, .curves = curves, .count = MOST_SYMBOLS};
    char *svg = svg_of(&(chart){.panels = &panel, .count = 1}, (picture_request){.width = 300});
    ck_assert_double_lt(attribute_of(svg, ">Channel 20<", " y=\""),
                        attribute_of(svg, "fill=\"#000000\"", " y=\""));
    size_t symbols = 0;
    for (const char *at = svg; (at = strstr(at + 1, "Z\"/>")) != NULL;) {
        symbols++;
    }
    ck_assert_uint_ge(symbols, 3UL * MOST_SYMBOLS); /* one in the legend, two on the curve */
    free(svg);
}
END_TEST

START_TEST(no_two_symbols_differ_by_colour_alone) {
    for (size_t a = 0; a < MOST_SYMBOLS; a++) {
        for (size_t b = 0; b < a; b++) {
            point first[MOST_SYMBOL_CORNERS];
            point second[MOST_SYMBOL_CORNERS];
            const size_t corners = symbol_outline(a, (point){0, 0}, 1, first);
            ck_assert(corners != symbol_outline(b, (point){0, 0}, 1, second) ||
                      hypot(first[0].x - second[0].x, first[0].y - second[0].y) > 0.5 ||
                      symbol_is_hollow(a) != symbol_is_hollow(b));
            ck_assert_str_ne(symbol_letter(a), symbol_letter(b));
        }
    }
}
END_TEST

static const point line_ends[] = {{55.3, 7.2}, {50, 50}, {9.1, 56}, {7.2, 51}, {7.2, 7.2}};

/* A round pen of width w covers w·length + π·w²/4. */
START_TEST(a_line_covers_the_area_of_its_stroke) {
    enum { SIDE = 64 };
    static const double width = 2;
    color *pixels = calloc((size_t)SIDE * SIDE, sizeof *pixels);
    float changes[SIDE + 2] = {0};
    const point ends[] = {{7.2, 7.2}, line_ends[_i]};
    line_cover(&(pixel_sheet){pixels, SIDE, SIDE, SIDE, changes}, ends, 2,
               (stroke){0x0000ff, width, 1});
    double area = 0;
    for (size_t i = 0; i < (size_t)SIDE * SIDE; i++) {
        area += pixels[i] / 255.0;
    }
    const double length = hypot(ends[1].x - ends[0].x, ends[1].y - ends[0].y);
    const double expected = width * length + M_PI * width * width / 4;
    ck_assert_double_eq_tol(area, expected, expected / 50);
    free(pixels);
}
END_TEST

void add_chart_tests(TCase *cases) {
    tcase_add_test(cases, each_curve_has_its_own_x_values);
    tcase_add_test(cases, a_zoom_between_two_points_shows_the_line_that_joins_them);
    tcase_add_test(cases, stacked_panels_have_their_own_axes);
    tcase_add_test(cases, bars_stand_side_by_side_in_their_band);
    tcase_add_test(cases, the_legend_stands_above_the_panel_and_each_curve_has_its_symbol);
    tcase_add_test(cases, no_two_symbols_differ_by_colour_alone);
    tcase_add_loop_test(cases, a_line_covers_the_area_of_its_stroke, 0, COUNT(line_ends));
}
