/* Numbers as text, in the notation of printf's %g. */
#ifndef FORMATS_DIGITS_NOTATION_H
#define FORMATS_DIGITS_NOTATION_H

#include "formats/digits/rounding.h"

/* A number takes up to 24 bytes, but a call may scribble on this many. */
enum { NUMBER_BYTES = 40 };

/* Each gives the end of the number, and adds no terminator. */
char *print_unsigned(char *text, uint64_t value);
char *print_signed(char *text, int64_t value);

/* With the digits of decimal_round. If `is_single`, a float must hold the value. */
char *print_real(char *text, const power_table *powers, double value, bool is_single);

#endif
