/* The terminal, while a live picture has it. */
#ifndef CLI_SCREEN_H
#define CLI_SCREEN_H

#include "picture/request.h"

/* The view with the size that standard output's window has now, if it tells one. */
terminal_view screen_measure(terminal_view view);

/* From here on, a signal that ends or stops the process writes `farewell` to standard output
 * first. NULL ends that. */
void screen_guard(const char *farewell);

#endif
