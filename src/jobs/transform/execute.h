/* Carries out a recipe, from a source to a new file. */
#ifndef JOBS_TRANSFORM_EXECUTE_H
#define JOBS_TRANSFORM_EXECUTE_H

#include "jobs/transform/recipe.h"
#include "jobs/transform/transform.h"

/* The recipe's axes are the source's as the user numbers them. If the source's length is unknown,
 * that axis must be idle. `real_part` keeps only that of a complex result. */
bool execute_recipe(const recipe *asked, bool real_part, source *input, const transform_io *io);

#endif
