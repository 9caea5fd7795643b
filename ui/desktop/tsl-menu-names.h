/* GTK 4.22 gives the items of its own menus no name that a screen reader can speak. */
#pragma once

/* From then on, each item is named by its text when it appears. Call it once. */
void tsl_name_menu_items(void);
