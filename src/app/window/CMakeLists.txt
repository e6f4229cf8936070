use_on_demand(z486xl SDL2 WITHOUT no_window.c
              WITH dialog.c display.c gamepad.c hotkeys.c input.c menu_input.c pacer.c window.c)
