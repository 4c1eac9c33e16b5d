#include "io/views/selection.h"

#include <math.h>
#include <stdlib.h>

#include "io/views/column_names.h"
#include "io/views/view.h"

static void override_rate(source_file *from) {
    const double own = from->info.rate;
    const double given = from->request->rate;
    if (given > 0) {
        if (own > 0 && fabs(own - given) > 1e-9 * given) {
            report_warn(from->input.file.report,
                        "%s: the %.10g Hz of --rate or --like overrides its own rate of %.10g Hz, "
                        "and nothing is resampled; for that, use --resample or 'fftk resample'",
                        from->info.name, given, own);
        }
        from->info.rate = given;
    }
}

static bool drop(source_file *from, size_t axis) {
    layout tensor = from->chain->layout;
    drop_axis(&tensor, axis);
    return view_reshaped(&from->chain, &tensor);
}

static void replace_labels(source_file *from, char **names, char **units) {
    free((void *)from->names);
    free((void *)from->units);
    from->names = names;
    from->units = units;
}

static void forget_labels(source_file *from) {
    replace_labels(from, NULL, NULL);
}

static bool pick_labels(source_file *from, const size_t *picks, size_t count) {
    char **names = NULL;
    char **units = NULL;
    const bool picked = texts_pick(from->names, picks, count, &from->input, &names) &&
                        texts_pick(from->units, picks, count, &from->input, &units);
    replace_labels(from, names, units);
    return picked;
}

/* Interleaving a lone signal changes nothing, and lets it be picked as one of many is. */
static bool give_first_axis(source_file *from) {
    const layout *tensor = &from->chain->layout;
    if (tensor->rank == 0) {
        return input_fail(&from->input, "--channel does not apply to a single number");
    }
    if (tensor->rank > 1) {
        return tensor->shape[0] != LENGTH_UNKNOWN || reader_settle(&from->chain);
    }
    return view_reshaped(&from->chain, &(layout){tensor->type, ORDER_F, 2, {1, tensor->shape[0]}});
}

static bool pick_channels(source_file *from) {
    const char *typed = from->request->channels;
    if (typed == NULL || from->has_picked) {
        return true;
    }
    if (!give_first_axis(from)) {
        return false;
    }
    const column_list all = {from->names, NULL, from->chain->layout.shape[0]};
    size_t *picks = NULL;
    size_t count = 0;
    const bool picked = columns_pick(&all, typed, &from->input, &picks, &count) &&
                        view_picked(&from->chain, picks, count) &&
                        pick_labels(from, picks, count) && (count > 1 || drop(from, 0));
    free(picks);
    return picked;
}

static bool pair_neighbours(source_file *from) {
    layout tensor = from->chain->layout;
    const size_t axis = tensor.order == ORDER_F ? 0 : tensor.rank - 1;
    const bool is_lone = tensor.rank == 1 && from->has_columns;
    if (is_lone || (tensor.shape[axis] != LENGTH_UNKNOWN && tensor.shape[axis] % 2 != 0)) {
        return input_fail(&from->input, "--in-pairs needs an even number of %s, not %zu",
                          from->is_table      ? "columns"
                          : from->has_columns ? "channels"
                                              : "values",
                          is_lone ? 1 : tensor.shape[axis]);
    }
    if (tensor.shape[axis] != LENGTH_UNKNOWN) {
        tensor.shape[axis] /= 2;
    }
    if (tensor.rank > 1 && tensor.shape[axis] == 1) {
        drop_axis(&tensor, axis);
    }
    forget_labels(from);
    return view_paired(&from->chain, &tensor);
}

static bool pair_last_axis(source_file *from) {
    if (!view_reordered(&from->chain, ORDER_C) ||
        (from->chain->layout.rank == 1 && !reader_settle(&from->chain))) {
        return false;
    }
    layout tensor = from->chain->layout;
    if (tensor.rank == 0 || tensor.shape[tensor.rank - 1] != 2) {
        return input_fail(&from->input, "--in-pairs needs a last axis of 2, but the shape is %s",
                          layout_shape_text(&tensor).text);
    }
    tensor.rank--;
    return view_paired(&from->chain, &tensor);
}

static bool make_pairs(source_file *from) {
    if (!from->request->pairs || from->chain->layout.type.is_complex) {
        return true;
    }
    const bool is_shapeless = !format_has_shape(from->info.format) && !from->request->has_shape;
    return is_shapeless ? pair_neighbours(from) : pair_last_axis(from);
}

static bool flatten_table(source_file *from) {
    const layout *tensor = &from->chain->layout;
    if (!from->is_table || tensor->rank != 2 || (tensor->shape[0] != 1 && tensor->shape[1] != 1)) {
        return true;
    }
    if (tensor->shape[0] == 1) {
        return drop(from, 0);
    }
    forget_labels(from);
    return drop(from, 1);
}

static bool mix_down(source_file *from) {
    const layout *tensor = &from->chain->layout;
    if (!from->request->mono || tensor->rank < 2) {
        return true;
    }
    if (tensor->shape[0] == 0) {
        return input_fail(&from->input, "it is empty: --mono has no channel to average");
    }
    forget_labels(from);
    from->info.layout.type = dtype_working(dtype_precision(tensor->type), tensor->type.is_complex);
    return view_mean(&from->chain);
}

static size_t to_samples(double seconds, double rate) {
    const double samples = round(seconds * rate);
    return samples < (double)PTRDIFF_MAX ? (size_t)samples : PTRDIFF_MAX;
}

static bool cut_time(source_file *from) {
    const source_request *request = from->request;
    const double rate = from->info.rate;
    if (request->start == 0 && !request->has_duration) {
        return true;
    }
    const char *option = request->start == 0 ? "--duration" : "--start";
    if (from->chain->layout.rank == 0) {
        return input_fail(&from->input, "%s does not apply to a single number", option);
    }
    if (rate == 0) {
        return input_fail(&from->input, "%s needs the sample rate; give it with --rate", option);
    }
    const size_t start = to_samples(request->start, rate);
    from->info.start_time = (double)start / rate;
    return view_range(&from->chain, start,
                      request->has_duration ? to_samples(request->duration, rate) : SIZE_MAX);
}

bool selection_apply(source_file *from) {
    source_info *info = &from->info;
    info->file_type = from->chain->layout.type;
    override_rate(from);
    /* Channels and columns are numbered as the file shows them, so a pair takes two numbers. */
    if (!(from->has_columns ? pick_channels(from) && make_pairs(from)
                            : make_pairs(from) && pick_channels(from)) ||
        !flatten_table(from)) {
        return false;
    }
    info->layout.type = from->chain->layout.type;
    if (!mix_down(from) || !cut_time(from) ||
        (from->chain->layout.rank < 2 && !view_reordered(&from->chain, ORDER_C))) {
        return false;
    }
    info->signal_names = (const char *const *)from->names;
    info->signal_units = (const char *const *)from->units;
    return true;
}
