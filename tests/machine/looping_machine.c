#include "machine/looping_machine.h"

Machine *looping_machine(const char *option, const char *value)
{
    static const uint8_t loop[] = {0x40, 0xEB, 0xFD};
    uint8_t rom[1 << 16] = {0};
    memcpy(rom + 0xFFF0, loop, sizeof loop);
    Path path = scratch_path("loop.rom");
    Config config;
    Error error;
    config_init(&config);
    Machine *machine = NULL;
    if (file_replace(path.text, rom, sizeof rom, &error) &&
        z486xl_config_set(&config, "bios", path.text, &error) &&
        z486xl_config_set(&config, "vga-bios", "none", &error) &&
        z486xl_config_set(&config, option, value, &error))
        machine = z486xl_machine_create(&config, &error);
    if (!machine)
        fail_msg("%s", error.message);
    return machine;
}
