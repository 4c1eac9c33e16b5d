#include "cli/picture_options.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { USUAL_COLUMNS = 80, USUAL_ROWS = 24 };

static bool measure_window(int stream, terminal_view *view) {
    struct winsize size;
    if (ioctl(stream, TIOCGWINSZ, &size) != 0 || size.ws_col == 0 || size.ws_row == 0) {
        return false;
    }
    view->columns = size.ws_col;
    view->rows = size.ws_row;
    return true;
}

terminal_view picture_terminal(const invocation *call) {
    const char *depth = getenv("COLORTERM");
    const char *no_color = getenv("NO_COLOR");
    terminal_view view = {.columns = USUAL_COLUMNS, .rows = USUAL_ROWS};
    view.true_color =
        depth != NULL && (strcmp(depth, "truecolor") == 0 || strcmp(depth, "24bit") == 0);
    view.no_color = no_color != NULL && no_color[0] != '\0';
    const bool seen = call->options->out_dir == NULL && path_is_standard(call->output) &&
                      measure_window(STDOUT_FILENO, &view);
    if (!seen && call->options->width != 0) {
        view.columns = PICTURE_MAX_SIDE;
    }
    return view;
}

picture_request picture_options(const invocation *call) {
    const settings *options = call->options;
    return (picture_request){
        .path = call->output,
        .format = call->format,
        .terminal = call->to_terminal || call->format == FORMAT_TERMINAL ? picture_terminal(call)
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
