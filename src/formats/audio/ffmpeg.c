/* ffmpeg gets the input as an open file and is told its container, so neither a name nor a playlist
 * can lead it elsewhere. It answers with WAV. */
#include "formats/audio/ffmpeg.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include "data/files/feed.h"
#include "data/files/temporary.h"
#include "formats/audio/chunks.h"
#include "formats/audio/complaints.h"
#include "formats/audio/read.h"
#include "formats/catalog.h"

enum { NOT_RUN = 127, COMPLAINT_BYTES = 512, BOX_HEAD_BYTES = 8, LONG_BOX_HEAD_BYTES = 16 };

typedef struct {
    feed base;
    const file_format *container;
} ffmpeg_run;

/* ffmpeg may have to seek, and starts at the first byte of a file. */
static bool make_whole_file(input_file *input) {
    if (input->is_seekable && input->copy == NULL && input->base == 0) {
        return true;
    }
    report *problems = input->file.report;
    descriptor copy = {temporary_create_nameless(problems->temporaries, spool_directory()),
                       "temporary file (TMPDIR)", problems};
    if (copy.number < 0) {
        return report_errno(problems, copy.name);
    }
    char *block = malloc(COPY_BYTES);
    bool well = block != NULL || report_no_memory(problems);
    size_t size = 0;
    for (size_t got = 1; well && got > 0; size += got) {
        well = input_read(input, block, size, COPY_BYTES, &got) &&
               descriptor_write_at(&copy, block, size, got);
    }
    free(block);
    copy.name = input->file.name;
    input_close(input);
    *input = (input_file){.file = copy, .limits = input->limits, .is_seekable = true, .size = size};
    return well;
}

/* Of several MP4 files in a row ffmpeg reads the first, and it misses a cut between two packets. */
static bool check_boxes(input_file *input) {
    for (size_t offset = 0, size = 0; offset < input->size; offset += size) {
        unsigned char head[LONG_BOX_HEAD_BYTES] = {0};
        size_t got = 0;
        if (!input_read(input, head, offset, sizeof head, &got)) {
            return false;
        }
        if (offset > 0 && is_named(head + 4, "ftyp")) {
            return input_fail(input,
                              "another MP4 file follows the first; part them with 'head -c %zu' "
                              "and 'tail -c +%zu'",
                              offset, offset + 1);
        }
        size = load_big(head, 4) == 1 ? load_big(head + BOX_HEAD_BYTES, 8) : load_big(head, 4);
        if (size < BOX_HEAD_BYTES || size > input->size - offset) {
            /* Phones append data of their own, which is no box. A size of 0 reaches to the end. */
            return size == 0 || !is_among(head + 4, "mdatmoovmoof") ||
                   input_fail(input, "it is cut short; to read what is left, " DECODE_ELSEWHERE);
        }
    }
    return true;
}

/* All signals stay blocked in the child, so that none runs a handler of ours there, or makes ffmpeg
 * end early as if all were well. */
static pid_t start_child(const ffmpeg_run *self, int complaints) {
    const char *demuxer = self->container->name;
    /* clang-format off */
    const char *const words[] = {
        "ffmpeg", "-nostdin", "-loglevel", "error", "-xerror",
        "-nofind_stream_info", /* which would decode the video too */
        "-reinit_filter", "0", /* a change of rate or channels is then an error */
        "-protocol_whitelist", "file", "-format_whitelist", demuxer, "-f", demuxer,
        "-i", "file:/dev/stdin", "-map", "0:a:0", "-map_metadata", "-1", "-map_chapters", "-1",
        "-af", "asetpts=N/SR/TB", "-c:a", "pcm_f32le", "-f", "wav", "pipe:1", NULL};
    /* clang-format on */
    char *arguments[sizeof words / sizeof *words];
    memcpy((void *)arguments, (const void *)words, sizeof words);
    sigset_t all;
    sigfillset(&all);
    (void)pthread_sigmask(SIG_BLOCK, &all, NULL); /* fails only for another first argument */
    const pid_t parent = getpid();
    const pid_t child = fork();
    if (child != 0) {
        return child;
    }
#ifdef __linux__
    /* Elsewhere it ends at its next write. */
    (void)prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    if (getppid() == parent && dup2(self->base.source.file.number, STDIN_FILENO) >= 0 &&
        dup2(self->base.made.number, STDOUT_FILENO) >= 0 && dup2(complaints, STDERR_FILENO) >= 0) {
        execvp(arguments[0], arguments);
    }
    _exit(NOT_RUN);
}

