/* Text in UTF-16, as Windows saves it. */
#ifndef FORMATS_TEXT_UTF16_H
#define FORMATS_TEXT_UTF16_H

#include "data/files/input.h"

/* If the input starts with the mark of UTF-16, it gives UTF-8 from now on. */
bool utf16_decode(input_file *input);

#endif
