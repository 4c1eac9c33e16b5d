#include "formats/audio/channel_order.h"

#include "formats/audio/chunks.h"

/* Vorbis has one order for each number of channels. Opus says whether it uses that. */
static bool find_ogg_order(const sound_file *file, size_t channels, size_t *picks, size_t *count) {
    enum { PACKET_AT = 28, FAMILY_AT = PACKET_AT + 18, VORBIS_FAMILY = 1 };
    static const size_t orders[MOST_PLACED + 1][MOST_PLACED] = {
        [3] = {0, 2, 1},          [4] = {0, 1, 2, 3},          [5] = {0, 2, 1, 3, 4},
        [6] = {0, 2, 1, 5, 3, 4}, [7] = {0, 2, 1, 6, 5, 3, 4}, [8] = {0, 2, 1, 7, 5, 6, 3, 4}};
    unsigned char head[FAMILY_AT + 1] = {0};
    size_t got = 0;
    if (!input_read(file->input, head, file->start, sizeof head, &got)) {
        return false;
    }
    memcpy(picks, orders[channels], sizeof orders[channels]);
    *count = !is_named(head + PACKET_AT, "Opus") || head[FAMILY_AT] == VORBIS_FAMILY ? channels : 0;
    return true;
}

/* CAF and AIFF may name one of Apple's layouts, whose low half is its number of channels. */
static bool find_named_order(const sound_file *file, bool is_caf, size_t channels, size_t *picks,
                             size_t *count) {
    static const int wav_order[] = {SF_CHANNEL_MAP_LEFT,
                                    SF_CHANNEL_MAP_FRONT_LEFT,
                                    SF_CHANNEL_MAP_RIGHT,
                                    SF_CHANNEL_MAP_FRONT_RIGHT,
                                    SF_CHANNEL_MAP_CENTER,
                                    SF_CHANNEL_MAP_FRONT_CENTER,
                                    SF_CHANNEL_MAP_LFE,
                                    SF_CHANNEL_MAP_REAR_LEFT,
                                    SF_CHANNEL_MAP_REAR_RIGHT,
                                    SF_CHANNEL_MAP_FRONT_LEFT_OF_CENTER,
                                    SF_CHANNEL_MAP_FRONT_RIGHT_OF_CENTER,
                                    SF_CHANNEL_MAP_REAR_CENTER,
                                    SF_CHANNEL_MAP_SIDE_LEFT,
                                    SF_CHANNEL_MAP_SIDE_RIGHT};
    chunk named;
    unsigned char code[4] = {0};
    size_t got = 0;
    int places[MOST_PLACED];
    if (!chunk_find(file->input, is_caf ? &caf_chunks : &iff_chunks, file->start,
                    is_caf ? "chan" : "CHAN", &named) ||
        (named.exists && !input_read(file->input, code, named.offset, sizeof code, &got))) {
        return false;
    }
    if (load_big(code + 2, 2) != channels ||
        file->library.sf_command(file->handle, SFC_GET_CHANNEL_MAP_INFO, places,
                                 (int)(channels * sizeof *places)) != SF_TRUE) {
        return true;
    }
    for (size_t i = 0; i < sizeof wav_order / sizeof wav_order[0]; i++) {
        for (size_t channel = 0; channel < channels; channel++) {
            if (places[channel] == wav_order[i]) {
                picks[(*count)++] = channel;
            }
        }
    }
    return true;
}

bool find_wav_order(const sound_file *file, const SF_INFO *info, channel_order *order) {
    const size_t channels = (size_t)info->channels;
    const int container = info->format & SF_FORMAT_TYPEMASK;
    size_t *picks = order->picks;
    size_t count = 0;
    *order = (channel_order){0};
    if (channels < 3 || channels > MOST_PLACED) {
        return true;
    }
    if ((container == SF_FORMAT_OGG && !find_ogg_order(file, channels, picks, &count)) ||
        ((container == SF_FORMAT_CAF || container == SF_FORMAT_AIFF) &&
         !find_named_order(file, container == SF_FORMAT_CAF, channels, picks, &count))) {
        return false;
    }
    order->count = count < channels ? 0 : count;
    return true;
}