static bool judge_run(const input_file *input, int status, const char *complaint) {
    if (WIFEXITED(status) && WEXITSTATUS(status) == NOT_RUN) {
        return input_fail(input, "AAC, MP4, Matroska and WebM need the ffmpeg program, which "
                                 "cannot be run; install it, or add its directory to PATH");
    }
    if (strstr(complaint, "matches no streams") != NULL) {
        return input_fail(input, "it holds no audio");
    }
    if (*complaint != '\0') {
        return input_fail(input, "it is cut short or damaged, or ffmpeg cannot decode it at one "
                                 "rate; to see why and read what is left, " DECODE_ELSEWHERE);
    }
    return status == 0 || input_fail(input, "ffmpeg %s %d while it decoded this",
                                     WIFEXITED(status) ? "failed with status" : "died of signal",
                                     WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status));
}

/* ffmpeg's status is 0 for many a cut file, so any complaint is a failure too. */
static bool run_ffmpeg(feed *base) {
    const input_file *input = &base->source;
    descriptor heard = {-1, input->file.name, input->file.report};
    descriptor said = heard;
    if (!descriptor_open_pipe(&heard, &said)) {
        return false;
    }
    const pid_t child = start_child((ffmpeg_run *)base, said.number);
    bool well = child > 0 || input_fail(input, "ffmpeg cannot be started: %s", strerror(errno));
    descriptor_discard(&said);
    char complaint[COMPLAINT_BYTES] = "";
    size_t got = 0;
    well = well &&
           descriptor_read(&heard, complaint, sizeof complaint - 1, sizeof complaint - 1, &got);
    int status = 0;
    if (child > 0) {
        if (!well || got == sizeof complaint - 1) {
            (void)kill(child, SIGKILL); /* it is ours, and has not been waited for */
        }
        well =
            (waitpid(child, &status, 0) == child || report_errno(heard.report, "ffmpeg")) && well;
    }
    descriptor_discard(&heard);
    return well && judge_run(input, status, complaint);
}

bool ffmpeg_open(opened_file *from) {
    const file_format *container = from->tensor->origin.format;
    input_leave_out(&from->input, "its encoding, and any video or other streams");
    if (!make_whole_file(&from->input) ||
        (container == &mp4_format && !check_boxes(&from->input))) {
        return false;
    }
    ffmpeg_run *self = feed_create(&from->input, sizeof *self);
    if (self == NULL) {
        return false;
    }
    self->container = container;
    if (!feed_start(&self->base, run_ffmpeg) || !audio_open(from)) {
        return false;
    }
    from->tensor->origin.format = container;
    from->tensor->origin.format_name = container->name;
    return true;
}

/* Each name is also that of ffmpeg's demuxer. */
const file_format aac_format = {
    .name = "aac",
    .extensions = "aac",
    .family = FAMILY_AUDIO,
    SIGNATURES(BYTES("\xff\xf1"), BYTES("\xff\xf9")),
    .open = ffmpeg_open,
};

const file_format mp4_format = {
    .name = "mp4",
    .extensions = "mp4 m4a m4b m4v mov 3gp",
    .family = FAMILY_AUDIO,
    SIGNATURES(BYTES("\0\0\0?ftyp")),
    .open = ffmpeg_open,
};

const file_format matroska_format = {
    .name = "matroska",
    .extensions = "mkv mka webm",
    .family = FAMILY_AUDIO,
    SIGNATURES(BYTES("\x1a\x45\xdf\xa3")),
    .open = ffmpeg_open,
};
