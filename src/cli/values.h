/* Reading the value of one option. */
#ifndef CLI_VALUES_H
#define CLI_VALUES_H

#include "base/report.h"
#include "data/options.h"

/* Checks `text`, which is NULL where there is none, and stores it in the option's field. */
bool value_store(const option_row *option, const char *text, void *fields, report *problems);

/* Such as "mean|max", or "mean, max" with another separator. */
typedef struct {
    char text[128];
} choice_text;
choice_text choices_joined(const choice *choices, const char *separator);

#endif
