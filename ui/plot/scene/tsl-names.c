#include "plot/scene/tsl-names.h"

#include <glib/gi18n-lib.h>

#include "plot/scene/tsl-stains.h"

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
    const TslEstimate *estimate = tsl_scene_estimate(scene);
    const size_t n = estimate->n_sources;
    bool agrees =
        tsl_scene_prior(scene).law == TSL_LAW_NON_NEGATIVE && tsl_scene_most_classes(scene) >= n;

    for (size_t i = 0; agrees && i < n * n; i++)
        agrees = estimate->sources[i % n].classes[i / n].concentration <=
                 estimate->sources[i / n].classes[i / n].concentration;
    return agrees;
}

bool tsl_scene_has_one_map(const TslScene *scene)
{
    return tsl_scene_prior(scene).domain == TSL_DOMAIN_VALUES &&
           tsl_count_label_maps(tsl_scene_result(scene)) == 1;
}

static const TslClassChoice *class_choices(const TslScene *scene)
{
    static const TslClassChoice none[TSL_MAX_CLASSES];

    return tsl_scene_has_one_map(scene) ? scene->choices[0].classes : none;
}

static size_t head_of(const TslScene *scene, size_t class_index)
{
    return tsl_class_head(class_choices(scene), tsl_scene_most_classes(scene), class_index);
}

size_t tsl_list_classes(const TslScene *scene, size_t *classes)
{
    size_t count = 0;

    for (size_t k = 0; k < tsl_scene_most_classes(scene); k++)
        if (head_of(scene, k) == k)
            classes[count++] = k;
    return count;
}

char *tsl_class_label(const TslScene *scene, size_t class_index)
{
    const size_t n_sources = tsl_scene_estimate(scene)->n_sources;

    if (class_choices(scene)[class_index].name)
        return g_strdup(class_choices(scene)[class_index].name);
    if (tsl_classes_are_sources(scene) && class_index < n_sources)
        return tsl_source_label(scene, class_index);
    if (tsl_classes_are_sources(scene) && tsl_scene_most_classes(scene) == n_sources + 1)
        /* Translators: a class of sites that belong to no single source. */
        return g_strdup(_("Mixed"));
    return g_strdup_printf(_("class %zu"), class_index + 1);
}

TslColour tsl_scene_class_colour(const TslScene *scene, size_t class_index)
{
    const TslClassChoice choice = class_choices(scene)[class_index];
    TslTheme theme = {.dark = true};

    if (choice.has_colour)
        return (TslColour){choice.colour.red / 255.0, choice.colour.green / 255.0,
                           choice.colour.blue / 255.0, 1};
    if (!tsl_classes_are_sources(scene))
        return tsl_colour_of_class(class_index);
    tsl_theme_take_stains(&theme, scene);
    /* Any further classes take the colours that no source has. */
    return class_index < theme.n_stains ? theme.stains[class_index]
                                        : tsl_colour_of_source(class_index);
}

TslColour tsl_scene_shown_class_colour(const TslScene *scene, size_t class_index)
{
    return tsl_scene_class_colour(scene, head_of(scene, class_index));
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
