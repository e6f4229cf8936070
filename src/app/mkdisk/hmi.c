/*
 * HMISET.CFG, in which HMI's sound library keeps the card that SETUP.EXE was told of. The board's
 * Sound Blaster 16 can move to another interrupt, but not to another port or DMA channel.
 */
#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

#include "app/mkdisk/mkdisk.h"

#define SETTINGS "HMISET.CFG"

enum { MAX_SETTINGS_BYTES = 1 << 16, CARD_PORT = 0x220, CARD_DMA = 1, CARD_HIGH_DMA = 5 };

/* E000 is HMI's driver for the first Sound Blaster, which every later one also obeys. */
static const char usual_settings[] = "\n[DIGITAL]\n"
                                     "DeviceName  = Sound Blaster\n"
                                     "DeviceIRQ   = 5\n"
                                     "DeviceDMA   = 1\n"
                                     "DevicePort  = 0x220\n"
                                     "DeviceID    = 0xe000\n"
                                     "\n[MIDI]\n"
                                     "DeviceName  = No MIDI Device\n"
                                     "DevicePort  = 0xffffffff\n"
                                     "DeviceID    = 0xffffffff\n";

/* Where the key's value starts in the section [DIGITAL], or NULL. */
static char *find_value(char *text, const char *key)
{
    char *line = strcasestr(text, "[DIGITAL]");
    while (line && *(line += strcspn(line, "\r\n"))) {
        line += strspn(line, " \t\r\n");
        if (*line == '[')
            break;
        if (strncasecmp(line, key, strlen(key)) != 0)
            continue;
        char *sign = line + strlen(key) + strspn(line + strlen(key), " \t");
        if (*sign == '=')
            return sign + 1 + strspn(sign + 1, " \t");
    }
    return NULL;
}

static long number_of(char *text, const char *key, int base)
{
    const char *value = find_value(text, key);
    return value && isdigit((unsigned char)*value) ? strtol(value, NULL, base) : -1;
}

static bool names_a_blaster(char *text)
{
    static const char maker[] = "Sound Blaster";
    const char *name = find_value(text, "DeviceName");
    return name && strncasecmp(name, maker, strlen(maker)) == 0 && find_value(text, "DeviceIRQ") &&
           find_value(text, "DeviceDMA") && find_value(text, "DevicePort");
}

static void change(Build *build, char **text, const char *key, const char *value)
{
    const char *old = find_value(*text, key);
    int length = (int)strcspn(old, " \t\r\n");
    log_line(&build->log, SETTINGS ": the card cannot have %s %.*s, so the disk's copy says %s",
             key, length, old, value);
    char *changed = NULL;
    alloc_append(&changed, "%.*s%s%s", (int)(old - *text), *text, value, old + length);
    free(*text);
    *text = changed;
}

static void fit_to_card(Build *build, char **text)
{
    long irq = number_of(*text, "DeviceIRQ", 10), dma = number_of(*text, "DeviceDMA", 10);
    if (irq == 7 || irq == 10) {
        build->sound_irq = irq;
        log_line(&build->log, "the sound card moves to IRQ %ld at start-up, as " SETTINGS " has it",
                 irq);
    } else if (irq != BOARD_SOUND_IRQ) {
        change(build, text, "DeviceIRQ", "5");
    }
    if (dma != CARD_DMA && dma != CARD_HIGH_DMA)
        change(build, text, "DeviceDMA", dma > CARD_HIGH_DMA ? "5" : "1");
    if (number_of(*text, "DevicePort", 16) != CARD_PORT)
        change(build, text, "DevicePort", "0x220");
}

bool hmi_agree(Build *build, Node *game, Error *error)
{
    Node *file = node_find(game, SETTINGS);
    Bytes bytes = {0};
    if (file && !node_load(file, MAX_SETTINGS_BYTES, &bytes, error))
        return false;
    char *text = (char *)bytes.data;
    if (file && names_a_blaster(text)) {
        fit_to_card(build, &text);
        file->data = (uint8_t *)text;
        file->size = strlen(text);
        return true;
    }
    free(text);
    if (file)
        node_free(node_detach(game, file));
    node_append(game, dos_text_file(SETTINGS, usual_settings));
    log_line(&build->log,
             SETTINGS " %s, so the disk gets one for a Sound Blaster; SETUP.EXE can change it",
             file ? "names no Sound Blaster" : "is missing");
    return true;
}
