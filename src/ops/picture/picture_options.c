#include "ops/picture/picture_options.h"

#include <stdlib.h>
#include <string.h>

enum { USUAL_COLUMNS = 80, USUAL_ROWS = 24, MOST_DPI = 2400 };

static const choice frequency_scales[] = {
    {"linear", AXIS_LINEAR}, {"log", AXIS_LOG}, {"mel", AXIS_MEL}, {0}};
static const choice level_scales[] = {{"linear", AXIS_LINEAR}, {"log", AXIS_LOG}, {0}};
static const choice origins[] = {{"top", ORIGIN_TOP}, {"bottom", ORIGIN_BOTTOM}, {0}};
static const choice colormaps[] = {{"magma", COLORMAP_MAGMA},
                                   {"viridis", COLORMAP_VIRIDIS},
                                   {"inferno", COLORMAP_INFERNO},
                                   {"gray", COLORMAP_GRAY},
                                   {"magma_r", COLORMAP_MAGMA_R},
                                   {"viridis_r", COLORMAP_VIRIDIS_R},
                                   {"inferno_r", COLORMAP_INFERNO_R},
                                   {"gray_r", COLORMAP_GRAY_R},
                                   {0}};

static const option_row rows[] = {
    {POSITIVE("width", "PIXELS", VALUE_COUNT, picture_options, width,
              "of one panel, without its margins (default 1200)"),
     .most = PICTURE_MAX_SIDE},
    {POSITIVE("height", "PIXELS", VALUE_COUNT, picture_options, height,
              "of one panel, without its margins (default 512)"),
     .most = PICTURE_MAX_SIDE},
    {VALUE("title", "TEXT", VALUE_TEXT, picture_options, title, "the picture's title")},
    {FLAG("bare", picture_options, bare, "draw the panels alone, without axes or text")},
    {POSITIVE("dpi", "N", VALUE_COUNT, picture_options, dpi,
              "the resolution of the panels in SVG and PDF (default 96)"),
     .most = MOST_DPI},
    {FLAG("lines", picture_options, lines, "draw a line for each signal, all in one panel")},
    {VALUE("max", "VALUE", VALUE_NUMBER, picture_options, max,
           "the top of the scale (default: the greatest value)")},
    {POSITIVE("range", "SPAN", VALUE_NUMBER, picture_options, range,
              "how far the scale reaches below its top; in dB with --level-scale log (default: as "
              "far as the values, but 120 dB at most)")},
    {CHOICE("colormap", colormaps, picture_options, colors,
            "the colours; _r reverses them (default magma)")},
    {CHOICE("freq-scale", frequency_scales, picture_options, frequency_scale,
            "the frequency axis (default linear)")},
    {CHOICE("level-scale", level_scales, picture_options, level_scale,
            "the axis of the values (default linear)")},
    {VALUE("unit", "UNIT", VALUE_TEXT, picture_options, unit,
           "the unit of the samples, such as V, for the axes")},
    {VALUE("labels", "LIST", VALUE_TEXT, picture_options, labels,
           "the names of the curves or panels, set apart by commas")},
    {FLAG("square", picture_options, square, "give a heat map square pixels")},
    {CHOICE("origin", origins, picture_options, origin,
            "where a heat map's rows begin (default: top, or bottom if they have coordinates)")},
};
const option_set picture_option_set = OPTION_SET(rows, picture_options, 0);

/* A pipe or a file stands for a window of the usual size, which has room for any --width. */
static terminal_view look_at_terminal(const invocation *call) {
    const char *depth = getenv("COLORTERM");
    const char *no_color = getenv("NO_COLOR");
    terminal_view view = {.columns = USUAL_COLUMNS, .rows = USUAL_ROWS};
    view.true_color =
        depth != NULL && (strcmp(depth, "truecolor") == 0 || strcmp(depth, "24bit") == 0);
    view.no_color = no_color != NULL && no_color[0] != '\0';
    if (call->prints_to_screen) {
        return call->front->measure_screen(view);
    }
    view.columns = call_picture_options(call)->width != 0 ? PICTURE_MAX_SIDE : view.columns;
    return view;
}

picture_request call_picture(const invocation *call, const char *usual_title) {
    const picture_options *options = call_picture_options(call);
    const bool in_characters =
        (call->prints_to_screen && !call->names_format) || call->format->medium == MEDIUM_TERMINAL;
    return (picture_request){
        .path = call->output,
        .medium = call->format->medium,
        .terminal = in_characters ? look_at_terminal(call) : (terminal_view){0},
        .width = options->width,
        .height = options->height,
        .title = options->title != NULL ? options->title : usual_title,
        .labels = options->labels,
        .dpi = options->dpi,
        .bare = options->bare,
        .colors = options->colors,
    };
}

value_limits call_value_limits(const invocation *call) {
    const picture_options *options = call_picture_options(call);
    return (value_limits){
        .has_top = given(call, &options->max), .top = options->max, .range = options->range};
}

bool call_check_picture_options(const invocation *call) {
    if (format_is_picture(call->format)) {
        return call_refuse(call, "dtype order", "does not apply to a plot");
    }
    const char *fields = (const char *)call_picture_options(call);
    for (size_t i = 0; i < picture_option_set.count; i++) {
        if (given(call, fields + rows[i].field)) {
            return call_fail(call, "--%s applies to a plot only; write PNG, SVG or PDF",
                             rows[i].name);
        }
    }
    return true;
}
