#include "mixer/tsl-mixer-page.h"

struct _TslMixerPage {
    AdwBin parent_instance;
};

G_DEFINE_FINAL_TYPE(TslMixerPage, tsl_mixer_page, ADW_TYPE_BIN)

static void tsl_mixer_page_class_init(TslMixerPageClass *klass)
{
    g_signal_new("separate", G_TYPE_FROM_CLASS(klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 1, G_TYPE_POINTER);
}

static void tsl_mixer_page_init(TslMixerPage *self G_GNUC_UNUSED)
{
}

GtkWidget *tsl_mixer_page_new(void)
{
    return g_object_new(TSL_TYPE_MIXER_PAGE, NULL);
}
