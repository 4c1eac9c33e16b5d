/* Where a picture goes and how it should look. */
#ifndef PICTURE_REQUEST_H
#define PICTURE_REQUEST_H

#include <stddef.h>

#include "base/resources.h"
#include "data/format.h"
#include "picture/colormap.h"

enum { PICTURE_WIDTH = 1200, PICTURE_HEIGHT = 512, PICTURE_MAX_SIDE = 32767, PICTURE_DPI = 96 };

/* Where the first row of a heat map is drawn. */
typedef enum { ORIGIN_TOP, ORIGIN_BOTTOM } picture_origin;

typedef struct {
    size_t columns, rows; /* both 0 for no terminal */
    bool true_color;      /* otherwise it has 256 colours */
    bool no_color;        /* levels are shades of the terminal's own ink */
} terminal_view;

/* All zero means a PNG of the default size on standard output. */
typedef struct {
    const char *path; /* NULL or "-" is standard output */
    picture_medium medium;
    terminal_view terminal;  /* draw with characters instead */
    size_t width, height;    /* of one panel, without its margins; 0 for the default */
    const char *title;       /* UTF-8; NULL or empty for none */
    const char *spare_title; /* or NULL: it stands in for a title that the font cannot set */
    const char *labels;      /* --labels as typed, for the curves or the panels; or NULL */
    size_t dpi;              /* of the panels in SVG and PDF; 0 for PICTURE_DPI */
    bool bare;               /* the panels alone */
    colormap colors;
} picture_request;

typedef struct {
    size_t width, height;
} panel_size;

static inline bool picture_is_on_terminal(const picture_request *request) {
    return request->terminal.columns != 0;
}

/* The pixels that a panel holds for each pixel of its extent, across and down. */
static inline double picture_fineness(const picture_request *request) {
    return request->dpi != 0 ? (double)request->dpi / PICTURE_DPI : 1;
}

/* The room of each of `panels` panels: as asked, or the default, or what fills the terminal, where
 * a cell is two pixels high. */
panel_size picture_panel_extent(const picture_request *request, size_t panels);

/* The pixels that fill that room, which --dpi makes more or fewer. */
panel_size picture_panel_size(const picture_request *request, size_t panels);

/* Refuses a picture with too long a side, or one that at `pixel_bytes` is beyond the budget. */
bool picture_check_size(size_t width, size_t height, size_t pixel_bytes, const resources *limits);

/* The same for panels of picture_panel_size, and refuses a --dpi that the format cannot have. */
bool picture_check_panels(const picture_request *request, size_t panels, size_t pixel_bytes,
                          const resources *limits);

#endif
