#include "picture/request.h"

#include "base/checked.h"

/* Cells that a terminal keeps for the margins and the prompt, and for each panel's frame. */
enum { MARGIN_COLUMNS = 20, MARGIN_ROWS = 6, FRAME_ROWS = 2, LEAST_ROWS = 3 };

/* Any budget allows this much, which is a stereo picture of the default size. */
enum { LEAST_BUDGET = 16 << 20 };

static size_t left_over(size_t all, size_t taken, size_t least) {
    return all >= taken + least ? all - taken : least;
}

/* A cell is two pixels high. */
static panel_size size_on_terminal(const picture_request *request, size_t panels) {
    const terminal_view *view = &request->terminal;
    const size_t columns = left_over(view->columns, request->bare ? 0 : MARGIN_COLUMNS, 1);
    const size_t share = left_over(view->rows, request->bare ? 1 : MARGIN_ROWS, 1) / panels;
    const size_t rows = left_over(share, request->bare ? 0 : FRAME_ROWS, LEAST_ROWS);
    const size_t width = request->width != 0 ? size_min(request->width, columns) : columns;
    const size_t shapely = size_max(LEAST_ROWS, size_min(rows, width / 3));
    return (panel_size){width,
                        request->height != 0 ? size_round_up(request->height, 2) : 2 * shapely};
}

panel_size picture_panel_size(const picture_request *request, size_t panels) {
    if (picture_is_on_terminal(request)) {
        return size_on_terminal(request, panels);
    }
    return (panel_size){request->width != 0 ? request->width : PICTURE_WIDTH,
                        request->height != 0 ? request->height : PICTURE_HEIGHT};
}

bool picture_check_size(size_t width, size_t height, size_t pixel_bytes, const resources *limits) {
    if (width > PICTURE_MAX_SIDE) {
        return report_fail(
            limits->report,
            "the picture would be %zu pixels wide, and %d is the most; lower --width", width,
            PICTURE_MAX_SIDE);
    }
    if (height > PICTURE_MAX_SIDE) {
        return report_fail(limits->report,
                           "the picture would be %zu pixels high, and %d is the most; lower "
                           "--height, or draw fewer panels with --channel",
                           height, PICTURE_MAX_SIDE);
    }
    const size_t bytes = size_mul(width * height, pixel_bytes);
    return bytes <= size_max(limits->memory, LEAST_BUDGET) ||
           report_fail(limits->report,
                       "a picture of %zu by %zu pixels needs %zu MiB; raise --memory, or lower "
                       "--width or --height",
                       width, height, size_ceil_div(bytes, (size_t)1 << 20));
}
