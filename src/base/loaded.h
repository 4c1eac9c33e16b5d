/* Finding a function among the libraries that the process has loaded. */
#ifndef BASE_LOADED_H
#define BASE_LOADED_H

#include "base/private.h"

/* NULL if no library but this one has it. The library that has it then stays loaded. */
void *loaded_function(const char *name) PRIVATE(loaded_function);

#endif
