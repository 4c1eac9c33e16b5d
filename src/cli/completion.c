#include "cli/completion.h"

#include <stdio.h>
#include <string.h>

#include "cli/accepted.h"
#include "cli/catalog.h"
#include "cli/values.h"

static void print_values(const option_row *row) {
    if (row->choices != NULL) {
        const choice_text names = choices_joined(row->choices, " ");
        printf("%s", names.text);
    } else if (row->hints != NULL) {
        printf("%s", row->hints);
    } else if (row->list_hints != NULL) {
        char words[1024];
        row->list_hints(words, sizeof words);
        printf("%s", words);
    }
}

static void print_spellings(const option_row *row, const char *separator, const char *long_end) {
    printf("--%s%s", row->name, long_end);
    if (row->alias != NULL) {
        printf("%s--%s%s", separator, row->alias, long_end);
    }
    for (const char *letter = row->letters; letter != NULL && *letter != '\0'; letter++) {
        printf("%s-%c", separator, *letter);
    }
}

static bool is_path(const option_row *row) {
    return row->kind == VALUE_PATH || row->kind == VALUE_INPUT;
}

static bool needs_value(const option_row *row) {
    return row->kind != VALUE_NONE && row->kind != VALUE_OPERANDS;
}

/* Options of one name may take other values in other commands, so each has its own cases. */
static void print_bash_command(const op *which) {
    accepted_options accepted;
    accepted_options_of(which, &accepted);
    printf("    %s)\n        case $previous in\n", which->name);
    for (size_t i = 0; i < accepted.count; i++) {
        const option_row *row = accepted.all[i].row;
        /* For a path, an empty reply leaves the shell to complete file names. */
        if (needs_value(row)) {
            printf("        ");
            print_spellings(row, "|", "");
            printf(") %swords='", is_path(row) ? "" : "files=; ");
            print_values(row);
            puts("' ;;");
        }
    }
    printf("        *) [[ $current != -* ]] || words='");
    for (size_t i = 0; i < accepted.count; i++) {
        printf(" --%s", accepted.all[i].row->name);
    }
    puts("' ;;\n        esac");
    if (which->kinds != NULL) {
        printf("        ((COMP_CWORD != link + 1)) || files='' words+=' %s'\n",
               choices_joined(which->kinds, " ").text);
    }
    puts("        ;;");
}

static void print_bash(void) {
    puts("_fftk() {\n"
         "    local current=$2 previous=$3 words='' files=yes link=1 word\n"
         "    for ((word = 2; word < COMP_CWORD; word++)); do\n"
         "        [[ ${COMP_WORDS[word]} != : ]] || link=$((word + 1))\n"
         "    done\n"
         "    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
         "    [[ $current != = ]] || current=\n"
         "    case ${COMP_WORDS[link]} in");
    const op *each = NULL;
    for (size_t i = 0; (each = catalog_at(i)) != NULL; i++) {
        print_bash_command(each);
    }
    puts("    esac");
    printf("    ((COMP_CWORD > link)) || { files=; words='--help --version --completion");
    for (size_t i = 0; (each = catalog_at(i)) != NULL; i++) {
        printf(" %s", each->name);
    }
    puts("'; }\n"
         "    [[ $files ]] || compopt +o default 2>/dev/null\n"
         "    COMPREPLY=($(compgen -W \"$words\" -- \"$current\"))\n"
         "}\n"
         "complete -o default -F _fftk fftk");
}

/* For the inside of single quotes, in a specification for _arguments or _describe. */
static void print_zsh_escaped(const char *text) {
    for (; *text != '\0'; text++) {
        if (*text == '\'') {
            printf("'\\''");
        } else {
            printf("%s%c", strchr("[]:", *text) != NULL ? "\\" : "", *text);
        }
    }
}

static void print_zsh_option(const option_row *row) {
    const bool has_several = row->alias != NULL || row->letters != NULL;
    printf("        %s", has_several ? "{" : "");
    print_spellings(row, ",", needs_value(row) ? "=" : "");
    printf("%s'[", has_several ? "}" : "");
    print_zsh_escaped(row->help);
    putchar(']');
    if (row->choices != NULL || row->hints != NULL || row->list_hints != NULL) {
        printf(":%s:(", row->name);
        print_values(row);
        putchar(')');
    } else if (needs_value(row)) {
        printf(":%s:%s", row->name, is_path(row) ? "_files" : " ");
    }
    puts("'");
}

static void print_zsh(void) {
    puts("#compdef fftk\n"
         "local -a specs\n"
         "local link=${${words[1,CURRENT-1]}[(I):]}\n"
         "((link == 0)) || { words[2,link]=(); ((CURRENT -= link - 1)); }\n"
         "if ((CURRENT == 2)); then\n"
         "    specs=(");
    const op *each = NULL;
    for (size_t i = 0; (each = catalog_at(i)) != NULL; i++) {
        printf("        '%s:", each->name);
        print_zsh_escaped(each->summary);
        puts("'");
    }
    puts("    )\n"
         "    _describe command specs\n"
         "    return\n"
         "fi\n"
         "case $words[2] in");
    for (size_t i = 0; (each = catalog_at(i)) != NULL; i++) {
        printf("%s)\n    specs=(\n", each->name);
        accepted_options accepted;
        accepted_options_of(each, &accepted);
        for (size_t at = 0; at < accepted.count; at++) {
            print_zsh_option(accepted.all[at].row);
        }
        if (each->kinds != NULL) {
            printf("        '1:kind:(%s)'\n", choices_joined(each->kinds, " ").text);
        }
        puts("    ) ;;");
    }
    puts("esac\n"
         "shift words\n"
         "((CURRENT--))\n"
         "_arguments -S $specs '*:input:_files'");
}

bool completion_print(const char *shell, report *problems) {
    if (strcmp(shell, "bash") == 0) {
        print_bash();
    } else if (strcmp(shell, "zsh") == 0) {
        print_zsh();
    } else {
        return report_fail(problems, "--completion: '%s' is not one of bash, zsh", shell);
    }
    return true;
}
