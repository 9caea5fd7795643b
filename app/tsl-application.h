/* The application: its options, its keys, and a window for what it is asked to open. */
#pragma once

#include <adwaita.h>

#define TSL_TYPE_APPLICATION (tsl_application_get_type())
G_DECLARE_FINAL_TYPE(TslApplication, tsl_application, TSL, APPLICATION, AdwApplication)

TslApplication *tsl_application_new(void);
