#include "compare/tsl-compare-page.h"

struct _TslComparePage {
    AdwBin parent_instance;
};

G_DEFINE_FINAL_TYPE(TslComparePage, tsl_compare_page, ADW_TYPE_BIN)

static void tsl_compare_page_class_init(TslComparePageClass *klass G_GNUC_UNUSED)
{
}

static void tsl_compare_page_init(TslComparePage *self G_GNUC_UNUSED)
{
}

GtkWidget *tsl_compare_page_new(TslDocument *document G_GNUC_UNUSED)
{
    return g_object_new(TSL_TYPE_COMPARE_PAGE, NULL);
}
