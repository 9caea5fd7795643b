#include "plot/mixer/tsl-mixture-scene.h"

#include "formats/tsl-number.h"

static void scene_free(gpointer data)
{
    TslMixtureScene *scene = data;

    tsl_dataset_unref(scene->mixture);
    g_free(scene);
}

/* As `teasel-cli mix` spells them, but without the folders of files. */
static char *describe_recipe(const TslRecipe *recipe)
{
    GString *text = g_string_new("sources=");
    char number[G_ASCII_DTOSTR_BUF_SIZE];

    for (size_t source = 0; source < recipe->n_sources; source++) {
        const TslIngredient ingredient = recipe->sources[source];
        g_autofree char *name = g_strdelimit(tsl_ingredient_name(ingredient), "\n", ' ');

        g_string_append_printf(text, "%s%s", source > 0 ? " " : "",
                               ingredient.path ? name : ingredient.built_in->id);
    }
    g_string_append(text, "\nmixing");
    for (size_t row = 0; row < recipe->n_channels; row++) {
        g_string_append(text, row > 0 ? "/" : "=");
        for (size_t source = 0; source < recipe->n_sources; source++)
            g_string_append_printf(text, "%s%s", source > 0 ? "," : "",
                                   tsl_format_double(recipe->mixing[row][source], number));
    }
    g_string_append_printf(text, "\nnoise=%s\nmedium=%s\nseed=%zu\nshuffle=%s\n",
                           tsl_format_double(recipe->noise, number),
                           tsl_medium_names()[recipe->medium], recipe->seed,
                           recipe->is_shuffled ? "on" : "off");
    if (recipe->size > 0)
        g_string_append_printf(text, "size=%zu\n", recipe->size);
    if (recipe->misalignment > 0)
        g_string_append_printf(text, "misalignment=%s\n",
                               tsl_format_double(recipe->misalignment, number));
    if (recipe->echo > 0)
        g_string_append_printf(text, "echo=%s\n", tsl_format_double(recipe->echo, number));
    return g_string_free(text, FALSE);
}

TslPanel *tsl_mixture_panel_new(const TslMixtureScene *scene, TslPanel description)
{
    g_autofree char *settings = describe_recipe(&scene->recipe);

    tsl_dataset_ref(scene->mixture);
    description.data = g_memdup2(scene, sizeof *scene);
    description.free_data = scene_free;
    description.settings = settings;
    return tsl_panel_new(description);
}
