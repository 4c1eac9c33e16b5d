#include "ops/old/picture_options.h"
#include "formats/catalog.h"
#include "ops/old/requests.h"

#include <stdlib.h>
#include <string.h>

enum { USUAL_COLUMNS = 80, USUAL_ROWS = 24 };

/* A pipe or a file stands for a window of the usual size, which has room for any --width. */
static terminal_view look_at_terminal(const invocation *call) {
    const char *depth = getenv("COLORTERM");
    const char *no_color = getenv("NO_COLOR");
    terminal_view view = {.columns = USUAL_COLUMNS, .rows = USUAL_ROWS};
    view.true_color =
        depth != NULL && (strcmp(depth, "truecolor") == 0 || strcmp(depth, "24bit") == 0);
    view.no_color = no_color != NULL && no_color[0] != '\0';
    if (call->prints_to_screen) {
        return call->front->measure_screen(view);
    }
    view.columns = settings_of(call)->width != 0 ? PICTURE_MAX_SIDE : view.columns;
    return view;
}

picture_request picture_options(const invocation *call) {
    const settings *options = settings_of(call);
    return (picture_request){
        .path = call->output,
        .medium = call->format->medium,
        .terminal =
            (call->prints_to_screen && !call->names_format) || call->format == &terminal_format
                ? look_at_terminal(call)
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
    return (value_limits){.has_top = was_given(call, OPTION_MAX),
                          .top = settings_of(call)->max,
                          .range = settings_of(call)->range};
}
