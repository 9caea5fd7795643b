/* The Export menu with its actions, and the export that is under way. */
#pragma once

#include "document/tsl-document.h"
#include "export/tsl-exporter.h"
#include "plot/figure/tsl-row-export.h"

#define TSL_TYPE_EXPORT_MENU (tsl_export_menu_get_type())
G_DECLARE_FINAL_TYPE(TslExportMenu, tsl_export_menu, TSL, EXPORT_MENU, GObject)

/* Fills `menu`, and gives `window` the actions "export.*". The widgets are borrowed. */
TslExportMenu *tsl_export_menu_new(GtkWidget *window, GMenu *menu, TslActivity *activity,
                                   AdwToastOverlay *toasts);

/* It is borrowed. */
void tsl_export_menu_set_document(TslExportMenu *self, TslDocument *document);

/* `target` is as for tsl_exporter_write(). The figure is that of the open dialog. */
void tsl_export_menu_write_row(TslExportMenu *self, const TslExport *export, const char *target);
void tsl_export_menu_write_dialog(TslExportMenu *self, const char *target);

/* `folder` is as for tsl_value_exporter_write(). */
void tsl_export_menu_write_values(TslExportMenu *self, TslFormat format, const char *folder);
void tsl_export_menu_write_picture(TslExportMenu *self, const char *target);

/* The size and looks of figures then last from one start to the next. */
void tsl_export_menu_remember_in(TslExportMenu *self, GSettings *settings);
