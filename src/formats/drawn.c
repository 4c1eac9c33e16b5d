/* The formats that hold only pictures. src/picture draws them. */
#include "formats/catalog.h"

const file_format svg_format = {"svg", "svg", FAMILY_PICTURE, .is_readable = true,
                                .medium = MEDIUM_SVG};
const file_format pdf_format = {"pdf", "pdf", FAMILY_PICTURE, .medium = MEDIUM_PDF};
const file_format terminal_format = {"terminal", "", FAMILY_PICTURE, .is_readable = true,
                                     .medium = MEDIUM_TERMINAL};
