#include "machine/conditions.h"

#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

#include "base/alloc.h"
#include "base/prose.h"
#include "machine/internal.h"

static void add_options(char **text, const Option *table, const Config *config, const Config *usual)
{
    for (const Option *option = table; option->name; option++) {
        Phrase value = option_text(option, config);
        if (!option->unsaved && option->offset != offsetof(Config, no_write) &&
            strcmp(value.text, option_text(option, usual).text) != 0)
            alloc_append(text, "%s %s\n", option->name, value.text);
    }
}

static void add_params(char **text, const Config *config)
{
    for (const ParamGroup *group = config_param_groups; group->table; group++)
        for (const Param *param = group->table; param->name; param++) {
            uint32_t value = load_le32((const uint8_t *)config + group->offset + param->offset);
            if (value != param->board)
                alloc_append(text, "%s %" PRIu32 "\n", param->name, value);
        }
}

char *machine_conditions(Machine *machine)
{
    const Config *config = &machine->config;
    const Board *board = machine->board;
    char *text = alloc_printf("bios %08" PRIx32 "\nvga-bios %08" PRIx32 "\n",
                              board->rom_hashes.bios, board->rom_hashes.vga_bios);
    if (board->media.disk)
        alloc_append(&text, "disk %016" PRIx64 "\n", disk_fingerprint(board->media.disk));
    if (board->media.floppy)
        alloc_append(&text, "floppy %016" PRIx64 "\n", disk_fingerprint(board->media.floppy));
    if (board->media.cd)
        alloc_append(&text, "cd %08" PRIx32 "\n", cd_fingerprint(board->media.cd));

    Config usual;
    config_init(&usual);
    add_options(&text, config_common_options, config, &usual);
    add_options(&text, config_pc_options, config, &usual);
    add_params(&text, config);
    char date[32];
    struct tm parts;
    if (config->start_time != usual.start_time && gmtime_r(&(time_t){config->start_time}, &parts) &&
        strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%S", &parts))
        alloc_append(&text, "date %s\n", date);
    return text;
}

static const char *next_line(const char *line)
{
    line += strcspn(line, "\n");
    return line + (*line != 0);
}

static Phrase name_in(const char *line)
{
    return phrase("%.*s", (int)strcspn(line, " \n"), line);
}

/* Empty if no line has that name. */
static Phrase value_of(const char *lines, const char *name)
{
    for (const char *line = lines; *line; line = next_line(line))
        if (strcmp(name_in(line).text, name) == 0) {
            const char *value = line + strlen(name) + strspn(line + strlen(name), " ");
            return phrase("%.*s", (int)strcspn(value, " \t\n"), value);
        }
    return (Phrase){""};
}

static void view_earlier_disk(Machine *machine, Disk *disk, const char *name, const char *wanted)
{
    uint64_t fingerprint = strtoull(value_of(wanted, name).text, NULL, 16);
    if (disk && fingerprint != disk_fingerprint(disk) && disk_view_earlier(disk, fingerprint))
        log_line(&machine->log,
                 "%s has changed since the recording began; the guest sees the disk as it was then",
                 disk_name(disk));
}

static void report_difference(Log *log, const char *name, const char *then, const char *now)
{
    const Option *option = config_find_option(name);
    if (option && option->kind == OPTION_PATH)
        log_line(log, "the %s%s is not the recording's, so the run may go differently", name,
                 strstr(name, "bios") ? " ROM" : "");
    else
        log_line(log, "%s is %s, but was %s in the recording, so the run may go differently", name,
                 *now ? now : "the default", *then ? then : "the default");
}

void machine_match_conditions(Machine *machine, const char *wanted)
{
    view_earlier_disk(machine, machine->board->media.disk, "disk", wanted);
    view_earlier_disk(machine, machine->board->media.floppy, "floppy", wanted);
    char *present = machine_conditions(machine);
    for (const char *line = wanted; *line; line = next_line(line)) {
        Phrase name = name_in(line), then = value_of(wanted, name.text),
               now = value_of(present, name.text);
        if (strcmp(then.text, now.text) != 0)
            report_difference(&machine->log, name.text, then.text, now.text);
    }
    for (const char *line = present; *line; line = next_line(line)) {
        Phrase name = name_in(line);
        if (!*value_of(wanted, name.text).text)
            report_difference(&machine->log, name.text, "", value_of(present, name.text).text);
    }
    free(present);
}
