/* What --window names: a formula, or a file of weights. */
#ifndef OPS_ANALYSIS_WINDOW_OPTION_H
#define OPS_ANALYSIS_WINDOW_OPTION_H

#include "base/resources.h"
#include "signal/window.h"

/* NULL is hann. Only a file's window has a length. Release it after a failure too. */
bool window_load(const char *name, const resources *limits, window *taper);
void window_release(window *taper);

/* Gives the window `length` samples of a frame of `size`; a file must hold that many. */
bool window_fit(window *taper, size_t length, size_t size, report *problems);

#endif
