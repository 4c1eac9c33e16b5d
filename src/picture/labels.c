#include "picture/labels.h"

#include <stdlib.h>
#include <string.h>

#include "base/checked.h"

static bool is_escaped_comma(const char *text) {
    return text[0] == '\\' && text[1] == ',';
}

static size_t count_names(const char *list) {
    size_t count = 1;
    for (const char *c = list; *c != '\0'; c += is_escaped_comma(c) ? 2 : 1) {
        count += *c == ',';
    }
    return count;
}

bool labels_split(const char *list, size_t count, const char *things, report *problems,
                  const char ***names) {
    const size_t given = count_names(list);
    if (given != count) {
        return report_fail(problems, "--labels has %zu name%s, and the number of %s is %zu%s",
                           given, given == 1 ? "" : "s", things, count,
                           given > count ? "; write \\, for a comma in a name" : "");
    }
    *names = calloc(1, size_add(size_mul(count, sizeof **names), strlen(list) + 1));
    if (*names == NULL) {
        return report_no_memory(problems);
    }
    char *copy = (char *)(*names + count);
    for (size_t i = 0; i < count; i++) {
        (*names)[i] = copy;
        for (list += strspn(list, " "); *list != '\0' && *list != ','; list++) {
            list += is_escaped_comma(list);
            *copy++ = *list;
        }
        copy++;
        list += *list == ',';
    }
    return true;
}
