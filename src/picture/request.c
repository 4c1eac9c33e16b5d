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

panel_size picture_panel_extent(const picture_request *request, size_t panels) {
    if (picture_is_on_terminal(request)) {
        return size_on_terminal(request, panels);
    }
    return (panel_size){request->width != 0 ? request->width : PICTURE_WIDTH,
                        request->height != 0 ? request->height : PICTURE_HEIGHT};
}

static size_t refine(const picture_request *request, size_t extent) {
    const size_t dpi = request->dpi != 0 ? request->dpi : PICTURE_DPI;
    return size_ceil_div(size_mul(extent, dpi), PICTURE_DPI);
}

panel_size picture_panel_size(const picture_request *request, size_t panels) {
    const panel_size extent = picture_panel_extent(request, panels);
    return (panel_size){refine(request, extent.width), refine(request, extent.height)};
}

static bool check_memory(size_t width, size_t height, size_t pixel_bytes, const char *options,
                         const resources *limits) {
    const size_t bytes = size_mul(size_mul(width, height), pixel_bytes);
    if (bytes <= size_max(limits->memory, LEAST_BUDGET)) {
        report_reserve(limits->report, bytes);
        return true;
    }
    return report_fail(limits->report,
                       "a picture of %zu by %zu pixels needs %zu MiB; raise --memory, or lower %s",
                       width, height, size_ceil_div(bytes, (size_t)1 << 20), options);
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
    return check_memory(width, height, pixel_bytes, "--width or --height", limits);
}

bool picture_check_panels(const picture_request *request, size_t panels, size_t pixel_bytes,
                          const resources *limits) {
    const panel_size extent = picture_panel_extent(request, panels);
    const panel_size size = picture_panel_size(request, panels);
    if (request->dpi == 0) {
        return picture_check_size(size.width, size_mul(size.height, panels), pixel_bytes, limits);
    }
    if (request->medium != MEDIUM_SVG && request->medium != MEDIUM_PDF) {
        return report_fail(limits->report, "--dpi applies to SVG and PDF; for more pixels in "
                                           "another format, raise --width and --height");
    }
    if (size_max(size.width, size.height) > PICTURE_MAX_SIDE) {
        return report_fail(limits->report,
                           "--dpi %zu gives a panel of %zu by %zu pixels, and %d is the most; "
                           "lower --dpi, --width or --height",
                           request->dpi, size.width, size.height, PICTURE_MAX_SIDE);
    }
    return picture_check_size(extent.width, size_mul(extent.height, panels), 0, limits) &&
           check_memory(size.width, size.height * panels, pixel_bytes, "--dpi", limits);
}
