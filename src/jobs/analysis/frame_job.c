#include "jobs/analysis/frame_job.h"

#include "jobs/analysis/window_option.h"

bool frame_job_open(frame_job *job, source *input, fftk_precision precision,
                    const resources *limits) {
    const dtype type = dtype_working(precision, source_describe(input)->layout.type.is_complex);
    job->walk.reader = &job->reader;
    return signal_reader_open(&job->reader, input, type, limits);
}

size_t frame_job_bins(const frame_job *job) {
    return job->reader.type.is_complex ? job->walk.cut.size : job->walk.cut.size / 2 + 1;
}

bool frame_job_plan(frame_job *job, detrend_mode detrend) {
    if (!walk_plan(&job->walk)) {
        return false;
    }
    const analyser_spec spec = {
        .type = job->reader.type,
        .size = job->walk.cut.size,
        .hop = job->walk.cut.hop,
        .taper = &job->taper,
        .detrend = detrend,
        .workers = job->walk.workers,
    };
    return analyser_create(&spec, job->reader.limits->report, &job->engine);
}

void frame_job_release(frame_job *job) {
    analyser_destroy(job->engine);
    window_release(&job->taper);
    signal_reader_release(&job->reader);
}
