#include "plot/scene/tsl-plot.h"

#include "plot/scene/tsl-stains.h"

double tsl_plot_height(const TslPlot *plot, const TslScene *scene)
{
    if (!plot->tabulate)
        return plot->height(scene);

    g_auto(TslTable) table = plot->tabulate(scene);
    return tsl_table_height(&table);
}

void tsl_plot_draw(const TslPlot *plot, TslCanvas *canvas, const TslScene *scene, TslRect area)
{
    tsl_theme_take_stains(&canvas->theme, scene);
    if (plot->tabulate) {
        g_auto(TslTable) table = plot->tabulate(scene);
        tsl_table_draw(canvas, &table, area);
    } else {
        plot->draw(canvas, scene, area);
    }
}
