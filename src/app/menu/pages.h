/* The pages of a player's menu. Its context is a Player whose session has a machine. */
#pragma once

#include "app/menu/player.h"

/* main_page.c */
MenuPage main_page;
/* Asks whether to leave this game for the player's `dropped`. */
MenuPage dropped_page;
/* Logs the failure, and opens a page that tells of it. */
void page_report(Menu *menu, const char *title, const Error *error);
void page_add_restart(Menu *menu);
/* Fills in a page that asks before a restart. */
void page_ask_restart(Menu *menu, const char *change, MenuAction *restart, int argument);

/* slot_pages.c */
MenuPage save_page, load_page;

/* setting_pages.c */
MenuPage picture_page, pc_page;
void page_add_speed_and_volume(Menu *menu);
void page_add_joystick(Menu *menu);

/* control_pages.c */
MenuPage controls_page;

/* disc_pages.c */
MenuPage discs_page;
