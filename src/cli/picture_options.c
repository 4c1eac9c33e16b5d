#include "cli/picture_options.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static terminal_view look_at_terminal(void) {
    const char *depth = getenv("COLORTERM");
    terminal_view view = {.columns = 80, .rows = 24};
    view.true_color =
        depth != NULL && (strcmp(depth, "truecolor") == 0 || strcmp(depth, "24bit") == 0);
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col != 0 && size.ws_row != 0) {
        view.columns = size.ws_col;
        view.rows = size.ws_row;
    }
    return view;
}

picture_request picture_options(const invocation *call) {
    const settings *options = call->options;
    return (picture_request){
        .path = call->output,
        .format = call->format,
        .terminal = call->to_terminal || call->format == FORMAT_TERMINAL ? look_at_terminal()
                                                                         : (terminal_view){0},
        .width = options->width,
        .height = options->height,
        .title = options->title,
        .labels = options->labels,
        .dpi = options->dpi,
        .bare = options->bare,
        .colors = options->colormap,
    };
}

value_limits picture_value_limits(const invocation *call) {
    return (value_limits){.has_top = given(call, OPTION_MAX),
                          .top = call->options->max,
                          .range = call->options->range};
}
