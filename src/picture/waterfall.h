/* Levels against frequency, a line of text at a time, with the latest at the bottom.
 *
 * On a screen, the axes stand below the latest line, and are drawn again with each new one. The
 * cursor waits at their start, which it keeps when the terminal rewraps its lines. In a pipe or a
 * file they come once, at the top, and no sequence moves the cursor. */
#ifndef PICTURE_WATERFALL_H
#define PICTURE_WATERFALL_H

#include "picture/axis.h"
#include "picture/request.h"

typedef struct {
    axis frequency, level;
    bool has_rate; /* times are in seconds, and otherwise in samples */
    bool on_screen;
} waterfall_spec;

typedef struct waterfall waterfall;

bool waterfall_open(const waterfall_spec *spec, const picture_request *request, report *problems,
                    waterfall **opened);

/* Takes the terminal as it is now, and gives the pixels of a row from here on. */
size_t waterfall_fit(waterfall *fall, terminal_view view);

/* For the lines from here on. In a pipe or a file, the axes then come again. */
void waterfall_rescale(waterfall *fall, axis level);

/* Shows a line at once. `levels` is its two rows, the earlier first, which starts at `time`. */
bool waterfall_add(waterfall *fall, const double *levels, double time);

/* Frees it, and takes NULL. Gives whether the work was `well` and the output is whole. */
bool waterfall_close(waterfall *fall, bool well);

/* What leaves a screen as it was found, from any point of the drawing, with the cursor below it. */
const char *waterfall_farewell(const picture_request *request);

#endif
