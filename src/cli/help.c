#include "cli/help.h"

#include <stdio.h>
#include <string.h>

#include "cli/accepted.h"
#include "cli/catalog.h"
#include "cli/values.h"

enum { TEXT_COLUMN = 26, LINE_WIDTH = 80 };

/* Prints `text` from TEXT_COLUMN on, given that `used` columns of the line are taken. */
static void print_wrapped(int used, const char *text) {
    if (used > TEXT_COLUMN - 2) {
        putchar('\n');
        used = 0;
    }
    while (*text != '\0') {
        int length = (int)strlen(text);
        if (length > LINE_WIDTH - TEXT_COLUMN) {
            length = LINE_WIDTH - TEXT_COLUMN;
            while (length > 1 && text[length] != ' ') {
                length--;
            }
        }
        printf("%*s%.*s\n", TEXT_COLUMN - used, "", length, text);
        text += length + (text[length] == ' ');
        used = 0;
    }
}

static void print_option(const option_row *row) {
    int used = row->letters != NULL ? printf("  -%c, --%s", row->letters[0], row->name)
                                    : printf("      --%s", row->name);
    if (row->alias != NULL) {
        used += printf(", --%s", row->alias);
    }
    if (row->kind == VALUE_CHOICE) {
        const choice_text names = choices_joined(row->choices, "|");
        used += printf(" %s", names.text);
    } else if (row->kind == VALUE_OPERANDS) {
        used += printf("[=%s]", row->placeholder);
    } else if (row->placeholder != NULL) {
        used += printf(" %s", row->placeholder);
    }
    print_wrapped(used, row->help);
}

static void print_options(const op *which) {
    static const char *const headings[] = {[HEADING_OWN] = "Options",
                                           [HEADING_INPUT] = "Input",
                                           [HEADING_OUTPUT] = "Output",
                                           [HEADING_GENERAL] = "General"};
    accepted_options accepted;
    accepted_options_of(which, &accepted);
    for (size_t i = 0; i < accepted.count; i++) {
        if (i == 0 || accepted.all[i].heading != accepted.all[i - 1].heading) {
            printf("\n%s:\n", headings[accepted.all[i].heading]);
        }
        print_option(accepted.all[i].row);
    }
}

void help_command(const op *which) {
    printf("fftk %s: %s\n\nUsage: fftk %s [OPTION...]", which->name, which->summary, which->name);
    if (which->kinds != NULL) {
        printf(" KIND");
    }
    if (op_operand_count(which) == 1) {
        printf(" [%s%s]", which->operands[0],
               which->takes_many || which->joins_inputs ? "..." : "");
    } else if (op_operand_count(which) == 2) {
        printf(which->takes_one_too ? " %s [%s]%s" : " %s %s%s", which->operands[0],
               which->operands[1], which->takes_many ? "..." : "");
    }
    puts(" [-o OUTPUT]");
    if (which->description != NULL) {
        const bool has_line_end = which->description[strlen(which->description) - 1] == '\n';
        printf("\n%s%s", which->description, has_line_end ? "" : "\n");
    }
    print_options(which);
    puts("\nExamples:");
    for (const char *const *example = which->examples; *example != NULL; example++) {
        printf("  %s\n", *example);
    }
}

bool help_is_asked(const char *word) {
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0;
}

void help_overview(void) {
    puts("fftk: the Fourier transform as a Unix command\n\n"
         "Usage: fftk COMMAND [OPTION...] [INPUT...] [-o OUTPUT]\n"
         "       fftk COMMAND ... : COMMAND ... [-o OUTPUT]\n\n"
         "It reads and writes .npy, audio, images, raw, IQ and text. A missing INPUT or\n"
         "OUTPUT, or -, is standard input or output. A lone : stands for | fftk.");
    for (const catalog_row *row = catalog; row->heading != NULL || row->op != NULL; row++) {
        if (row->heading != NULL) {
            printf("\n%s:\n", row->heading);
        } else {
            printf("  %-12s %s\n", row->op->name, row->op->summary);
        }
    }
    puts("\nMore:\n"
         "  fftk COMMAND --help         that command's options and examples\n"
         "  fftk --version              the version, and the instruction set in use\n"
         "  fftk --completion bash|zsh  a completion script for that shell\n"
         "  man fftk                    the manual\n"
         "\nExamples:\n"
         "  fftk spectrogram speech.wav -o speech.png\n"
         "  fftk peaks music.wav -k 3\n"
         "  fftk rfft speech.wav --part db -o spectrum.npy\n"
         "  fftk fftn volume.npy --axes 0,2 --norm ortho --shift -o centred.npy\n"
         "  fftk stft speech.wav : mul - 0.5 : istft -o quieter.wav");
}

void help_version(isa in_use) {
    printf("fftk %s\ninstruction set: %s\n", PACKAGE_VERSION, isa_name(in_use));
}
