/* Raw files: elements without a header. */
#ifndef FORMATS_ARRAYS_RAW_H
#define FORMATS_ARRAYS_RAW_H

#include "data/reading.h"
#include "data/sink_plan.h"
#include "data/writer.h"

typedef struct {
    stored_type type;
    length_list shape;
    size_t offset, interleaved;
    storage_order order;
} raw_options;

extern const option_set raw_option_set;

/* Whether --in-dtype says that this input is raw. */
bool raw_is_asked_for(const read_request *request);

/* Whether --shape gives it no elements. */
bool raw_is_empty(const read_request *request);

/* For an input that is not raw: fails if an option describes it as such. */
bool raw_refuse_options(const opened_file *from);

/* For the formats that are raw numbers in another dress. The options give the input's shape. */
bool raw_open_as(opened_file *from, stored_type stored);
bool raw_plan(const char *name, const layout *delivered, report *problems, sink_plan *plan);

/* It also writes the elements of the formats that describe them in a second file. */
bool raw_writer_open(const writer *model, writer **opened);

/* Whether it is a .dat that no option describes. Programs give that name to tables too. */
bool raw_may_be_text(const char *path, const read_request *request);

#endif
