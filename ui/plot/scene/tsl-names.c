#include "plot/scene/tsl-names.h"

#include <glib/gi18n-lib.h>

char *tsl_source_label(const TslScene *scene, size_t source)
{
    const char *name = tsl_scene_source_name(scene, source);

    return name ? g_strdup(name) : g_strdup_printf(_("Source %zu"), source + 1);
}

char *tsl_source_brief_label(const TslScene *scene, size_t source)
{
    const char *name = tsl_scene_source_name(scene, source);

    return name ? g_strdup(name) : g_strdup_printf("%zu", source + 1);
}

bool tsl_classes_are_sources(const TslScene *scene)
{
    return tsl_scene_prior(scene).law == TSL_LAW_NON_NEGATIVE &&
           tsl_scene_most_classes(scene) == tsl_scene_estimate(scene)->n_sources;
}

char *tsl_class_label(const TslScene *scene, size_t class_index)
{
    return tsl_classes_are_sources(scene) ? tsl_source_label(scene, class_index)
                                          : g_strdup_printf(_("class %zu"), class_index + 1);
}

TslColour tsl_scene_class_colour(const TslScene *scene, size_t class_index)
{
    return (tsl_classes_are_sources(scene) ? tsl_colour_of_source
                                           : tsl_colour_of_class)(class_index);
}
