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

static void add_name(GString *list, const TslScene *scene, size_t source)
{
    g_autofree char *name = tsl_source_label(scene, source);

    g_string_append_printf(list, "%s%s", list->len > 0 ? ", " : "", name);
}

char *tsl_describe_choices(const TslScene *scene)
{
    g_autoptr(GString) removed = g_string_new(NULL);
    g_autoptr(GString) kept = g_string_new(NULL);

    for (size_t source = 0; source < tsl_scene_estimate(scene)->n_sources; source++) {
        if (scene->choices[source].is_ink)
            return g_strdup(_("Only the ink is left, on white paper."));
        if (scene->choices[source].is_removed)
            add_name(removed, scene, source);
        if (scene->choices[source].is_kept)
            add_name(kept, scene, source);
    }
    if (removed->len > 0 && kept->len > 0)
        return g_strdup_printf(_("Removed: %s. Kept: %s."), removed->str, kept->str);
    if (removed->len > 0)
        return g_strdup_printf(_("Removed: %s."), removed->str);
    if (kept->len > 0)
        return g_strdup_printf(_("Kept: %s."), kept->str);
    return NULL;
}
