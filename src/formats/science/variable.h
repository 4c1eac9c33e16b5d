/* The values that an array of a container stands for: those that it holds, scaled as its attributes
 * say, and with NaN for those that they call missing. */
#ifndef FORMATS_SCIENCE_VARIABLE_H
#define FORMATS_SCIENCE_VARIABLE_H

#include "formats/science/container.h"

/* Makes them the file's tensor, with their labels. */
bool variable_open(container *file, const member *chosen);

/* Once the signals are selected: fills their missing values as a table's are, if the command does
 * that. */
bool variable_fill_gaps(opened_file *from);

/* The `read_numbers` of a list whose context is the container. */
bool variable_read_numbers(const member_list *list, const member *which, double *numbers,
                           size_t first, size_t count);

#endif
