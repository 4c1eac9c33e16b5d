/* Reads arbitrary bytes as an input. Each function is true if the source kept its promises: a
 * failure has a message, the elements fill the shape, and a pipe gives what a file gives. */
#ifndef TESTS_FUZZ_INPUT_TRIAL_H
#define TESTS_FUZZ_INPUT_TRIAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

bool trial_npy(const uint8_t *data, size_t size);
bool trial_riff(const uint8_t *data, size_t size);
bool trial_text(const uint8_t *data, size_t size);
bool trial_sigmf(const uint8_t *data, size_t size);
bool trial_safetensors(const uint8_t *data, size_t size);
bool trial_cfl(const uint8_t *data, size_t size);
bool trial_hex(const uint8_t *data, size_t size);

/* The bytes are a workbook's parts, set apart by form feeds. */
bool trial_xlsx(const uint8_t *data, size_t size);

/* The bytes are the JSON of labels. */
bool trial_labels(const uint8_t *data, size_t size);

#endif
