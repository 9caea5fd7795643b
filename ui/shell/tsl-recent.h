/* The files that were last opened or saved. Files that were opened together stay together. */
#pragma once

#include "shell/tsl-window.h"

/* Keeps the list in `settings`, and offers it in the window's menu of recent files. */
void tsl_recent_attach(TslWindow *window, GSettings *settings);
