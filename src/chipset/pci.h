/*
 * PCI configuration mechanism 1 at ports CF8-CFF, and the one function on the bus: the Voodoo, at
 * device 5. Follows the board's zsst_pci_config.sv, which has no host bridge and no bus timing.
 */
#pragma once

#include "base/state.h"

/* Called by pci_reset(), though not by pci_init() or a load, and at each write to the registers. */
typedef struct PciVoodoo {
    void *context;
    void (*map)(void *context, uint32_t base, bool enabled);
    void (*init_enable)(void *context, uint32_t value);
} PciVoodoo;

typedef struct Pci {
    uint32_t address;
    uint32_t bar, init_enable;
    bool memory_enabled;
    PciVoodoo voodoo;
} Pci;

void pci_init(Pci *pci, PciVoodoo voodoo);
/* Call it at power-on too: it opens the Voodoo's window at E0000000. */
void pci_reset(Pci *pci);
void pci_serialize(Pci *pci, State *state);

/* `size` is 1, 2 or 4. Bytes past CFF read as all ones. */
uint32_t pci_read(Pci *pci, uint16_t port, unsigned size);
void pci_write(Pci *pci, uint16_t port, unsigned size, uint32_t value);
