#include "cli/picture_options.h"

#include <stdlib.h>
#include <string.h>

#include "cli/prepare.h"
#include "cli/screen.h"

enum { USUAL_COLUMNS = 80, USUAL_ROWS = 24 };

/* A pipe or a file stands for a window of the usual size, which has room for any --width. */
static terminal_view look_at_terminal(const invocation *call) {
    const char *depth = getenv("COLORTERM");
    const char *no_color = getenv("NO_COLOR");
    terminal_view view = {.columns = USUAL_COLUMNS, .rows = USUAL_ROWS};
    view.true_color =
        depth != NULL && (strcmp(depth, "truecolor") == 0 || strcmp(depth, "24bit") == 0);
    view.no_color = no_color != NULL && no_color[0] != '\0';
    if (prints_to_terminal(call->options)) {
        return screen_measure(view);
    }
    view.columns = call->options->width != 0 ? PICTURE_MAX_SIDE : view.columns;
    return view;
}

picture_request picture_options(const invocation *call) {
    const settings *options = call->options;
    return (picture_request){
        .path = call->output,
        .format = call->format,
        .terminal = call->to_terminal || call->format == FORMAT_TERMINAL ? look_at_terminal(call)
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
