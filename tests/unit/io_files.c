#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <sndfile.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "data/files/input.h"
#include "data/files/output.h"
#include "data/files/overwrite.h"
#include "data/files/spool.h"
#include "formats/audio/wav.h"
#include "formats/catalog.h"
#include "fuzz/input_trial.h"
#include "unit/io.h"

#ifndef FUZZ_SEEDS
#define FUZZ_SEEDS "tests/fuzz/seeds"
#endif

START_TEST(a_spool_keeps_its_bytes_as_it_outgrows_memory) {
    report problems = {0};
    const resources limits = {.threads = 1, .memory = 1 << 14, .report = &problems};
    spool *store = NULL;
    uint32_t values[1000];
    ck_assert(spool_open(0, &limits, &store));
    for (uint32_t i = 0; i < 1000; i++) {
        ck_assert(spool_append(store, &i, sizeof i));
    }
    ck_assert(spool_read_at(store, values, 0, sizeof values));
    for (uint32_t i = 0; i < 1000; i++) {
        ck_assert_uint_eq(values[i], i);
    }
    ck_assert(!spool_read_at(store, values, 1, sizeof values));
    spool_close(store);
}
END_TEST

START_TEST(a_spool_that_the_disk_cannot_hold_is_refused) {
    report problems = {0};
    spool *store = NULL;
    ck_assert(!spool_open((size_t)1 << 60,
                          &(resources){.threads = 1, .memory = 1 << 20, .report = &problems},
                          &store));
    ck_assert_ptr_nonnull(strstr(problems.cause, "no space"));
}
END_TEST

/* The loss shows only after the output was opened, as that of a tail does. */
START_TEST(an_input_that_was_read_in_part_is_not_replaced) {
    const bool is_same_file = _i == 1;
    const char *target = is_same_file ? "read.raw" : "other.raw";
    save_file("read.raw", "older", 5);
    save_file("other.raw", "older", 5);
    report problems = {0};
    overwritten_file files[MOST_OUTPUT_FILES];
    overwrite plan = {.report = &problems, .option = "--output", .files = files};
    const resources limits = {.threads = 1, .report = &problems, .overwrites = &plan};
    input_file input;
    output_file *output = NULL;
    ck_assert(overwrite_add(&plan, target, &raw_format) && input_open(&input, "read.raw", &limits));
    ck_assert(output_open(target, &problems, &output) && output_write(output, "new", 3));
    input_leave_out(&input, "its last %d bytes", 2);
    ck_assert(output_commit(output) != is_same_file);
    input_close(&input);
    struct stat status;
    ck_assert_int_eq(stat(target, &status), 0);
    ck_assert_int_eq(status.st_size, is_same_file ? 5 : 3);
    ck_assert((strstr(problems.cause, "would lose its last 2 bytes") != NULL) == is_same_file);
}
END_TEST

/* Sparse files just below and above 4 GiB, judged by libsndfile. */
START_TEST(wav_becomes_rf64_where_its_sizes_would_wrap) {
    const size_t frames = ((size_t)1 << 29) - 7 + (size_t)_i;
    const layout tensor = interleaved_layout((dtype){SCALAR_FLOAT32, false}, 2, frames);
    unsigned char header[WAV_MOST_WRITTEN];
    const size_t size = wav_write_header(&tensor, 8000, NULL, 0, header);
    save_file("large.wav", header, size);
    ck_assert_int_eq(truncate("large.wav", (off_t)(size + 8 * frames)), 0);
    SF_INFO info = {0};
    SNDFILE *file = sf_open("large.wav", SFM_READ, &info);
    ck_assert(file != NULL && sf_close(file) == 0);
    ck_assert_int_eq(info.format, (_i == 0 ? SF_FORMAT_WAV : SF_FORMAT_RF64) | SF_FORMAT_FLOAT);
    ck_assert_int_eq(info.frames, (sf_count_t)frames);
}
END_TEST

static const struct {
    const char *name;
    bool (*run)(const uint8_t *data, size_t size);
} trials[] = {{"npy", trial_npy},   {"riff", trial_riff},     {"chunk", trial_riff},
              {"text", trial_text}, {"sigmf", trial_sigmf},   {"safetensors", trial_safetensors},
              {"cfl", trial_cfl},   {"labels", trial_labels}, {"hex", trial_hex},
              {"xlsx", trial_xlsx}};

START_TEST(the_fuzzers_seeds_and_findings_pass) {
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/%s", FUZZ_SEEDS, trials[_i].name);
    DIR *directory = opendir(path);
    ck_assert_ptr_nonnull(directory);
    size_t count = 0;
    for (const struct dirent *entry = readdir(directory); entry != NULL;
         entry = readdir(directory)) {
        if (entry->d_name[0] != '.') {
            uint8_t data[4096];
            const int seed = openat(dirfd(directory), entry->d_name, O_RDONLY);
            const ssize_t size = read(seed, data, sizeof data);
            ck_assert(size > 0 && close(seed) == 0);
            ck_assert_msg(trials[_i].run(data, (size_t)size), "%s/%s", path, entry->d_name);
            count++;
        }
    }
    ck_assert(closedir(directory) == 0 && count > 0);
}
END_TEST

void add_file_tests(TCase *cases) {
    tcase_add_test(cases, a_spool_keeps_its_bytes_as_it_outgrows_memory);
    tcase_add_test(cases, a_spool_that_the_disk_cannot_hold_is_refused);
    tcase_add_loop_test(cases, an_input_that_was_read_in_part_is_not_replaced, 0, 2);
    tcase_add_loop_test(cases, wav_becomes_rf64_where_its_sizes_would_wrap, 0, 2);
    tcase_add_loop_test(cases, the_fuzzers_seeds_and_findings_pass, 0,
                        sizeof trials / sizeof trials[0]);
}
