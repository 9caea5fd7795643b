#include "project/tsl-request.h"

#include "project/tsl-recipe-json.h"

TslRequest tsl_request_copy(const TslRequest *request)
{
    TslRequest copy = *request;

    copy.paths = g_strdupv(request->paths);
    copy.recipe = g_memdup2(request->recipe, sizeof(TslRecipe));
    return copy;
}

void tsl_request_clear(TslRequest *request)
{
    g_clear_pointer(&request->paths, g_strfreev);
    g_clear_pointer(&request->recipe, g_free);
}

bool tsl_request_follow_recipe(TslRequest *request, GError **error)
{
    TslRecipe recipe = {0};

    if (!request->paths || request->paths[1] ||
        !g_str_has_suffix(request->paths[0], TSL_RECIPE_SUFFIX))
        return true;
    if (!tsl_recipe_load(&recipe, request->paths[0], error))
        return false;
    g_clear_pointer(&request->paths, g_strfreev);
    request->recipe = g_memdup2(&recipe, sizeof recipe);
    if (request->settings.n_sources == TSL_AUTO && request->settings.n_listed == 0)
        request->settings.n_sources = (int)recipe.n_sources;
    return true;
}
