/* The options of raw files and of archives. */
#ifndef FORMATS_FORMAT_OPTIONS_H
#define FORMATS_FORMAT_OPTIONS_H

#include "data/reading.h"

extern const option_set raw_option_set, member_option_set;

/* Fills the request's own fields for them. */
void format_options_copy(read_request *request);

#endif
