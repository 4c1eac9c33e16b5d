#include "ops/transform/out_of_core/long.h"

#include "ops/transform/out_of_core/chirped.h"
#include "ops/transform/out_of_core/cosine_line.h"
#include "ops/transform/out_of_core/folded.h"
#include "ops/transform/out_of_core/long_ends.h"

static bool fetch_columns(const void *context, size_t stripe, workspace *space) {
    const four_step *job = context;
    const grid_shape *shape = &job->plan.grid;
    if (!grid_get_stripe(&job->samples, stripe, shape->column_bytes, space)) {
        return false;
    }
    workspace_transpose(space, job->plan.rows, grid_stripe_width(shape, stripe), job->line->type);
    return true;
}

static bool run_plain(const four_step *job, const portion *ends) {
    const grid_traversal run = {job, &job->samples, .direction = job->line->direction};
    const size_t length = job->plan.rows * job->plan.grid.width;
    const long_result result = {fetch_columns, job, length, length * job->element_size,
                                four_step_held_bytes(job)};
    const portion last = portion_share(ends, 3, FOUR_STEP_TRAVERSALS);
    return four_step_over_slabs(run, four_step_read_samples, NULL,
                                portion_share(ends, 0, FOUR_STEP_TRAVERSALS)) &&
           four_step_over_stripes(run, portion_share(ends, 1, FOUR_STEP_TRAVERSALS)) &&
           four_step_over_slabs(run, four_step_get_slab, four_step_transform_rows,
                                portion_share(ends, 2, FOUR_STEP_TRAVERSALS)) &&
           long_write(job->line, &result, &last);
}

static bool prepare(four_step *job, const portion *ends) {
    const resources *limits = ends->limits;
    const bool chirped = job->plan.chirped;
    if (!roots_create(&job->twiddles, four_step_elements(job)) ||
        (chirped && !roots_create(&job->chirps, 2 * job->size))) {
        return report_no_memory(limits->report);
    }
    return grid_open(&job->samples, &job->plan.grid, limits) &&
           (!chirped || (grid_open(&job->chirp_spectrum, &job->plan.grid, limits) &&
                         chirped_prepare(job, ends)));
}

bool long_run(const operation *line, const long_plan *plan, size_t lines, const portion *ends) {
    if (kind_is_real_to_real(line->kind)) {
        return cosine_line_run(line, plan, lines, ends);
    }
    four_step job = {.line = line,
                     .plan = *plan,
                     .size = line->axes[0].size,
                     .element_size = dtype_size(line->type)};
    const double preparing = plan->chirped ? CHIRP_TRAVERSALS : 0;
    portion first = *ends;
    portion rest = *ends;
    first.progress_share *= preparing / (preparing + CHIRPED_TRAVERSALS * (double)lines);
    rest.progress_before += first.progress_share;
    rest.progress_share -= first.progress_share;
    bool done = prepare(&job, &first);
    for (size_t index = 0; done && index < lines; index++) {
        const portion part = portion_item(&rest, line, index, lines);
        done = plan->chirped                ? chirped_run(&job, &part)
               : long_is_folded(line, plan) ? folded_run(&job, &part)
                                            : run_plain(&job, &part);
    }
    grid_close(&job.samples);
    grid_close(&job.chirp_spectrum);
    roots_destroy(&job.twiddles);
    roots_destroy(&job.chirps);
    return done;
}
