#include "priors/tsl-priors-page.h"

struct _TslPriorsPage {
    AdwBin parent_instance;
};

G_DEFINE_FINAL_TYPE(TslPriorsPage, tsl_priors_page, ADW_TYPE_BIN)

static void tsl_priors_page_class_init(TslPriorsPageClass *klass G_GNUC_UNUSED)
{
}

static void tsl_priors_page_init(TslPriorsPage *self G_GNUC_UNUSED)
{
}

GtkWidget *tsl_priors_page_new(void)
{
    return g_object_new(TSL_TYPE_PRIORS_PAGE, NULL);
}
