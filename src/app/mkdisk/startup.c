/* DOS on the new disk: where its files go, and the two that start it. */
#include <stdlib.h>

#include "app/mkdisk/mkdisk.h"
#include "base/alloc.h"

#define CD_DEVICE "CD1"

/* Built from roms/dos. */
extern const uint8_t dos_sbirq[], dos_issbpro[], dos_cdvolume[], dos_ifcd[], dos_fixdpb[];
extern const size_t dos_sbirq_bytes, dos_issbpro_bytes, dos_cdvolume_bytes, dos_ifcd_bytes,
    dos_fixdpb_bytes;

Node *dos_text_file(const char *name, const char *text)
{
    Node *file = node_create(name, name, false);
    file->data = alloc_zeroed(2 * strlen(text));
    for (const char *c = text; *c; c++) {
        if (*c == '\n')
            file->data[file->size++] = '\r';
        file->data[file->size++] = *c;
    }
    return file;
}

static Node *make_config(Node *parts[PARTS])
{
    char *text = alloc_string("SWITCHES=/F\n");
    /* The board starts with A20 on. HIMEMX would leave it so, which breaks packed programs. */
    if (parts[PART_XMS])
        alloc_append(&text, "DEVICE=C:\\DOS\\%s /METHOD:KBC\nDOS=HIGH\n", parts[PART_XMS]->name);
    if (parts[PART_EMS])
        alloc_append(&text, "DEVICE=C:\\DOS\\%s\nDOS=UMB\n", parts[PART_EMS]->name);
    if (parts[PART_CD])
        alloc_append(&text, "DEVICE=C:\\DOS\\IFCD.SYS C:\\DOS\\%s /D:" CD_DEVICE "\n",
                     parts[PART_CD]->name);
    alloc_append(&text, "FILES=40\nLASTDRIVE=Z\nSHELL=C:\\COMMAND.COM C:\\ /E:1024 /P\n");
    Node *file = dos_text_file("CONFIG.SYS", text);
    free(text);
    return file;
}

static Node *make_autoexec(const Build *build, Node *parts[PARTS])
{
    char *text = alloc_printf("@ECHO OFF\nPATH C:\\DOS;C:\\\nSET BLASTER=A220 I%u D1 H5 P330 T6\n",
                              build->sound_irq);
    if (build->sound_irq != BOARD_SOUND_IRQ)
        alloc_append(&text, "C:\\DOS\\SBIRQ %u\n", build->sound_irq);
    /* The card is an option of each run, so the disk asks at start-up. */
    alloc_append(&text, "C:\\DOS\\ISSBPRO\nIF ERRORLEVEL 1 SET BLASTER=A220 I%u D1 P330 T4\n",
                 build->sound_irq);
    alloc_append(&text, "C:\\DOS\\FIXDPB\n");
    if (parts[PART_MSCDEX])
        alloc_append(&text, "IF EXIST " CD_DEVICE " C:\\DOS\\SHSUCDX /D:" CD_DEVICE "\n"
                            "IF EXIST " CD_DEVICE " C:\\DOS\\CDVOLUME\n");
    if (parts[PART_MOUSE])
        alloc_append(&text, "C:\\DOS\\CTMOUSE\n");
    const char *run = build->options->run;
    alloc_append(&text, "%s", *run || !build->has_game ? run : "CALL C:\\PLAY.BAT\n");
    Node *file = dos_text_file("AUTOEXEC.BAT", text);
    free(text);
    return file;
}

static void warn_of_own(Build *build, const char *name, const char *loss)
{
    const Node *own = node_find(build->root, name);
    if (own)
        log_line(&build->log, "%s: takes the place of the usual one, %s", own->origin, loss);
}

void startup_install(Build *build, Node *parts[PARTS])
{
    Node *root = build->root, *drivers = node_create("DOS", "C:\\DOS", true);
    warn_of_own(build, "CONFIG.SYS", "which loads the XMS and CD drivers");
    warn_of_own(build, "AUTOEXEC.BAT", "which sets up CD, mouse and sound, and has --run's lines");
    node_merge(root, make_config(parts), true);
    node_merge(root, make_autoexec(build, parts), true);
    for (Part part = 0; part < PARTS; part++)
        if (parts[part])
            node_merge(part <= PART_SHELL ? root : drivers, parts[part], true);
    node_append(drivers, node_from_memory("SBIRQ.COM", dos_sbirq, dos_sbirq_bytes));
    node_append(drivers, node_from_memory("ISSBPRO.COM", dos_issbpro, dos_issbpro_bytes));
    node_append(drivers, node_from_memory("CDVOLUME.COM", dos_cdvolume, dos_cdvolume_bytes));
    node_append(drivers, node_from_memory("IFCD.SYS", dos_ifcd, dos_ifcd_bytes));
    node_append(drivers, node_from_memory("FIXDPB.COM", dos_fixdpb, dos_fixdpb_bytes));
    node_merge(root, drivers, true);
}
