#include "unit/picture.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

#define LOST "\xef\xbf\xbd"

static const char *const texts[][2] = {
    {"<Café & 音 𝄞>", "<Café & 音 𝄞>"},
    {"a\tb\r", "a b "},
    {"\033[2J", LOST "[2J"},
    {"\xc2\x9b", LOST LOST},                       /* a control of eight bits */
    {"\xb5V at 5\xb0, caf\xe9", "µV at 5°, café"}, /* Latin-1 */
    {"\xc0\xaf", LOST LOST},                       /* too long a form */
    {"\xed\xa0\x80", LOST LOST LOST},              /* a surrogate */
    {"\xef\xbf\xbf", LOST LOST LOST},              /* no character in XML */
    {"\xf4\x90\x80\x80", LOST LOST LOST LOST},     /* beyond Unicode */
    {"x\xe2\x82", "x" LOST LOST},                  /* cut short */
};

START_TEST(clean_text_keeps_characters_and_marks_the_rest) {
    char *clean = text_clean(texts[_i][0], strlen(texts[_i][0]));
    ck_assert_str_eq(clean, texts[_i][1]);
    free(clean);
}
END_TEST

void add_tests(TCase *cases) {
    tcase_add_loop_test(cases, clean_text_keeps_characters_and_marks_the_rest, 0, COUNT(texts));
    add_tick_tests(cases);
    add_figure_tests(cases);
    add_chart_tests(cases);
}
