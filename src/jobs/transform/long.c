#include "jobs/transform/long.h"

#include "jobs/transform/chirped.h"
#include "jobs/transform/long_ends.h"

enum { PLAIN_PASSES = 4 };

static bool fetch_columns(const void *context, size_t strip, workspace *space) {
    const four_step *job = context;
    const grid_shape *shape = &job->plan.grid;
    if (!grid_get_strip(&job->samples, strip, shape->column_bytes, space)) {
        return false;
    }
    workspace_transpose(space, job->plan.rows, grid_strip_width(shape, strip), job->line->type);
    return true;
}

static bool run_plain(const four_step *job, const leg *ends) {
    const grid_pass run = {job, &job->samples, .direction = job->line->direction};
    const long_result result = {fetch_columns, job, job->plan.rows * job->plan.grid.width,
                                four_step_held_bytes(job)};
    const leg last = leg_share(ends, 3, PLAIN_PASSES);
    return four_step_over_bands(run, four_step_read_samples, NULL,
                                leg_share(ends, 0, PLAIN_PASSES)) &&
           four_step_over_strips(run, leg_share(ends, 1, PLAIN_PASSES)) &&
           four_step_over_bands(run, four_step_get_band, four_step_transform_rows,
                                leg_share(ends, 2, PLAIN_PASSES)) &&
           long_write(job->line, &result, &last);
}

static bool prepare(four_step *job, const leg *ends) {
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

bool long_run(const recipe *line, const long_plan *plan, size_t lines, const leg *ends) {
    four_step job = {.line = line,
                     .plan = *plan,
                     .size = line->axes[0].size,
                     .element_size = dtype_size(line->type)};
    const double preparing = plan->chirped ? CHIRP_PASSES : 0;
    leg first = *ends;
    leg rest = *ends;
    first.progress_share *= preparing / (preparing + CHIRPED_PASSES * (double)lines);
    rest.progress_before += first.progress_share;
    rest.progress_share -= first.progress_share;
    bool done = prepare(&job, &first);
    for (size_t index = 0; done && index < lines; index++) {
        const leg part = leg_item(&rest, line, index, lines);
        done = plan->chirped ? chirped_run(&job, &part) : run_plain(&job, &part);
    }
    grid_close(&job.samples);
    grid_close(&job.chirp_spectrum);
    roots_destroy(&job.twiddles);
    roots_destroy(&job.chirps);
    return done;
}
