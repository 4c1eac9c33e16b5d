#include <math.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "picture/chart.h"
#include "picture/heat_map.h"
#include "unit/picture.h"

void set_up(bench *test) {
    *test = (bench){.path = "picture-XXXXXX",
                    .limits = {.threads = 1, .memory = SIZE_MAX, .report = &test->problems}};
    ck_assert_int_eq(close(mkstemp(test->path)), 0);
}

typedef struct {
    size_t width, height;
    uint8_t *gray;
} decoded;

static decoded take_png(const bench *test) {
    png_image image = {.version = PNG_IMAGE_VERSION};
    ck_assert(png_image_begin_read_from_file(&image, test->path));
    image.format = PNG_FORMAT_GRAY;
    const decoded picture = {image.width, image.height, calloc(image.width, image.height)};
    ck_assert(png_image_finish_read(&image, NULL, picture.gray, 0, NULL));
    ck_assert_int_eq(unlink(test->path), 0);
    return picture;
}

void take_text(const bench *test, char *text, size_t capacity) {
    FILE *file = fopen(test->path, "r");
    ck_assert_ptr_nonnull(file);
    text[fread(text, 1, capacity - 1, file)] = '\0';
    ck_assert_int_eq(fclose(file), 0);
    ck_assert_int_eq(unlink(test->path), 0);
}

static size_t inked(decoded picture, size_t x, size_t y, size_t width, size_t height) {
    size_t count = 0;
    for (size_t row = y; row < y + height; row++) {
        for (size_t column = x; column < x + width; column++) {
            count += picture.gray[row * picture.width + column] < 250;
        }
    }
    return count;
}

static const panel_size sizes[] = {{1, 1}, {40, 300}, {300, 20}, {900, 300}};

START_TEST(no_text_runs_off_the_edge) {
    bench test;
    set_up(&test);
    const picture_request request = {
        .path = test.path,
        .width = sizes[_i].width,
        .height = sizes[_i].height,
        .title = "A title that goes on for far longer than any of these pictures is wide, with "
                 "a_word_that_has_no_space_in_it_and_is_longer_than_a_line_of_the_narrow_ones"};
    heat_map map = {.x_axis = {.name = "Time",
                               .unit = UNIT_SECONDS,
                               .scale = AXIS_LINEAR,
                               .from = 7200,
                               .to = 7260},
                    .y_axis = {.name = "Frequency",
                               .unit = UNIT_HERTZ,
                               .scale = AXIS_LINEAR,
                               .from = 433.919e6,
                               .to = 433.921e6},
                    .level_axis = {.name = "Level (dBFS)",
                                   .unit = UNIT_NONE,
                                   .scale = AXIS_LINEAR,
                                   .from = -120,
                                   .to = 0},
                    .panels = 2,
                    .names = (const char *[]){"Left", "The accelerometer on the gearbox"}};
    double *levels = NULL;
    ck_assert(heat_map_allocate(&request, map.panels, &test.limits, &levels));
    map.levels = levels;
    ck_assert(heat_map_write(&map, &request, &test.limits));
    const decoded picture = take_png(&test);
    const size_t inside = inked(picture, 2, 2, picture.width - 4, picture.height - 4);
    ck_assert_uint_gt(inside, 2 * request.width * request.height);
    ck_assert_uint_eq(inked(picture, 0, 0, picture.width, picture.height), inside);
    free(picture.gray);
    free(levels);
}
END_TEST

START_TEST(a_palette_keeps_the_levels) {
    enum { WIDTH = 256, HEIGHT = 3 };
    bench test;
    set_up(&test);
    double levels[HEIGHT * WIDTH];
    for (int i = 0; i < HEIGHT * WIDTH; i++) {
        levels[i] = i % WIDTH + 0.5;
    }
    const picture_request request = {
        .path = test.path, .width = WIDTH, .height = HEIGHT, .colors = COLORMAP_GRAY};
    const heat_map map = {.level_axis = {.to = WIDTH}, .panels = 1, .levels = levels};
    ck_assert(heat_map_write(&map, &request, &test.limits));
    const decoded picture = take_png(&test);
    size_t ramps = 0;
    for (size_t start = 1; start + WIDTH < picture.width * picture.height; start++) {
        int i = 0;
        while (i < WIDTH && abs(picture.gray[start + (size_t)i] - i) <= 1) {
            i++;
        }
        ramps += i == WIDTH && picture.gray[start - 1] == 0 && picture.gray[start + WIDTH] == 0;
    }
    ck_assert_uint_eq(ramps, HEIGHT); /* each between the two sides of the frame */
    free(picture.gray);
}
END_TEST

