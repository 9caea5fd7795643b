#include "plot/canvas/tsl-panel.h"

typedef struct {
    TslPanel panel;
    char *title, *settings;
} OwnedPanel;

TslPanel *tsl_panel_new(TslPanel description)
{
    OwnedPanel *owned = g_atomic_rc_box_new(OwnedPanel);

    owned->panel = description;
    owned->panel.title = owned->title = g_strdup(description.title);
    owned->panel.settings = owned->settings = g_strdup(description.settings);
    return &owned->panel;
}

TslPanel *tsl_panel_ref(TslPanel *panel)
{
    return g_atomic_rc_box_acquire(panel);
}

static void clear(gpointer data)
{
    OwnedPanel *owned = data;

    if (owned->panel.free_data)
        owned->panel.free_data(owned->panel.data);
    g_free(owned->title);
    g_free(owned->settings);
}

void tsl_panel_unref(TslPanel *panel)
{
    g_atomic_rc_box_release_full(panel, clear);
}
