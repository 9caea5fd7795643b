/* Edits a setting that is a choice. Auto, where allowed, comes first and names what it chose. A
 * choice that does not go with the other settings is greyed out, with the reason. */
#pragma once

#include <adwaita.h>

#include "document/tsl-document.h"

#define TSL_TYPE_CHOICE_LIST (tsl_choice_list_get_type())
G_DECLARE_FINAL_TYPE(TslChoiceList, tsl_choice_list, TSL, CHOICE_LIST, AdwBin)

GtkWidget *tsl_choice_list_new(TslDocument *document, TslSettingId id);