START_TEST(a_line_keeps_a_lone_peak_and_leaves_a_gap) {
    enum { POINTS = 100000 };
    bench test;
    set_up(&test);
    double *x = calloc(2 * (size_t)POINTS, sizeof *x);
    double *y = x + POINTS;
    for (size_t i = 0; i < POINTS; i++) {
        x[i] = (double)i;
        y[i] = i == 25321 ? 1 : i >= 60000 && i < 80000 ? NAN : 0;
    }
    const chart_panel panel = {.curves = &(curve){.points = POINTS, .x = x, .y = y}, .count = 1};
    const chart content = {.panels = &panel, .count = 1};
    const picture_request request = {.path = test.path, .width = 100, .height = 50, .bare = true};
    ck_assert(chart_write(&content, &request, &test.limits));
    const decoded picture = take_png(&test);
    ck_assert_uint_eq(inked(picture, 25, 5, 1, 40), 40);
    ck_assert_uint_eq(inked(picture, 28, 0, 72, 45), 0);
    ck_assert_uint_eq(inked(picture, 62, 0, 16, 50), 0);
    ck_assert_uint_ge(inked(picture, 82, 45, 16, 5), 16);
    free(picture.gray);
    free(x);
}
END_TEST

START_TEST(a_terminal_cell_shows_two_pixels) {
    static const char *const expected[] = {
        "\033[38;5;16m\033[48;5;231m▀\033[38;5;244m▀\033[39m\033[49m\n",
        "\033[38;2;0;0;0m\033[48;2;255;255;255m▀\033[38;2;128;128;128m▀\033[39m\033[49m\n"};
    bench test;
    set_up(&test);
    const picture_request request = {.path = test.path,
                                     .terminal = {80, 24, _i == 1, false},
                                     .width = 2,
                                     .height = 2,
                                     .bare = true,
                                     .colors = COLORMAP_GRAY};
    const heat_map map = {
        .level_axis = {.to = 1}, .panels = 1, .levels = (const double[]){0, 0.5, 1, 1}};
    ck_assert(heat_map_write(&map, &request, &test.limits));
    char text[256];
    take_text(&test, text, sizeof text);
    ck_assert_str_eq(text, expected[_i]);
}
END_TEST

START_TEST(a_chart_fits_its_terminal) {
    bench test;
    set_up(&test);
    const picture_request request = {
        .path = test.path, .terminal = {60, 20, false, false}, .title = "Ramp"};
    const double ramp[] = {0, 1, 2};
    const chart_panel panel = {.curves = &(curve){.points = 3, .x = ramp, .y = ramp}, .count = 1};
    const chart content = {{.name = "Time", .unit = UNIT_SECONDS}, &panel, 1};
    ck_assert(chart_write(&content, &request, &test.limits));
    char text[8192];
    take_text(&test, text, sizeof text);
    size_t rows = 0;
    for (const char *c = text; *c != '\0'; c++) {
        rows += *c == '\n';
    }
    ck_assert_uint_lt(rows, request.terminal.rows);
    ck_assert_ptr_nonnull(strstr(text, " Ramp\n"));
    ck_assert_ptr_nonnull(strstr(text, "┐\n"));
    ck_assert_ptr_nonnull(strstr(text, " Time (s)\n"));
}
END_TEST

void add_figure_tests(TCase *cases) {
    tcase_add_loop_test(cases, no_text_runs_off_the_edge, 0, COUNT(sizes));
    tcase_add_test(cases, a_palette_keeps_the_levels);
    tcase_add_test(cases, a_line_keeps_a_lone_peak_and_leaves_a_gap);
    tcase_add_loop_test(cases, a_terminal_cell_shows_two_pixels, 0, 2);
    tcase_add_test(cases, a_chart_fits_its_terminal);
}
