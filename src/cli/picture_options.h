/* Turns the options of a run into a picture request. */
#ifndef CLI_PICTURE_OPTIONS_H
#define CLI_PICTURE_OPTIONS_H

#include "cli/command.h"
#include "picture/request.h"

#define PICTURE_OPTIONS OPTION_WIDTH, OPTION_HEIGHT, OPTION_TITLE, OPTION_BARE

picture_request picture_options(const invocation *call);

#endif
